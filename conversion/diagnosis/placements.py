"""Nodes in their contexts: as they are, or with another symbol, label or parent."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from conversion.diagnosis.arrays import STIR, Codes, Mask, Rows, group_starts, keys_of
from conversion.diagnosis.nodes import NOWHERE, Nodes

Fields = tuple[str, ...]

_ROWS_AT_ONCE = 2**14
_WHEREVER_IT_HANGS = {
    "node",
    "head",
    "head2",
    "first",
    "last",
    "before",
    "before2",
    "after",
    "after2",
}


class Placements:
    """One placement a row. Its context leaves the node itself out, wherever it hangs now.

    A field is a property such as `geometry`, or a neighbour and a column of Nodes, such as
    `left.label`.
    """

    def __init__(self, nodes: Nodes, node: Rows, symbol: Codes, label: Codes, parent: Rows) -> None:
        self.nodes, self.node = nodes, node
        self.symbol, self.label, self.parent = symbol, label, parent
        self._fields: dict[str, Codes] = {}

    @classmethod
    def actual(cls, nodes: Nodes, rows: Rows) -> "Placements":
        return cls(nodes, rows, nodes.symbol[rows], nodes.label[rows], nodes.parent[rows])

    @classmethod
    def joined(cls, parts: Sequence["Placements"]) -> "Placements":
        columns = zip(*((p.node, p.symbol, p.label, p.parent) for p in parts), strict=True)
        return cls(parts[0].nodes, *map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.node)

    def __getitem__(self, which: Rows | Mask | slice) -> "Placements":
        columns = self.node[which], self.symbol[which], self.label[which], self.parent[which]
        return Placements(self.nodes, *columns)

    def parts(self) -> Iterator["Placements"]:
        """At least one. Each is small enough for the processor's caches."""
        return (self[n : n + _ROWS_AT_ONCE] for n in range(0, len(self) or 1, _ROWS_AT_ONCE))

    def keys(self, fields: Fields) -> Codes:
        """One number for each row's values of these fields."""
        return keys_of([self.field(name) for name in fields], len(self))

    def keys_for(self, tables: Sequence[Fields]) -> Codes:
        return np.array([*map(self.keys, tables)], np.uint32).reshape(len(tables), len(self))

    def distinct(self, fields: Fields) -> tuple["Placements", Rows]:
        """One of those that are alike in all these fields, and for each row its place there."""
        # Two keys make it unlikely that any two of a million rows are taken for alike by chance.
        keys = self.keys(fields).astype(np.uint64) << 32 | self.keys(fields[::-1])
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        return self[firsts], places

    def field(self, name: str) -> Codes:
        if name not in self._fields:
            if self._changed and not self.varies(name):
                actual, owners = self.origin
                self._fields[name] = actual.field(name).take(owners)
            else:
                self._fields[name] = self._read(name)
        return self._fields[name]

    def varies(self, name: str) -> bool:
        """Whether the field may differ from the actual placement's. If not, it is read once."""
        changed = self._changed
        if name in ("symbol", "label"):
            return name in changed
        if name == "twins":
            return bool(changed - {"symbol"})
        return "parent" in changed and name.partition(".")[0] not in _WHEREVER_IT_HANGS

    @cached_property
    def origin(self) -> tuple["Placements", Rows]:
        """The actual placements of these nodes, and for each row its index among them."""
        starts = group_starts(self.node)
        owners = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(self)))
        return Placements.actual(self.nodes, self.node[starts]), owners

    @cached_property
    def _changed(self) -> set[str]:
        return {
            name
            for name in ("symbol", "label", "parent")
            if not np.array_equal(getattr(self, name), getattr(self.nodes, name)[self.node])
        }

    def _read(self, name: str) -> Codes:
        owner, _, column = name.partition(".")
        values = getattr(self, owner)
        if column:
            values = self.nodes.column(column)[values]
        return np.asarray(values, np.uint32)

    @cached_property
    def stays(self) -> Mask:
        same: Mask = self.parent == self.nodes.parent[self.node]
        return same

    @cached_property
    def is_actual(self) -> Mask:
        same_symbol: Mask = self.symbol == self.nodes.symbol[self.node]
        same_label: Mask = self.label == self.nodes.label[self.node]
        return self.stays & same_symbol & same_label

    # Neighbours

    @cached_property
    def governor(self) -> Rows:
        """The sister that best stands for the parent."""
        head = self.nodes.head[self.parent]
        return np.where(head == self.node, self.nodes.head2[self.parent], head)

    @cached_property
    def left(self) -> Rows:
        return self._sister(self._slot - 1)

    @cached_property
    def right(self) -> Rows:
        order, _ = self.nodes.by_parent
        return self._sister(self._slot + (order.take(self._slot, mode="clip") == self.node))

    @cached_property
    def before(self) -> Rows:
        return self.nodes.previous[self.first]

    @cached_property
    def after(self) -> Rows:
        return self.nodes.next[self.last]

    @property
    def before2(self) -> Rows:
        return self.nodes.previous[self.before]

    @property
    def after2(self) -> Rows:
        return self.nodes.next[self.after]

    @property
    def first(self) -> Rows:
        return self.nodes.first[self.node]

    @property
    def last(self) -> Rows:
        return self.nodes.last[self.node]

    @property
    def head(self) -> Rows:
        return self.nodes.head[self.node]

    @property
    def head2(self) -> Rows:
        return self.nodes.head2[self.node]

    # Properties

    @property
    def sister_labels(self) -> Codes:
        return self._without_node(self.nodes.labels, self.nodes.label)

    @property
    def sister_roles(self) -> Codes:
        return self._without_node(self.nodes.roles, self.nodes.role)

    @property
    def twins(self) -> Codes:
        """How many sisters have the same label: none, one, or more."""
        keys = self.parent.astype(np.uint32) * STIR + self.label
        itself = self.stays & (self.label == self.nodes.label[self.node])
        (alike,) = self.nodes.children_by_label.look_up([0], keys[None])
        twins: Codes = np.minimum(alike - itself, 2)
        return twins

    @property
    def side(self) -> Mask:
        return self.nodes.anchor[self.governor] > self.nodes.anchor[self.node]

    @property
    def distance(self) -> Codes:
        anchor = self.nodes.anchor[self.governor]
        gap = np.maximum(np.maximum(self.first - anchor, anchor - self.last), 1)
        return np.where(self.governor, np.minimum(np.log2(gap), 4) + 1, 0).astype(np.uint32)

    @property
    def geometry(self) -> Rows:
        """Whether the parent holds the words on either side, and whether the node parts them."""
        words = self.nodes.previous_word[self.first], self.nodes.next_word[self.last]
        left, right = (branch_towards(self.nodes, self.parent, word) for word in words)
        holds: Rows = (
            (left > 0) + 2 * (left == words[0]) + 4 * (right > 0) + 8 * (right == words[1])
        )
        holds += 16 * (left == right)
        return holds

    @cached_property
    def _slot(self) -> Rows:
        _, keys = self.nodes.by_parent
        return keys.searchsorted(self.parent * len(keys) + self.nodes.anchor[self.node])

    def _sister(self, slots: Rows) -> Rows:
        rows = self.nodes.by_parent[0].take(slots, mode="wrap")
        return np.where((self.nodes.parent[rows] == self.parent) & (self.parent > 0), rows, NOWHERE)

    def _without_node(self, sums: Codes, own: Codes) -> Codes:
        return sums[self.parent] - own[self.node] * (self.stays & (self.parent > 0))


def branch_towards(nodes: Nodes, tops: Rows, starts: Rows) -> Rows:
    """For each pair, the child of the top that is or holds the start, or else NOWHERE."""
    reached = starts.copy()
    climbing = np.flatnonzero(reached)
    while climbing.size:
        above = nodes.parent[reached[climbing]]
        going_on = above != tops[climbing]
        climbing, above = climbing[going_on], above[going_on]
        reached[climbing] = above
        climbing = climbing[above > 0]
    return reached
