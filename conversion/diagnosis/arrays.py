"""The kinds of array that the statistics use, and working on them in groups."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]
Codes = NDArray[np.uint32]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]

STIR = np.uint32(0x9E3779B1)  # multiplying by it spreads numbers over all codes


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
    odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
    shares: Floats = odds / np.repeat(np.add.reduceat(odds, starts), sizes)
    return shares
