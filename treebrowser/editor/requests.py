"""A change that the page asks for, and how it is carried out exactly once."""

import dataclasses
from typing import Annotated, Literal
from uuid import UUID

from django.contrib.auth.models import User
from msgspec import Meta, Struct

from conversion.edits import (
    Edit,
    EditRefusedError,
    JoinSentence,
    NoChangeError,
    SplitSentence,
    repeats,
)
from conversion.schemes.retokenising import in_scheme
from treebrowser.corpora import boundaries, steps
from treebrowser.corpora.change_sets.applying import refuse_if_held
from treebrowser.corpora.changes import commit
from treebrowser.corpora.history import History
from treebrowser.corpora.models import Action, Corpus, LoggedEdit, StoredSentence
from treebrowser.corpora.revisions import locked

_Version = Annotated[int, Meta(ge=0, lt=2**31)]


class ChangeRequest(Struct):
    request: UUID
    version: _Version
    action: Literal["edit", "undo", "redo", "restore"] = "edit"
    edits: Annotated[list[Edit], Meta(max_length=2_000)] = []
    target: int = 0  # the version to restore
    confirmed: bool = False
    since: _Version | None = None  # the version that it was made on, if it goes on top of others
    author: int | None = None  # who made it; someone else may have logged in since


class StaleError(Exception):
    """The sentence is no longer at the version that the user saw."""


class NeedsConfirmationError(Exception):
    """The change would also remove what the message names."""


def carry_out(corpus: Corpus, sentence: StoredSentence, change: ChangeRequest, user: User) -> int:
    """Returns the version that the change made, now or when it first arrived."""
    logged = sentence.actions.filter(request=change.request).values_list("version", flat=True)
    if sentence.removed and not logged.exists():
        where = f"{sentence} is now a part of {sentence.successor}."
        raise EditRefusedError(f"{where} Reload the page, and make the change there.")
    if sentence.version == change.version and not logged.exists():
        if _is_recutting(sentence, change):
            _recut(corpus, sentence, change, user)
        else:
            step = dataclasses.replace(_plan(sentence, change), request=change.request)
            if not commit(corpus, [step], user):
                return change.version + 1
    if made := logged.first():
        return made
    raise StaleError


def _is_recutting(sentence: StoredSentence, change: ChangeRequest) -> bool:
    if change.action == "edit":
        return len(change.edits) == 1 and isinstance(change.edits[0], SplitSentence | JoinSentence)
    return bool(_recut_to_reverse(sentence, change))


def _recut_to_reverse(sentence: StoredSentence, change: ChangeRequest) -> Action | None:
    history = History.of(sentence)
    versions = {"undo": history.undoable, "redo": history.redoable}.get(change.action)
    return boundaries.recut_at(sentence, versions[-1]) if versions and history.was_recut else None


def _recut(corpus: Corpus, seen: StoredSentence, change: ChangeRequest, user: User) -> None:
    """Under the lock, since it rests on the neighbours and on all ids."""
    with locked(corpus) as latest:
        refuse_if_held(latest)
        if sentence := latest.sentences().filter(pk=seen.pk, version=seen.version).first():
            own, *others = _plan_recutting(sentence, change)
            commit(corpus, [dataclasses.replace(own, request=change.request), *others], user)


def _plan_recutting(sentence: StoredSentence, change: ChangeRequest) -> list[steps.Step]:
    if action := _recut_to_reverse(sentence, change):
        return boundaries.reversing_steps(action, Action.Kind(change.action))
    (edit,) = change.edits
    done = LoggedEdit.objects.filter(action__sentence=sentence, counts=True, op=edit.op)
    following = boundaries.next_in_file(sentence)
    if isinstance(edit, SplitSentence):
        token = sentence.tree.find(edit.node)
        if not token and any(entry.edit.node == edit.node for entry in done):
            raise NoChangeError("The sentence has been split there already.")
        planned = boundaries.split_steps(sentence, edit.node)
        losses = [*boundaries.lost_by_split(sentence, len(planned[0].tree.tokens))]
    else:
        assert isinstance(edit, JoinSentence)
        if edit.value != (following and following.name) and any(e.edit == edit for e in done):
            raise NoChangeError(f"{edit.value} has been joined to it already.")
        planned = boundaries.join_steps(sentence, edit.value)
        assert following
        losses = [*boundaries.lost_by_join(sentence, following)]
    if losses and not change.confirmed:
        raise NeedsConfirmationError(f"That would remove {'; '.join(losses)}.")
    return planned


def _plan(sentence: StoredSentence, change: ChangeRequest) -> steps.Step:
    match change.action:
        case "undo":
            return steps.undo_step(sentence)
        case "redo":
            return steps.redo_step(sentence)
        case "restore":
            return steps.restore_step(sentence, change.target)
    if _was_made_meanwhile(sentence, change):
        raise NoChangeError("The same edit was made meanwhile, so it is not repeated.")
    step = steps.edit_step(sentence, change.edits)
    if not change.confirmed and (losses := step.lost_links()):
        raise NeedsConfirmationError(" ".join(loss.message for loss in losses))
    return step


def _was_made_meanwhile(sentence: StoredSentence, change: ChangeRequest) -> bool:
    if change.since is None:
        return False
    edits = in_scheme(change.edits, sentence.corpus.rules.scheme)
    return any(
        repeats(edits, [entry.edit for entry in action.edits.filter(counts=True)])
        for action in sentence.actions.filter(version__gt=change.since).only("sentence")
    )
