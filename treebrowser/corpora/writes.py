"""A step with all its work done, so that writing it is quick. Change sets store these."""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

import msgspec
from msgspec import Struct

from conversion.edits import AddSecondary, Reattach, RemoveSecondary, SetRoot, SetSecondaryLabel
from conversion.schemes.rules import RuleSet
from conversion.trees.hierarchy import Hierarchy
from treebrowser.corpora import documents
from treebrowser.corpora.history import History
from treebrowser.corpora.models import PROPOSED_ROW, Action, LoggedEdit
from treebrowser.corpora.steps import Recut, Step
from treebrowser.jobs.database import INDEXED_CHARACTERS


class Version(Struct):
    """The parts of a new version that are not columns of the sentence."""

    result: documents.Result
    kind: str = ""  # of its action; an imported sentence has none
    target: int | None = None
    drops: list[int] = []
    note: str = ""
    request: UUID | None = None
    edits: list[dict[str, str]] = []  # the columns of its logged edits
    recounted: list[tuple[int, bool]] = []  # earlier edits that start or stop counting
    recut: Recut | None = None


class Write(Struct):
    key: int | None  # None adds a sentence
    seen: int  # the version that it was planned on
    columns: dict[str, Any]
    version: Version | None = None

    @property
    def recuts(self) -> bool:
        """Whether it must not be written without the others of its split or join."""
        return bool(self.version and self.version.recut)

    def logged_edits(self) -> list[LoggedEdit]:
        """As the log will show them."""
        return [LoggedEdit(**columns) for columns in self.version.edits] if self.version else []


decode_write = msgspec.msgpack.Decoder(Write).decode


def prepare(step: Step, rules: RuleSet) -> Write:
    sentence, tree = step.sentence, step.tree
    is_recut = bool(step.columns.get("excerpt_document", sentence.excerpt_document))
    if step.kind is None:
        columns = dict(step.columns)
        if "excerpt_document" in columns:
            columns["edited"] = is_recut or tree != sentence.original
        return Write(sentence.pk, sentence.version, columns)
    original = step.original or sentence.original
    columns = {
        "name": tree.id,
        "text": tree.text,
        "edited": is_recut or tree != original,
        "tree_document": documents.encode(tree),
        "original_document": None if tree == original else documents.encode(original),
    }
    version = Version(
        documents.result_of(tree, rules),
        step.kind,
        step.target,
        list(step.drops),
        step.note,
        step.request,
        list(_logged_edits(step)),
        _recounted(step) if sentence.pk else [],
        step.recut,
    )
    return Write(sentence.pk, sentence.version, columns | dict(step.columns), version)


def addition(new: documents.Imported, file: int, place: int) -> Write:
    columns = {"name": new.name, "text": new.text, "file_id": file, "place": place}
    columns |= {"tree_document": new.tree, "record_document": new.record}
    return Write(None, 0, columns, Version(new.result))


def _logged_edits(step: Step) -> Iterator[dict[str, str]]:
    trees = [Hierarchy(step.sentence.tree), Hierarchy(step.tree)] if step.changes else []

    def described(node: str | None, among: list[Hierarchy]) -> str:
        return next((tree.describe(tree.nodes[node]) for tree in among if node in tree.nodes), "")

    for change in step.changes:
        edit, before, after = change
        # An edit knows a parent by its category alone, as finding its words takes longer.
        if isinstance(edit, Reattach | SetRoot) and (moved := trees[0].nodes.get(edit.node)):
            before = described(moved.parent, trees) or before
        if isinstance(edit, Reattach):
            after = described(edit.value, trees[::-1]) or after
        if isinstance(edit, AddSecondary | SetSecondaryLabel):
            after += f" from {described(edit.parent, trees) or edit.parent}"
        if isinstance(edit, RemoveSecondary):
            before += f" from {described(edit.parent, trees) or edit.parent}"
        yield {
            "row": PROPOSED_ROW if step.sentence.proposed else edit.row,
            "op": edit.op,
            "subject": described(edit.node, trees),
            "before": before[:INDEXED_CHARACTERS],
            "after": after[:INDEXED_CHARACTERS],
            "document": msgspec.json.encode(edit).decode(),
        }


def _recounted(step: Step) -> list[tuple[int, bool]]:
    comes_or_goes = step.sentence.removed or step.kind == Action.Kind.REMOVE
    if step.target is None and not step.drops and not comes_or_goes:
        return []
    history = History.of(step.sentence)
    after = history.would_count(step.kind or "", step.target, step.drops)
    return [(key, key in after) for key in sorted(history.counting() ^ after)]
