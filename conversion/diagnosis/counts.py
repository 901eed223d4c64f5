"""How often keys occur, in tables that answer millions of look-ups at a time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from conversion.diagnosis.arrays import Codes, Rows

Entries = NDArray[np.uint64]  # each has a key in its upper half, and that key's count in the lower

# Of a table: the greatest key, with a count of 0. If that key occurs, a search meets it first.
_END = np.uint64(2**64 - 2**32)
_KEYS_IN_CACHE = 2**14
# A small table can afford so many buckets that few of its keys share one.
_MOST_BUCKETS_PER_KEY, _BUCKETS_TO_SPARE = 16, 2**14


class Counts:
    """Sorted tables, end to end, with an index that spares the binary search.

    Keys are spread evenly. So a table's range of keys is cut into equal buckets, and a search
    starts at its bucket's first entry, from where it seldom has more than one step to go.
    """

    def __init__(self, entries: Entries) -> None:
        self.entries = entries
        ends = np.flatnonzero(entries == _END) + 1
        lengths = np.diff(ends, prepend=0)
        sizes = np.minimum(_MOST_BUCKETS_PER_KEY * lengths, lengths + _BUCKETS_TO_SPARE)
        self._sizes = sizes.astype(np.uint64)[:, None]
        self._starts: Rows = (sizes.cumsum() - sizes)[:, None]
        self._firsts = np.zeros(sizes.sum() + 1, np.uint32)  # of each bucket, among the entries
        for table, own in enumerate(np.split(entries, ends[:-1])):
            start = self._starts[table, 0] + 1
            filled = np.bincount(self._buckets(table, own >> np.uint64(32)))
            self._firsts[start : start + sizes[table]] = filled
        self._firsts.cumsum(out=self._firsts)

    def __reduce__(self) -> tuple[type["Counts"], tuple[Entries]]:
        return Counts, (self.entries,)

    def look_up(self, tables: Sequence[int], keys: Codes) -> Codes:
        """`keys` has a row for each of the tables."""
        found, step = np.empty_like(keys), _KEYS_IN_CACHE // (keys.shape[1] + 1) + 1
        for first in range(0, len(keys), step):
            some = slice(first, first + step)
            numbers, wanted = [*tables[some]], keys[some].astype(np.uint64)
            buckets = self._buckets(numbers, wanted)
            buckets += self._starts[numbers]
            wanted <<= 32
            excess = self._at_or_after(wanted.ravel(), buckets.ravel()).reshape(wanted.shape)
            excess -= wanted  # the key's count, or at least 2**32 if the entry is another key's
            found[some] = excess * (excess < 2**32)
        return found

    def _buckets(self, tables: int | list[int], keys: Entries) -> Rows:
        buckets: Entries = keys * self._sizes[tables]
        buckets >>= 32
        return buckets.view(np.intp)

    def _at_or_after(self, wanted: Entries, buckets: Rows) -> Entries:
        places = self._firsts.take(buckets).astype(np.intp)
        found = self.entries.take(places)
        behind, step = np.flatnonzero(found < wanted), 1
        while behind.size:
            found[behind] = further = self.entries[step:].take(places.take(behind))
            behind, step = behind.compress(further < wanted.take(behind)), step + 1
        return found


def table_of(occurrences: Codes) -> Entries:
    keys, counts = np.unique(occurrences, return_counts=True)
    return np.append(keys.astype(np.uint64) << 32 | counts.astype(np.uint64), _END)
