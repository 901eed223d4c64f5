"""A tree's words in a row, and the fields that are found for them."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import TypeVar

from conversion.fields.spans import FieldPath
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.punctuation import is_stts_punctuation
from conversion.trees.sentence import NO_VALUE, Node, Token

Value = TypeVar("Value")

_INTERJECTIONS = {"ITJ", "PTKANT"}
_PAUSES = {",", ";", ":", "-", "--", "–", "—", "...", "…", "!", "?"}


@lru_cache(1024)
def is_finite(tag: str) -> bool:
    return tag.startswith("V") and tag.endswith(("FIN", "IMP"))


class Layout:
    """Words are numbered without the punctuation, which belongs to no clause's order."""

    def __init__(self, tree: Hierarchy) -> None:
        self.tree = tree
        self.words: list[Token] = []
        self.pauses: dict[int, str] = {}  # the comma or the like before a word
        for token in tree.sentence.tokens:
            if self.is_word(token):
                self.words.append(token)
            elif token.form in _PAUSES:
                self.pauses[len(self.words)] = token.form
        # For each node that has words, their sorted numbers.
        self.below = {word.id: [number] for number, word in enumerate(self.words)}
        self.children: dict[str, list[Node]] = {}
        for phrase in tree.bottom_up:
            children = [child for child in tree.children[phrase.id] if child.id in self.below]
            self.children[phrase.id] = children
            if children:
                self.below[phrase.id] = sorted([n for c in children for n in self.below[c.id]])
        self.paths: list[FieldPath] = [()] * len(self.words)
        # Each clause's own fields with their words, and the constituents of its pre-field.
        self.clauses: list[tuple[Node, list[tuple[str, range]]]] = []
        self.prefields: list[tuple[Node, list[Node]]] = []

    @staticmethod
    def is_word(token: Token) -> bool:
        """Neither punctuation nor markup such as <p>."""
        return not is_stts_punctuation(token.tag) and not (
            token.tag == NO_VALUE and token.form.startswith("<")
        )

    def first(self, node: Node) -> int:
        return self.below[node.id][0]

    def hull(self, node: Node) -> range:
        words = self.below[node.id]
        return range(words[0], words[-1] + 1)

    def enter(self, label: str, words: Iterable[int]) -> None:
        """Puts words into a field, inside those that they are in already."""
        for word in words:
            self.paths[word] += (label,)

    def outside_clauses(self, in_clause: set[int]) -> Iterator[tuple[str, range]]:
        """Fields for the stretches between a sentence's main clauses."""
        for inside, words in runs(word in in_clause for word in range(len(self.words))):
            if inside:
                continue
            tags = {self.words[word].tag for word in words}
            precedes_clause = words.stop < len(self.words)
            if tags == {"KON"} and precedes_clause:
                yield "KOORD", words
            elif tags <= _INTERJECTIONS and in_clause:
                yield "LV" if precedes_clause else "NF", words
            else:
                yield "FRAG", words


def runs(values: Iterable[Value], start: int = 0) -> Iterator[tuple[Value, range]]:
    """Each run of equal values, with its positions counted from `start`."""
    for value, run in groupby(values):
        end = start + len(list(run))
        yield value, range(start, end)
        start = end
