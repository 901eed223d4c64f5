"""Keeping findings, dismissals and exceptions with their nodes when those get other ids."""

from typing import Any, TypeVar

from msgspec.structs import replace

from conversion.corrections.alignment import align
from conversion.diagnosis.audit import subject_of
from conversion.edits import with_node_ids
from conversion.trees.sentence import Sentence
from treebrowser.corpora.boundaries import moved_nodes
from treebrowser.corpora.documents import decode_tree
from treebrowser.corpora.models import Action
from treebrowser.findings.dismissing import mark_dismissed
from treebrowser.findings.models import Dismissal, GroupException, StoredFinding, encode_repairs

Row = TypeVar("Row", Dismissal, GroupException)


def follow_new_ids(actions: list[Action], **_: Any) -> None:
    by_sentence = {action.sentence_id: action for action in actions}
    _move(Dismissal, by_sentence)
    mark_dismissed(StoredFinding.objects.filter(sentence__in=by_sentence))
    _move(GroupException, by_sentence)


def follow_moved_nodes(actions: list[Action], **_: Any) -> None:
    """After a split or a join."""
    for source, target, ids in moved_nodes(actions):
        tree, sentence = decode_tree(source.before), source.sentence
        GroupException.objects.filter(sentence=target.sentence_id, node__in=ids.values()).delete()
        for rows in sentence.findings, sentence.dismissals, sentence.exceptions:
            for row in rows.filter(node__in=ids):
                _rename(row, tree, ids)
                row.sentence_id = target.sentence_id
                row.save()


def _move(model: type[Row], actions: dict[int, Action]) -> None:
    rows = model.objects.filter(sentence__in=actions)
    if moving := list(rows):
        rows.delete()  # or one might take the id of another that has yet to move
        for row in moving:
            action = actions[row.sentence_id]
            tree = decode_tree(action.before)
            _rename(row, tree, align(tree, decode_tree(action.after)))
        model.objects.bulk_create(moving, ignore_conflicts=True)


def _rename(
    row: Dismissal | GroupException | StoredFinding, tree: Sentence, ids: dict[str, str]
) -> None:
    before = tree.find(row.node)
    if not isinstance(row, GroupException) and before and row.subject == subject_of(before):
        parent = ids.get(before.parent or "", before.parent)
        row.subject = subject_of(replace(before, parent=parent))
    if isinstance(row, StoredFinding):
        repairs = [replace(r, edits=tuple(with_node_ids(r.edits, ids))) for r in row.repairs]
        row.repairs_document = encode_repairs(repairs)
        row.still_good_at = None
    row.node = ids.get(row.node, row.node)
