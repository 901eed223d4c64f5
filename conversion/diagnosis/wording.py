"""A repair, and what it is called."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from conversion import edits as e
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.overrides import TITLES
from conversion.trees.sentence import Node, Phrase, symbol

_MOST_NAMED = 4


class Repair(Struct, frozen=True):
    edits: tuple[e.Edit, ...]
    title: str  # Label “positiv” HD
    kind: str  # Label the ADJD HD: the same for all repairs like it
    reason: str
    confident: bool = False  # or else a guess


def repair_of(
    tree: Hierarchy, edits: Sequence[e.Edit], reason: str, confident: bool = False
) -> Repair:
    new = {
        edit.node: f"the new {edit.value}" for edit in edits if isinstance(edit, e.IntroduceNode)
    }
    named = (getattr(edit, key, None) for edit in edits for key in ("node", "value", "parent"))
    nodes = [tree.nodes[name] for name in dict.fromkeys(named) if name in tree.nodes]
    title = _describe(edits, new | _names(tree, nodes))
    kind = _describe(edits, new | {node.id: f"the {symbol(node)}" for node in nodes})
    return Repair(tuple(edits), title, kind, reason, confident)


def _names(tree: Hierarchy, nodes: Sequence[Node]) -> dict[str, str]:
    """A phrase with the same words as the one before it does not quote them again."""
    names = {node.id: tree.describe(node) for node in nodes}
    for before, node in pairwise(nodes):
        if isinstance(node, Phrase) and tree.positions[node.id] == tree.positions[before.id] != []:
            names[node.id] = f"its {node.category}"
    return names


def likelier(tree: Hierarchy, edit: e.SetPos | e.SetCategory | e.SetLabel | e.Reattach) -> str:
    """A finding's message: the node's value, and the one that the edit would give it."""
    node = tree.nodes[edit.node]
    name = tree.describe(node)
    match edit:
        case e.SetPos():
            return f"{name} is tagged {symbol(node)}; {edit.value} is likelier."
        case e.SetLabel():
            return f"{name} is labelled {node.label}; {edit.value} is likelier."
        case e.SetCategory():
            return f"{name} is likelier to be {edit.value}."
    now = tree.describe(tree.phrases[node.parent]) if node.parent else "nothing"
    return f"{name} hangs from {now}; {tree.describe(tree.phrases[edit.value or ''])} is likelier."


def _describe(edits: Sequence[e.Edit], names: dict[str, str]) -> str:
    members: dict[str | None, list[str]] = {
        edit.node: [] for edit in edits if isinstance(edit, e.IntroduceNode)
    }
    others = []
    for edit in edits:
        if isinstance(edit, e.Reattach) and edit.value in members:
            members[edit.value].append(names.get(edit.node, edit.node))
        else:
            others.append(edit)
    steps, previous = [], None
    for edit in others:
        if isinstance(edit, e.IntroduceNode):
            steps.append(_new_phrase(edit, members[edit.node], names))
        else:
            name = "it" if edit.node == previous else names.get(edit.node or "", "a missing node")
            steps.append(_step(edit, name, names))
        previous = None if edit.node in members else edit.node
    text = ", ".join(steps)
    return text[:1].upper() + text[1:]


def _new_phrase(edit: e.IntroduceNode, members: list[str], names: dict[str, str]) -> str:
    if len(members) > _MOST_NAMED:
        members = [*members[: _MOST_NAMED - 1], f"{len(members) - _MOST_NAMED + 1} more"]
    listed = " and ".join(filter(None, [", ".join(members[:-1]), *members[-1:]]))
    step = f"put {listed} under a new {edit.value}" if listed else f"add a new {edit.value}"
    if edit.parent is None:
        return step
    return f"{step} as {edit.label} of {names.get(edit.parent, edit.parent)}"


def _step(edit: e.Edit, node: str, names: dict[str, str]) -> str:
    match edit:
        case e.SetPos(value=tag):
            return f"tag {node} {tag}"
        case e.SetCategory(value=category):
            return f"turn {node} into {category}"
        case e.SetLabel(value=label):
            return f"label {node} {label}"
        case e.SetLemma(value=lemma):
            return f"give {node} the lemma “{lemma}”"
        case e.SetMorph(value=morphology):
            return f"give {node} the morphology {morphology}"
        case e.SetForm(value=form):
            return f"spell {node} “{form}”"
        case e.SetSecondaryLabel(value=label):
            return f"label the secondary edge of {node} {label}"
        case e.Reattach(value=str(parent)):
            return f"move {node} under {names.get(parent, parent)}"
        case e.SetHead(value=str(word)):
            return f"choose {names.get(word, word)} as the head of {node} by hand"
        case e.SetHead():
            return f"leave the head of {node} to the rules"
        case e.RemoveNode():
            return f"remove {node}"
        case e.DeleteWord():
            return f"delete {node}"
        case e.SetRoot():
            return f"make {node} the root"
        case e.AllowRoots():
            return "allow several roots in this sentence"
        case e.DropEdge(value=parent):
            return f"drop the edge from {names.get(parent, 'a missing node')} to {node}"
        case e.RemoveSecondary():
            return f"drop the secondary edge of {node}"
        case e.Override(value=None):
            return f"leave the {TITLES[edit.attribute]} of {node} to the rules"
        case e.KeepNewId():
            return f"keep the new id of {node}"
    return f"{edit.op} at {node}"  # people repair with more kinds of edit than we suggest
