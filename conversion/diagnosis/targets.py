"""What the model predicts for each node, and the feature templates that it counts to do so."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from conversion.diagnosis.arrays import Codes, Rows
from conversion.diagnosis.nodes import PHRASE, PUNCTUATION, WORD, Nodes
from conversion.diagnosis.placements import Fields, Placements, branch_towards
from conversion.edits import Reattach, SetCategory, SetLabel, SetPos

_FARTHEST_PARENT = 60  # in tokens; it bounds the work on very long sentences


class Template(NamedTuple):
    """How often a context has an outcome. Both are fields of Placements."""

    context: Fields
    event: Fields  # the context with the outcome


@dataclass(frozen=True)
class Target:
    name: Literal["tag", "category", "label", "attachment"]
    edit: type[SetPos | SetCategory | SetLabel | Reattach]  # the one that changes its value
    templates: tuple[Template, ...]  # the first few must do for a rough prediction

    def __reduce__(self) -> str:
        """In another process, it is that process's constant of this name."""
        return self.name.upper()

    @cached_property
    def tables(self) -> dict[Fields, int]:
        """What is counted for the templates, numbered."""
        distinct = sorted({fields for template in self.templates for fields in template})
        return {fields: number for number, fields in enumerate(distinct)}

    @cached_property
    def fields(self) -> Fields:
        return tuple(sorted({name for fields in self.tables for name in fields}))

    def rows(self, nodes: Nodes) -> Rows:
        """The nodes that have this target."""
        kept = (nodes.kind == WORD) | (nodes.kind == PHRASE)
        match self.name:
            case "tag":
                kept = (nodes.kind == WORD) | (nodes.kind == PUNCTUATION)
            case "category":
                kept = nodes.kind == PHRASE
        return np.flatnonzero(kept)

    def options(self, nodes: Nodes, rows: Rows, values: Codes) -> Placements:
        """Every value for each row, the actual one among them. A row's options are adjacent."""
        if self.name == "attachment":
            return _other_parents(nodes, rows)
        varied = "label" if self.name == "label" else "symbol"
        grid = np.column_stack([np.tile(values, (len(rows), 1)), nodes.column(varied)[rows]])
        distinct = grid != grid[:, -1:]
        distinct[:, -1] = True
        options = Placements.actual(nodes, np.repeat(rows, distinct.sum(axis=1)))
        setattr(options, varied, grid[distinct])
        return options

    def values(self, placements: Placements) -> Codes:
        """The tag, category or label, or the parent's category."""
        fields = {"label": "label", "attachment": "parent.symbol"}
        return placements.field(fields.get(self.name, "symbol"))


def _other_parents(nodes: Nodes, rows: Rows) -> Placements:
    sentences = nodes.sentence[rows]
    sizes = nodes.sizes[sentences]
    node = np.repeat(rows, sizes)
    parent = np.arange(len(node)) + np.repeat(
        nodes.starts[sentences] - sizes.cumsum() + sizes, sizes
    )
    gap = np.maximum(nodes.first[parent] - nodes.last[node], nodes.first[node] - nodes.last[parent])
    movable = (nodes.kind[parent] == PHRASE) & (parent != node) & (gap <= _FARTHEST_PARENT)
    possible = movable | (parent == nodes.parent[node])
    node, parent = node[possible], parent[possible]
    outside = branch_towards(nodes, node, parent) == 0
    options = Placements.actual(nodes, node[outside])
    options.parent = parent[outside]
    return options


def templates(outcome: str, table: str) -> tuple[Template, ...]:
    """A line is a context, with its own outcome after a `>` if it has one."""

    def fields(names: str) -> Fields:
        return tuple(sorted(names.split()))

    lines = (line.partition(">") for line in table.strip().splitlines())
    return tuple(
        Template(fields(context), fields(f"{context} {own or outcome}"))
        for context, _, own in lines
    )


TAG = Target("tag", SetPos, templates("symbol", """
    node.form
    label parent.symbol
    node.end2
    > symbol
    node.word
    node.shape
    node.end3
    node.end5
    node.morph node.shape
    node.word label parent.symbol
    node.end2 label parent.symbol
    node.shape label parent.symbol right.role
    label parent.symbol left.symbol
    label parent.symbol right.symbol
    label parent.symbol left.role right.role
    label parent.symbol sister_roles
    label parent.symbol parent.label sister_labels
    label parent.symbol governor.word
    before.symbol after.symbol
    before.symbol before2.symbol node.shape
    after.symbol after2.symbol node.shape
    before.word node.shape
    node.word before.symbol
    node.word after.symbol
    before.word node.word after.word
"""))  # fmt: skip

CATEGORY = Target("category", SetCategory, templates("symbol", """
    node.labels
    head.role
    label parent.symbol
    node.roles
    head.role head2.role
    node.word head.label
    node.tag label
    first.symbol last.symbol
    node.text
"""))  # fmt: skip

LABEL = Target("label", SetLabel, templates("label", """
    symbol parent.symbol
    symbol node.tag parent.symbol side
    parent.symbol sister_labels
    parent.symbol
    symbol node.word
    symbol node.word parent.symbol
    symbol first.word parent.symbol
    symbol node.morph parent.symbol
    symbol node.labels node.tag parent.symbol
    symbol parent.symbol sister_labels
    symbol parent.symbol sister_roles
    symbol parent.symbol left.role right.role
    symbol node.tag parent.symbol left.role
    symbol node.tag parent.symbol right.role
    symbol parent.symbol geometry
    symbol parent.symbol governor.role side
    symbol parent.symbol governor.word
    symbol parent.symbol parent.label
    symbol parent.symbol before.symbol after.symbol
    symbol node.word governor.word
    before.word node.text after.word symbol
    parent.symbol label > twins
"""))  # fmt: skip

ATTACHMENT = Target("attachment", Reattach, templates("", """
    symbol label > parent.symbol
    symbol label parent.symbol > geometry
    label > geometry
    label > parent.symbol
    parent.symbol > geometry
    parent.symbol label > twins
    symbol label node.word > parent.symbol
    symbol label node.tag > parent.symbol parent.label
    symbol label > parent.symbol governor.role side
    symbol label parent.symbol > side distance
    symbol label before.symbol > parent.symbol geometry
    symbol label after.symbol > parent.symbol geometry
    symbol label node.word > parent.symbol geometry
    parent.symbol sister_labels > label
    parent.symbol sister_roles > symbol label
    parent.symbol left.role > symbol label
    parent.symbol right.role > symbol label
    parent.symbol left.label right.label > label
    parent.symbol governor.role > symbol label
    parent.symbol governor.word > symbol label
    symbol label > parent.symbol sister_labels
    before.word node.text after.word symbol > parent.symbol geometry
"""))  # fmt: skip

# Threads take them in turn, and end together if the quickest comes last.
TARGETS = (TAG, LABEL, ATTACHMENT, CATEGORY)
