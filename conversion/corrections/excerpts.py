"""What a split or joined sentence has of the imported text.

Its *original* is cut out of the imported trees anew whenever it is needed. So edits, corrections
and new versions work on it as on any other sentence's.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

from msgspec import Struct
from msgspec.structs import replace

from conversion.edits import fresh_id
from conversion.formats import TREE_FORMATS
from conversion.formats.base import Record, line_end
from conversion.formats.reading import read_record
from conversion.formats.writing import Entry
from conversion.trees.cutting import cut_out, side_by_side
from conversion.trees.renaming import renamed
from conversion.trees.sentence import Node, Phrase, Sentence

_INDENT = re.compile(r"(?:\r\n?|\n)[ \t]*\Z")


class Excerpt(Struct, frozen=True, dict=True):
    """The tokens [start:end] of some consecutive imported sentences, each of which has a share."""

    records: list[Record]
    start: int
    end: int
    new_id: str | None = None  # None where it begins as its first record does, and has that id
    renames: dict[str, str] = {}  # of nodes whose default id was taken when they arrived

    @classmethod
    def of(cls, record: Record) -> "Excerpt":
        return cls([record], 0, len(read_record(record).tokens))

    @cached_property
    def imported(self) -> list[Sentence]:
        return [read_record(record) for record in self.records]

    @property
    def id(self) -> str:
        return self.new_id or self.imported[0].id

    @property
    def is_whole(self) -> bool:
        """Whether it is just an imported sentence."""
        alone = len(self.records) == 1 and self.new_id is None
        return alone and self.end == len(self.imported[0].tokens)

    @property
    def record(self) -> Record:
        """The text that an export starts from. The comments of joined sentences go before it."""
        first, *others = self.records
        lead = first.lead
        if self.start:
            lead = found[0] if (found := _INDENT.search(lead)) else line_end(lead + first.text)
        for other in others:
            lead += other.lead if other.lead.strip() else ""
            comments = TREE_FORMATS[other.format].comments(other)
            lead += "".join(comment + line_end(other.text) for comment in comments)
        return replace(first, lead=lead)

    @property
    def original(self) -> Sentence:
        if self.is_whole:
            return self.imported[0]
        return replace(renamed(self._cut, self.ids), id=self.id)

    @cached_property
    def ids(self) -> dict[str, str]:
        """For each of the original's nodes, its origin and its id."""
        return {key: self.renames.get(id_, id_) for key, id_ in self._named({}, ()).items()}

    def keeping(self, ids: Mapping[str, str], used: Collection[str]) -> "Excerpt":
        """With these ids for these origins. No other node that arrives gets a `used` one."""
        default, wanted = self._named({}, ()), self._named(ids, used)
        return replace(self, renames={default[k]: v for k, v in wanted.items() if v != default[k]})

    def under(self, new_id: str) -> "Excerpt":
        """For one that was split off, and whose id another sentence has."""
        return replace(self, new_id=new_id, renames={})

    def entry(self, file: int, record: Record, tree: Sentence) -> Entry:
        """For writing `tree` as changes to the record, so that other layers stay with its nodes."""
        if self.new_id is None:
            return Entry(file, record, tree, checked=True)
        first = self.imported[0]
        ids = {n.id: self.ids.get(origin(0, n.id), f"{tree.id}_of_{n.id}") for n in first.nodes()}
        return Entry(file, record, tree, True, replace(renamed(first, ids), id=tree.id))

    @cached_property
    def _cut(self) -> Sentence:
        """With origins for ids."""
        trees = [by_origin(tree, number, {}) for number, tree in enumerate(self.imported)]
        return trees[0] if self.is_whole else cut_out(side_by_side(trees), self.start, self.end)

    def _named(self, given: Mapping[str, str], used: Collection[str]) -> dict[str, str]:
        own = {} if self.new_id else {origin(0, n.id): n.id for n in self.imported[0].nodes()}
        return named(self._cut.nodes(), self.id, {**given, **own}, used)


def origin(record: int, node: str) -> str:
    """Names an imported node among those of several sentences, whose ids may repeat."""
    return f"{record} {node}"


def by_origin(tree: Sentence, number: object, origins: Mapping[str, str]) -> Sentence:
    """With ids that no other tree of another `number` has, unless `origins` gives them."""
    ends = [end for edge in tree.secondary_edges for end in (edge.parent, edge.child)]
    ids = {id_: f"{number} {id_}" for id_ in [*ends, *(node.id for node in tree.nodes())]}
    return renamed(tree, ids | dict(origins))


def named(
    nodes: Iterable[Node], sentence_id: str, given: Mapping[str, str], used: Collection[str]
) -> dict[str, str]:
    """An id for each node: the one that is given, or else the sentence's next."""
    ids, taken, empty = {}, {*used, *given.values()}, Sentence(sentence_id, ())
    for node in nodes:
        ids[node.id] = given.get(node.id) or fresh_id(empty, taken, phrase=isinstance(node, Phrase))
        taken.add(ids[node.id])
    return ids


def offsets(records: Sequence[Record]) -> list[int]:
    """How many tokens come before each record, and how many there are in all."""
    return [0, *accumulate(len(read_record(record).tokens) for record in records)]


def excerpt_of(records: Sequence[Record], start: int, end: int, new_id: str | None) -> Excerpt:
    """With only those records that have some of the tokens [start:end]."""
    starts = offsets(records)
    first, stop = bisect_right(starts, start) - 1, bisect_left(starts, end)
    return Excerpt([*records[first:stop]], start - starts[first], end - starts[first], new_id)


def cut_up(records: Sequence[Record], cuts: Mapping[int, str]) -> list[Excerpt]:
    """The records as one sentence, cut before the tokens at these indexes into such new ids."""
    spans = pairwise([0, *sorted(cuts), offsets(records)[-1]])
    return [excerpt_of(records, start, end, cuts.get(start)) for start, end in spans]


def passage_of(excerpts: Sequence[Excerpt]) -> tuple[list[Record], dict[int, str]]:
    """What `cut_up` would make these consecutive excerpts from."""
    records = [*excerpts[0].records, *(r for e in excerpts[1:] for r in e.records[bool(e.start) :])]
    starts = accumulate(excerpt.end - excerpt.start for excerpt in excerpts)
    return records, {start: each.id for start, each in zip(starts, excerpts[1:], strict=False)}
