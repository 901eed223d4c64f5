"""Keeping a long stream for later, without holding it in memory."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from conversion.parallel import batched

Item = TypeVar("Item")


@contextmanager
def spooled(items: Iterable[Item]) -> Iterator[Iterator[Item]]:
    """Takes all the items at once. They can be read again until the block ends."""
    with tempfile.TemporaryFile() as spool:
        batches = 0
        for batch in batched(items):
            pickle.dump(batch, spool)
            batches += 1
        spool.seek(0)
        yield (item for _ in range(batches) for item in pickle.load(spool))
