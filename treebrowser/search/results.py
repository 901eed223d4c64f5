"""Putting a query to a stored corpus."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from conversion.query import Column, Query, Search
from conversion.query.index import STANDARD_FEATURES
from treebrowser.corpora.models import Corpus
from treebrowser.jobs.database import snapshot
from treebrowser.search.shards import catch_up, indexes_of


@dataclass
class Results:
    search: Search
    features: list[str]
    columns: list[Column]
    matches: dict[int, int]  # their number, by sentence key, in the text's order
    places: list[int]  # of those sentences
    counts: Counter[tuple[str, ...]]  # by the columns' values

    def after(self, place: int) -> tuple[list[int], list[int]]:
        """The keys and the places of the later sentences."""
        start = bisect(self.places, place)
        return list(self.matches)[start:], self.places[start:]

    def commonest(self) -> list[tuple[tuple[str, ...], int]]:
        """Equal counts go by their values, since the order of the shards changes with edits."""
        return sorted(self.counts.items(), key=lambda entry: (-entry[1], entry[0]))

    @property
    def total(self) -> int:
        return sum(self.matches.values())


def find(corpus: Corpus, query: Query, count_by: Sequence[Column] = ()) -> Results:
    """Raises QueryError or RunawayError. Columns that the query or corpus lacks are left out."""
    search, nodes = Search(query, scheme=corpus.rules.scheme), {node.name for node in query.nodes}
    columns = [column for column in dict.fromkeys(count_by) if column.node in nodes]
    features, counts = set(STANDARD_FEATURES), Counter[tuple[str, ...]]()
    found = [np.empty((0, 3), np.int64)]
    catch_up(corpus)
    with snapshot():
        for (_, sentences, is_current), index in indexes_of(corpus):
            features |= index.features
            rows = search.rows(index)
            rows = rows[is_current[index.sentence[rows.max(axis=1)]]]
            sizes = search.matches_per_sentence(index, rows)
            found.append(np.column_stack([sentences["place"], sentences["key"], sizes])[sizes > 0])
            if columns:
                counts.update(search.tally(index, rows, columns))
    query.check_features(features)
    if (known := [column for column in columns if column.feature in features]) != columns:
        return find(corpus, query, known)
    table = np.concatenate(found)
    places, keys, totals = table[table[:, 0].argsort()].T.tolist()
    listed = [*STANDARD_FEATURES, *sorted(features.difference(STANDARD_FEATURES))]
    return Results(search, listed, columns, dict(zip(keys, totals, strict=True)), places, counts)
