"""Ids that repeat in one output, which other tools refuse. The first to have an id keeps it."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

MADE_UNIQUE = "repeated ids, which were made unique"
_PARTS = 64


class UniqueIds:
    """`add` all ids first, so that no new one takes a later one's place. Then meet each in turn.

    Only hashes are kept, since a corpus has millions of nodes.
    """

    def __init__(self) -> None:
        # In parts, since sorting makes an object of each hash, at five times its size.
        self._parts = [array("q") for _ in range(_PARTS)]
        self._last_suffix: dict[str, int] = {}  # of the repeating ids that have been met

    def add(self, ids: Iterable[str]) -> None:
        parts = self._parts
        for code in map(hash, ids):
            parts[code % _PARTS].append(code)

    def __contains__(self, id_: str) -> bool:
        part = self._sorted[(code := hash(id_)) % _PARTS]
        at = bisect_left(part, code)
        return at < len(part) and part[at] == code

    @property
    def any_repeats(self) -> bool:
        return bool(self._repeating)

    def meet(self, id_: str) -> str:
        """The id itself the first time, and then s1-2, s1-3 and so on."""
        if hash(id_) not in self._repeating:
            return id_
        suffix = self._last_suffix.get(id_, 0) + 1
        while suffix > 1 and f"{id_}-{suffix}" in self:
            suffix += 1
        self._last_suffix[id_] = suffix
        return f"{id_}-{suffix}" if suffix > 1 else id_

    @cached_property
    def _sorted(self) -> "list[array[int]]":
        for part in self._parts:
            part[:] = array("q", sorted(part))
        return self._parts

    @cached_property
    def _repeating(self) -> set[int]:
        return {one for part in self._sorted for one, other in pairwise(part) if one == other}
