"""Planning a change to a sentence. Nothing here writes: `changes.commit` does."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple
from uuid import UUID

import msgspec

from conversion.corrections.alignment import in_ids_of
from conversion.corrections.applying import FactRefusedError
from conversion.corrections.difference import edits_towards
from conversion.edits import (
    Change,
    Edit,
    EditRefusedError,
    MergeWords,
    NoChangeError,
    SetMorph,
    SetPos,
    SplitWord,
    new_node_id,
    perform,
    with_fresh_ids,
)
from conversion.formats.reading import layer_references, read_record
from conversion.formats.tigerxml.declarations import Usage
from conversion.schemes.morphology import as_attributes
from conversion.schemes.retokenising import in_scheme
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.morphology import FEATURES, written_features
from conversion.trees.sentence import Sentence
from treebrowser.corpora import documents
from treebrowser.corpora.history import History, tree_at
from treebrowser.corpora.models import Action, LoggedEdit, StoredSentence

VERDICT_LAPSES: Mapping[str, Any] = {"verdict": "", "verdict_by_id": None}


class Loss(NamedTuple):
    what: str  # as a preview counts them
    message: str


class Recut(msgspec.Struct):
    """Marks a step as one of those that split or join sentences, or take that back."""

    group: UUID
    before: dict[str, Any]  # the columns that say which words the sentence has
    after: dict[str, Any]

    @classmethod
    def of(cls, action: Action) -> "Recut":
        return msgspec.msgpack.decode(action.recut_document or b"", type=cls)


@dataclass(frozen=True)
class Step:
    """One change to `sentence`, valid only while it is at the version that was read."""

    sentence: StoredSentence
    kind: Action.Kind | None  # None makes no new version, and only sets columns
    tree: Sentence
    changes: Sequence[Change] = ()
    target: int | None = None
    drops: Sequence[int] = ()
    note: str = ""
    original: Sentence | None = None  # a new one
    columns: Mapping[str, Any] = field(default_factory=lambda: VERDICT_LAPSES)
    request: UUID | None = None
    recut: Recut | None = None

    def lost_links(self) -> list[Loss]:
        """What names the nodes that the edits remove, and goes with them."""
        before = self.sentence.tree
        removed = {node.id for node in before.nodes()} - {node.id for node in self.tree.nodes()}
        if not self.changes or not removed or self.recut:
            return []
        # Merging words moves their edges, so only a label that gets rarer is lost.
        fewer = Counter(edge.label for edge in before.secondary_edges)
        fewer -= Counter(edge.label for edge in self.tree.secondary_edges)
        tree, in_layers, losses = Hierarchy(before), layer_references(self.sentence.record), []
        for node in sorted(removed):
            name = tree.describe(tree.nodes[node])
            for edge in before.secondary_edges:
                if node in (edge.parent, edge.child) and fewer[edge.label]:
                    fewer[edge.label] -= 1
                    message = f"{name} has a secondary edge ({edge.label}), which would go too."
                    losses.append(Loss("secondary edge", message))
            if node in in_layers:
                message = f"Another annotation layer names {name}; that link would go too."
                losses.append(Loss("link from another layer,links from other layers", message))
        return losses

    def lost_verdict(self) -> list[Loss]:
        verdict = self.sentence.verdict
        if not verdict or self.columns.get("verdict", verdict) == verdict:
            return []
        what = _VERDICTS[verdict]
        return [Loss(what, f"Its {what.partition(',')[0]} would lapse.")]


_VERDICTS: dict[str, str] = {
    StoredSentence.Verdict.APPROVED: "approval",
    StoredSentence.Verdict.ACCEPTED: "acceptance",
    StoredSentence.Verdict.RETURNED: "request for changes,requests for changes",
}


def edit_step(sentence: StoredSentence, edits: Sequence[Edit], *, as_written: bool = False) -> Step:
    """New nodes get unused ids and emptied phrases go, unless the edits apply `as_written`.

    Raises EditRefusedError, also where the edits would change nothing.
    """
    if not as_written and any(map(new_node_id, edits)):
        edits = with_fresh_ids(sentence.tree, edits, ids_ever_used(sentence))
    if not as_written and any(isinstance(edit, SetMorph) for edit in edits):
        edits = _with_attributes(sentence, edits)
    if not as_written and any(isinstance(edit, SplitWord | MergeWords) for edit in edits):
        edits = in_scheme(edits, sentence.corpus.rules.scheme)
    tree, changes = perform(sentence.tree, edits, prune=not as_written)
    if tree == sentence.tree:
        raise NoChangeError("That changes nothing.")
    return Step(sentence, Action.Kind.EDIT, tree, changes)


def undo_step(sentence: StoredSentence) -> Step:
    if not (undoable := History.of(sentence).undoable):
        raise NoChangeError("There is nothing to undo.")
    return _return_to(undoable[-1] - 1, sentence, Action.Kind.UNDO)


def redo_step(sentence: StoredSentence) -> Step:
    if not (redoable := History.of(sentence).redoable):
        raise NoChangeError("There is nothing to redo.")
    return _return_to(redoable[-1], sentence, Action.Kind.REDO)


def restore_step(sentence: StoredSentence, version: int) -> Step:
    """A tree from before an update comes back as edits, so that corrections can state it."""
    if not 0 <= version < sentence.version:
        raise EditRefusedError(f"There is no earlier version {version}.")
    if not History.of(sentence).has_extent_of(version):
        raise EditRefusedError("The sentence was split or joined since. Undo that first.")
    if version >= History.of(sentence).first_on_original:
        return _return_to(version, sentence, Action.Kind.RESTORE)
    try:
        tree, changes = edits_towards(sentence.tree, restorable(sentence, version))
    except FactRefusedError as refusal:
        cause = f"No edits lead from the new upstream version to that tree. {refusal.cause}"
        raise EditRefusedError(cause) from None
    if not changes:
        raise NoChangeError("That changes nothing.")
    return Step(sentence, Action.Kind.EDIT, tree, changes, note=f"Restored v{version}")


def restorable(sentence: StoredSentence, version: int) -> Sentence:
    """The version's tree, with the ids that its nodes have today."""
    tree = tree_at(sentence, version)
    if version >= History.of(sentence).first_on_original:
        return tree
    return in_ids_of(sentence.tree, tree)[0]


def _return_to(version: int, sentence: StoredSentence, kind: Action.Kind) -> Step:
    return Step(sentence, kind, tree_at(sentence, version), target=version)


def _with_attributes(sentence: StoredSentence, edits: Sequence[Edit]) -> Sequence[Edit]:
    """Morphology follows into attributes. Only the record shows those that have no value yet."""
    tokens = sentence.tree.tokens
    in_record = {name for _, name, _ in Usage(sentence.record.text).all()}
    if in_record.isdisjoint(FEATURES) and not any(map(written_features, tokens)):
        return edits
    tags = {token.id: token.tag for token in tokens}
    tags |= {edit.node: edit.value for edit in edits if isinstance(edit, SetPos)}
    return [
        SetMorph(edit.node, edit.value, as_attributes(tags.get(edit.node, ""), edit.value))
        if isinstance(edit, SetMorph) and edit.features is None
        else edit
        for edit in edits
    ]


def ids_ever_used(sentence: StoredSentence) -> set[str]:
    """Alignments and other layers may point at a removed node, so its id is never given again."""
    logged = LoggedEdit.objects.filter(action__sentence=sentence) if sentence.version else []
    created = {new_node_id(entry.edit) or "" for entry in logged}
    trees = [sentence.original]
    if History.of(sentence).was_recut:
        recuts = sentence.actions.filter(kind=Action.Kind.RECUT).values_list("before", "after")
        trees += [read_record(sentence.record), *map(documents.decode_tree, chain(*recuts))]
    return created | {node.id for tree in trees for node in tree.nodes()}
