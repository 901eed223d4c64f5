"""The kinds of array that the statistics use, and counting in bulk."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]
Codes = NDArray[np.uint32]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

STIR = np.uint32(0x9E3779B1)  # multiplying by it spreads numbers over all codes
_LAST_KEY = np.uint32(2**32 - 1)
_FEWEST_BITS = 12


class Counts:
    """How often each key occurs, for millions of look-ups at a time."""

    def __init__(self, keys: Codes, counts: Codes) -> None:
        """`keys` are sorted, and end with the greatest possible one."""
        self.keys, self.counts = keys, counts
        self._table: _HashTable | None = None

    @classmethod
    def of(cls, occurrences: Codes) -> "Counts":
        keys, counts = np.unique(np.append(occurrences, _LAST_KEY), return_counts=True)
        counts[-1] -= 1
        return cls(keys, counts.astype(np.uint32))

    def __reduce__(self) -> tuple[type["Counts"], tuple[Codes, Codes]]:
        return Counts, (self.keys, self.counts)

    def hashed(self) -> "Counts":
        """Several times as quick, for three times the memory."""
        quick = Counts(self.keys, self.counts)
        quick._table = self._table or _HashTable(self.keys, self.counts)
        return quick

    def __getitem__(self, wanted: Codes) -> Codes:
        if self._table is None and len(self.keys) < 8 * len(wanted):
            self._table = _HashTable(self.keys, self.counts)
        if self._table:
            keys, counts = self._table.at_or_after(wanted).T
        else:
            places = self.keys.searchsorted(wanted)
            keys, counts = self.keys.take(places), self.counts.take(places)
        found: Codes = counts * (keys == wanted)
        return found


class _HashTable:
    """Keys are spread evenly, so each stands at or just after the slot that its first bits name."""

    def __init__(self, keys: Codes, counts: Codes) -> None:
        self._shift = 32 - max(len(keys).bit_length() + 1, _FEWEST_BITS)
        order = np.arange(len(keys))
        places = np.maximum.accumulate((keys >> self._shift) - order) + order
        self._slots = np.tile(np.array([_LAST_KEY, 0], np.uint32), (places[-1] + 1, 1))
        self._slots[places] = np.column_stack([keys, counts])

    def at_or_after(self, wanted: Codes) -> Codes:
        """For each, a key with its count: its own if it has one, or else a greater one."""
        places = (wanted >> self._shift).astype(np.intp)
        found = self._slots.take(places, axis=0)
        behind, step = np.flatnonzero(found[:, 0] < wanted), 1
        while behind.size:
            found[behind] = further = self._slots.take(places.take(behind) + step, axis=0)
            behind, step = behind[further[:, 0] < wanted.take(behind)], step + 1
        return found


def keys_of(columns: Sequence[Codes], rows: int) -> Codes:
    """One number for each row's values in these columns."""
    keys = np.zeros(rows, np.uint32)
    for column in columns:
        keys += column
        keys *= STIR
    return keys


def group_starts(nodes: Rows) -> Rows:
    """Where each run of equal rows begins."""
    return np.flatnonzero(np.diff(nodes, prepend=-1))


def softmax(scores: Floats, starts: Rows) -> Floats:
    """Within each group."""
    sizes = np.diff(starts, append=len(scores))
    shares: Floats = np.exp(scores - np.repeat(np.logaddexp.reduceat(scores, starts), sizes))
    return shares
