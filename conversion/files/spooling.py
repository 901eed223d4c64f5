"""Keeping a long stream for later, without holding it in memory."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")

_ITEMS_AT_ONCE = 200


@contextmanager
def spooled(items: Iterable[Item]) -> Iterator[Iterator[Item]]:
    """Takes all the items at once. They can be read again until the block ends."""
    with tempfile.TemporaryFile() as spool:
        stream, batches = iter(items), 0
        while batch := list(islice(stream, _ITEMS_AT_ONCE)):
            pickle.dump(batch, spool)
            batches += 1
        spool.seek(0)
        yield (item for _ in range(batches) for item in pickle.load(spool))
