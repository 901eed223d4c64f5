"""Applying a change set: once, and wholly.

One update decides it and holds the corpus. Its prepared proposals are then written in short
transactions. If that is interrupted, the clean-up writes the rest.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.utils import timezone

from conversion.errors import InputError
from conversion.parallel import BATCH_SIZE
from conversion.progress import SILENT, Progress
from treebrowser.corpora.change_sets.planner import planner_of
from treebrowser.corpora.change_sets.refreshing import refresh
from treebrowser.corpora.changes import applied, write
from treebrowser.corpora.models import ChangeSet, Corpus, Proposal
from treebrowser.corpora.revisions import locked
from treebrowser.corpora.writes import decode_write
from treebrowser.jobs.database import snapshot, update_each
from treebrowser.jobs.liveness import fail_dead_jobs
from treebrowser.jobs.models import current_job_key
from treebrowser.jobs.progress import CancelledError
from treebrowser.jobs.publishing import clean_up, confirm_job
from treebrowser.ui.waiting import BusyError

State = ChangeSet.State
_SECONDS_BETWEEN_LOOKS = 0.5


class AmendedError(InputError):
    """Its proposals are no longer those that the user saw."""


def apply(change_set: ChangeSet, progress: Progress = SILENT, *, seen: int | None = None) -> bool:
    """False if it was applied before. `seen` is the revision whose preview the user agreed to.

    Raises AmendedError or OutdatedError; outside a job, also BusyError.
    """
    planner = planner_of(change_set)
    while True:
        if current_job_key():
            wait_until_whole(change_set.corpus, progress)
        change_set.refresh_from_db(fields=["state", "revision", "amended"])
        refresh(change_set)
        if not change_set.is_proposed:
            return False
        if seen is not None and change_set.amended > seen:
            raise AmendedError("Sentences have changed since you saw the preview. Look again.")
        if planner.apply_instead(progress):
            return True
        with locked(change_set.corpus) as latest:
            if not current_job_key():
                refuse_if_held(latest)
            if not latest.held and _begin(change_set, latest):
                _write_some(change_set, latest)  # so a short one is whole or absent at any time
                break
    finish(change_set, progress)
    applied.send_robust(ChangeSet, change_set=change_set)  # it is applied, whatever fails now
    return True


def finish(change_set: ChangeSet, progress: Progress = SILENT) -> None:
    progress.start("Storing", change_set.unwritten().count())
    while change_set.state == State.APPLYING:
        with locked(change_set.corpus) as latest:
            written = _write_some(change_set, latest)
        with suppress(CancelledError):  # too late for that
            progress.advance(written)
    change_set.corpus.refresh_from_db()


def refuse_if_held(corpus: Corpus) -> None:
    if corpus.held:
        raise BusyError(f"A change to many sentences of {corpus} is being stored.")


def wait_until_whole(corpus: Corpus, progress: Progress = SILENT) -> None:
    corpus.refresh_from_db()
    if corpus.held:
        progress.start("Waiting for a change to many sentences")
    while corpus.held:
        fail_dead_jobs()
        clean_up()  # there may be no worker to finish it
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        corpus.refresh_from_db()


@contextmanager
def whole(corpus: Corpus, progress: Progress = SILENT) -> Iterator[None]:
    """A snapshot in which no change set is partly written."""
    while True:
        with snapshot():
            corpus.refresh_from_db()
            if not corpus.held:
                yield
                return
        wait_until_whole(corpus, progress)


def _begin(change_set: ChangeSet, latest: Corpus) -> bool:
    current = ChangeSet.objects.filter(
        pk=change_set.pk, state=State.PROPOSED, revision=latest.revision, amended=change_set.amended
    )
    if not current.update(state=State.APPLYING, writer=current_job_key(), created=timezone.now()):
        return False
    confirm_job(irrevocably=True)
    Corpus.objects.filter(pk=latest.pk).update(held=True)
    return True


def _write_some(change_set: ChangeSet, latest: Corpus) -> int:
    change_set.refresh_from_db(fields=["state"])
    if change_set.state != State.APPLYING:
        return 0
    unwritten = change_set.unwritten()
    documents = dict(unwritten.values_list("pk", "write_document")[:BATCH_SIZE])
    writes = [decode_write(document or b"") for document in documents.values()]
    keys = write(latest, writes, change_set.author, change_set)
    assert all(keys), "the hold has kept these sentences as they were planned on"
    written = zip(documents, keys, strict=True)
    update_each(Proposal, {pk: {"write_document": None, "sentence_id": key} for pk, key in written})
    if not unwritten.exists():
        planner_of(change_set).complete(latest)
        change_set.state = State.APPLIED
        change_set.save(update_fields=["state"])
        Corpus.objects.filter(pk=latest.pk).update(held=False)
    return len(writes)
