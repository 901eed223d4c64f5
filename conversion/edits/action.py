"""An action: several edits that apply together or not at all."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import asdict, replace

from conversion.edits.base import EditRefusedError
from conversion.edits.boundaries import JoinSentence, SplitSentence
from conversion.edits.overriding import SetUdHead, SetUdRelation, SetUpos
from conversion.edits.retired import MergeKeepingFirst, SplitKeepingFirst
from conversion.edits.secondary import AddSecondary, RemoveSecondary, SetSecondaryLabel
from conversion.edits.structure import (
    AllowRoots,
    DropEdge,
    IntroduceNode,
    KeepNewId,
    Reattach,
    RemoveNode,
    SetRoot,
)
from conversion.edits.values import (
    SetCategory,
    SetForm,
    SetHead,
    SetLabel,
    SetLemma,
    SetMorph,
    SetPos,
)
from conversion.edits.words import DeleteWord, InsertWord, MergeWords, SplitWord
from conversion.trees.assembly import past_limits
from conversion.trees.hierarchy import Hierarchy, surviving
from conversion.trees.sentence import Sentence

Edit = (
    SetPos | SetCategory | SetLabel | Reattach | IntroduceNode | RemoveNode | SetRoot | SetHead
    | SetForm | SetLemma | SetMorph | AddSecondary | SetSecondaryLabel | RemoveSecondary
    | InsertWord | DeleteWord | SplitWord | MergeWords | AllowRoots | DropEdge | KeepNewId
    | SetUdRelation | SetUdHead | SetUpos | SplitSentence | JoinSentence
    | SplitKeepingFirst | MergeKeepingFirst
)  # fmt: skip

_FIRST_PHRASE_NUMBER = 500


class Change(NamedTuple):
    """An edit that changed something, as the log records it."""

    edit: Edit
    before: str
    after: str


class Outcome(NamedTuple):
    sentence: Sentence
    changes: list[Change]


def perform(sentence: Sentence, edits: Iterable[Edit], *, prune: bool = True) -> Outcome:
    """Applies the edits in order, or raises EditRefusedError. Only the end must be free of cycles.

    With `prune`, phrases that the edits leave without children are removed by further edits.
    """
    start, changes = sentence, []

    def apply(edit: Edit) -> None:
        nonlocal sentence
        if (edited := edit.apply(sentence)) != sentence:
            changes.append(Change(edit, *edit.values(sentence)))
            sentence = edited

    for edit in edits:
        apply(edit)
    if any(isinstance(change.edit, Reattach | DropEdge) for change in changes):
        _refuse_new_cycles(start, sentence)
    while prune and (emptied := emptied_phrases(start, sentence)):
        apply(RemoveNode(min(emptied)))
    if start.tokens and not sentence.tokens:
        raise EditRefusedError("A sentence needs at least one word. Set it aside instead.")
    if cause := past_limits(sentence):
        raise EditRefusedError(f"The edited sentence {cause}.")
    return Outcome(sentence, changes)


def emptied_phrases(start: Sentence, end: Sentence) -> set[str]:
    return _childless(end) - _childless(start)


def new_node_id(edit: Edit) -> str | None:
    if isinstance(edit, SplitWord):
        return edit.new_node
    return edit.node if isinstance(edit, IntroduceNode | InsertWord) else None


def with_fresh_ids(sentence: Sentence, edits: Sequence[Edit], used: Collection[str]) -> list[Edit]:
    """Renames the nodes that the edits create, to ids that this sentence never had."""
    taken = {*used, *(node.id for node in sentence.nodes())}
    names: dict[str, str] = {}
    for edit in edits:
        if (placeholder := new_node_id(edit)) is not None:
            names[placeholder] = fresh_id(sentence, taken, phrase=isinstance(edit, IntroduceNode))
            taken.add(names[placeholder])
    return with_node_ids(edits, names)


def with_node_ids(edits: Sequence[Edit], names: dict[str, str]) -> list[Edit]:
    return [replace(edit, **_renamed_fields(edit, names)) for edit in edits]


def repeats(edits: Sequence[Edit], earlier: Sequence[Edit]) -> bool:
    """Whether the edits add or remove the nodes that an earlier action did, under whatever ids."""
    removing = RemoveNode | DeleteWord | MergeWords
    if not any(new_node_id(edit) or isinstance(edit, removing) for edit in edits):
        return False
    own, theirs = (filter(None, map(new_node_id, action)) for action in (edits, earlier))
    names = dict(zip(own, theirs, strict=False))
    return all(edit in earlier for edit in with_node_ids(edits, names))


def fresh_id(sentence: Sentence, used: Collection[str] = (), *, phrase: bool = True) -> str:
    """The next id in TIGER's scheme, where phrases count from 500."""
    ids = {*used, *(node.id for node in sentence.nodes())}
    edges = (*sentence.stray_edges, *sentence.secondary_edges)
    ids.update(end for edge in edges for end in (edge.parent, edge.child))
    prefix = re.sub(r"\s", "_", sentence.id) + "_"
    pattern = re.compile(re.escape(prefix) + r"(\d{1,9})")
    numbers = [int(match[1]) for match in map(pattern.fullmatch, ids) if match]
    if phrase:
        number = max([_FIRST_PHRASE_NUMBER - 1, *numbers]) + 1
    else:
        number = max([0, *(n for n in numbers if n < _FIRST_PHRASE_NUMBER)]) + 1
    while f"{prefix}{number}" in ids:
        number += 1
    return f"{prefix}{number}"


def _renamed_fields(edit: Edit, names: dict[str, str]) -> dict[str, str]:
    id_fields = ["node", "new_node", "parent", "after"]
    if isinstance(edit, Reattach | SetHead | SetUdHead):
        id_fields.append("value")
    return {k: names[v] for k, v in asdict(edit).items() if k in id_fields and v in names}


def _childless(sentence: Sentence) -> set[str]:
    parents = {node.parent for node in sentence.nodes()}
    return {phrase.id for phrase in sentence.phrases if phrase.id not in parents}


def _refuse_new_cycles(start: Sentence, end: Sentence) -> None:
    """A cycle that was there before may remain, or shrink as its phrases are removed."""
    before, tree = Hierarchy(start), Hierarchy(end)
    gone = {p.id: p.parent for p in start.phrases if p.id not in tree.phrases}
    for cut in tree.cut:
        below = tree.phrases[cut.parent or ""]
        for phrase in (below, *tree.ancestors(below)):
            old = before.phrases.get(phrase.id)
            if old and surviving(old.parent, gone) != phrase.parent:
                name = before.describe(old)
                raise EditRefusedError(f"{name} cannot go under itself or its own descendant.")
            if old is None and phrase is cut:
                raise EditRefusedError("The new phrases would be their own ancestors.")
