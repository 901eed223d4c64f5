"""The kinds of array that the statistics use, and counting in bulk."""

from collections.abc import Sequence
from functools import cached_property
from itertools import count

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

    @classmethod
    def of(cls, occurrences: Codes) -> "Counts":
        keys, counts = np.unique(np.append(occurrences, _LAST_KEY), return_counts=True)
        counts[-1] -= 1
        return cls(keys, counts.astype(np.uint32))

    def __getitem__(self, wanted: Codes) -> Codes:
        if len(wanted) * 8 < len(self.keys) and "_slots" not in vars(self):
            places = self.keys.searchsorted(wanted)
            keys, counts = self.keys.take(places), self.counts.take(places)
        else:
            keys, counts = self._probed(wanted).T
        found: Codes = counts * (keys == wanted)
        return found

    def _probed(self, wanted: Codes) -> Codes:
        """For each, the first key that is no smaller, with its count."""
        shift, slots = self._slots
        places = (wanted >> shift).astype(np.intp)
        found = slots.take(places, axis=0)
        behind = np.flatnonzero(found[:, 0] < wanted)
        for step in count(1):
            if not behind.size:
                break
            found[behind] = further = slots.take(places.take(behind) + step, axis=0)
            behind = behind[further[:, 0] < wanted.take(behind)]
        return found

    @cached_property
    def _slots(self) -> tuple[int, Codes]:
        """A hash table: keys are spread evenly, so each stands at or just after its first bits."""
        bits = max(len(self.keys).bit_length() + 1, _FEWEST_BITS)
        order = np.arange(len(self.keys))
        places = np.maximum.accumulate((self.keys >> (32 - bits)) - order) + order
        slots = np.tile(np.array([_LAST_KEY, 0], np.uint32), (places[-1] + 1, 1))
        slots[places] = np.column_stack([self.keys, self.counts])
        return 32 - bits, slots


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
