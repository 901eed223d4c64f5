"""One query put to any number of indexes, within one budget of time."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from conversion.query.budget import Budget
from conversion.query.errors import RunawayError
from conversion.query.formula import Scope, Table
from conversion.query.index import NONE, Index, Numbers
from conversion.query.patterns import Pattern
from conversion.query.query import Column, Query
from conversion.query.solver import solve
from conversion.schemes.scheme import Scheme
from conversion.trees.sentence import Node, Sentence

TIME_LIMIT = 10.0
_MOST_CELLS = 8_000_000  # matches times nodes, in one index

Match = dict[str, Node]  # by variable


class Search:
    def __init__(
        self, query: Query, seconds: float = TIME_LIMIT, scheme: Scheme | None = None
    ) -> None:
        """The scheme says what is punctuation. Without one, STTS does."""
        self.query, self.budget, self._scheme = query, Budget(seconds), scheme or Scheme()
        self._names = [node.name for node in query.nodes]
        self._verdicts: dict[Pattern, dict[str, bool]] = {}

    def sentences(self, index: Index) -> list[int]:
        """The numbers of those that match. This holds no matches, so there may be any number."""
        found = np.zeros(index.sentence_count, np.bool_)
        with self.budget:
            for table in self._solve(index):
                found[index.sentence[next(iter(table.values()))]] = True
        return np.flatnonzero(found).tolist()

    def rows(self, index: Index) -> Numbers:
        """A row for each match, with a column for each of the query's nodes."""
        pieces, cells = [np.empty((0, len(self._names)), np.int32)], 0
        with self.budget:
            for table in self._solve(index):
                missing = np.full_like(next(iter(table.values())), NONE)
                pieces.append(np.column_stack([table.get(name, missing) for name in self._names]))
                if (cells := cells + pieces[-1].size) > _MOST_CELLS:
                    raise RunawayError(
                        "The search was stopped: its nodes combine in too many ways. "
                        "Describe them more narrowly, and relate each to another."
                    )
            rows = np.concatenate(pieces)
            return _distinct(rows)[0] if self.query.has_duplicates else rows

    def matches_per_sentence(self, index: Index, rows: Numbers) -> NDArray[np.intp]:
        numbers = index.sentence[rows.max(axis=1)]
        return np.bincount(numbers, minlength=index.sentence_count)

    def tally(
        self, index: Index, rows: Numbers, columns: Sequence[Column]
    ) -> Counter[tuple[str, ...]]:
        """The matches by their values. A value is empty where the node lacks the feature."""
        with self.budget:
            codes = []
            for column in columns:
                nodes = rows[:, self._names.index(column.node)]
                codes.append(index.column(column.feature)[nodes] * (nodes != NONE))
            distinct, counts = _distinct(np.column_stack(codes))
            values = [map(index.values.__getitem__, column) for column in distinct.T.tolist()]
            return Counter(dict(zip(zip(*values, strict=True), counts.tolist(), strict=True)))

    def matches(
        self, sentences: Sequence[Sentence], only: Sequence[str] = (), most: int | None = None
    ) -> list[list[Match]]:
        """For each sentence its first `most` matches, as far as `only` these nodes differ."""
        index = Index(sentences)
        names = list(only or self._names)
        rows = self.rows(index)[:, [self._names.index(name) for name in names]]
        rows, _ = _distinct(rows[rows.max(axis=1) != NONE])
        nodes: list[Node] = [token for sentence in sentences for token in sentence.tokens]
        nodes += [phrase for sentence in sentences for phrase in sentence.phrases]
        numbers = index.sentence[rows.max(axis=1)]
        rows = rows[np.lexsort([*index.left[rows].T[::-1], numbers])]
        ends = np.bincount(numbers, minlength=len(sentences)).cumsum()
        return [
            [
                {name: nodes[n] for name, n in zip(names, row, strict=True) if n != NONE}
                for row in group[:most].tolist()
            ]
            for group in np.split(rows, ends)[:-1]
        ]

    def _solve(self, index: Index) -> Iterator[Table]:
        scope = Scope(index, self.budget, self._scheme.is_punctuation, self._verdicts)
        return solve(scope, self.query.formula)


def focus(matches: list[Match]) -> str:
    """The id of the node to show first. A query tends to end with the node that it is about."""
    return next(reversed(matches[0].values())).id if matches else ""


def _distinct(rows: Numbers) -> tuple[Numbers, Numbers]:
    """With their counts. Several times as fast as np.unique along an axis."""
    rows = rows[np.lexsort(rows.T)]
    is_new = np.ones(len(rows), np.bool_)
    is_new[1:] = (rows[1:] != rows[:-1]).any(axis=1)
    return rows[is_new], np.diff(np.flatnonzero(is_new), append=len(rows))
