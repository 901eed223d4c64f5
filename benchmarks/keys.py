"""Keys of real errors, and how many of those an audit finds.

A key is a table whose rows name a sentence, its nodes, and whether the error is sure or arguable.
"""

import csv
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

Part = Literal["tuning", "aside"]

PARTS: tuple[Part, ...] = ("tuning", "aside")
TREEBANKS = {"pcc": "tiger", "squoia": "smultron"}


def part_of(sentence: str) -> Part:
    """Aside are s300 to s399, s600 to s699, and so on up to s2199, so that texts stay whole."""
    return "aside" if int(sentence.removeprefix("s")) // 100 in range(3, 22, 3) else "tuning"


class Key(NamedTuple):
    sentences: set[str]  # that were read
    errors: list[set[str]]  # each by the nodes that count as finding it
    arguable: set[str]

    @classmethod
    def read(cls, path: Path, part: Part) -> "Key":
        lines = path.read_text(encoding="utf-8").splitlines()
        spans = [span.split("-") for x in lines if "# covers" in x for span in x.split()[2:]]
        read = {f"s{n}" for first, last in spans for n in range(int(first), int(last) + 1)}
        key = cls({sentence for sentence in read if part_of(sentence) == part}, [], set())
        table = (line for line in lines if not line.startswith("#"))
        for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
            nodes = {f"{row['sentence']}_{number}" for number in row["nodes"].split(",")}
            if row["sentence"] in key.sentences and row["certainty"] == "sure":
                key.errors.append(nodes)
            else:
                key.arguable.update(nodes)
        return key

    def verdict(self, sentence: str, node: str) -> bool | None:
        """Whether a doubt at the node is right; None where the key does not say."""
        if any(node in nodes for nodes in self.errors):
            return True
        return False if sentence in self.sentences and node not in self.arguable else None

    def hits(self, findings: Iterable[tuple[str, str]]) -> list[bool]:
        """For sentences and nodes in the order ranked. A second hit on one error is passed over."""
        left, hits = list(self.errors), []
        for sentence, node in findings:
            if error := next((nodes for nodes in left if node in nodes), None):
                left.remove(error)
                hits.append(True)
            elif self.verdict(sentence, node) is False:
                hits.append(False)
        return hits
