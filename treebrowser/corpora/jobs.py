"""The jobs of this app."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from conversion.errors import InputError
from conversion.progress import Progress
from treebrowser.corpora.change_sets.applying import AmendedError, apply
from treebrowser.corpora.change_sets.planner import OutdatedError, planner_of
from treebrowser.corpora.models import ChangeSet, Corpus
from treebrowser.jobs.models import Job
from treebrowser.jobs.publishing import clean_up, confirm_job, discard
from treebrowser.jobs.queue import cancel, enqueue, handler

APPLY, PLAN_UNDO, DELETE = "apply", "plan-undo", "delete"
_PAUSE_AFTER_A_FAILURE = timedelta(minutes=1)


def corpus_of(job: Job) -> Corpus:
    if corpus := Corpus.objects.filter(pk=job.corpus_id or 0).first():
        return corpus
    raise InputError("the corpus has been deleted")


def job_for_page(kind: str, title: str, user: User, corpus: Corpus) -> Job:
    """For jobs/beside.html. The page reloads when it ends, so one that just failed is kept."""
    active = Q(state__in=[Job.State.QUEUED, Job.State.RUNNING])
    lately = Q(heartbeat__gt=timezone.now() - _PAUSE_AFTER_A_FAILURE)
    own = corpus.jobs.filter(kind=kind, author=user)
    job = own.filter(active | (lately & ~Q(state=Job.State.DONE))).last()
    return job or enqueue(kind, title, user, corpus)


@handler(APPLY)
def apply_change_set(job: Job, progress: Progress) -> dict[str, Any]:
    change_set = _change_set_of(job)
    try:
        apply(change_set, progress, seen=job.arguments["seen"])
    except (AmendedError, OutdatedError) as error:
        progress.note(f"Nothing has changed. {error}")
    return {"url": change_set.get_absolute_url()}


@handler(PLAN_UNDO)
def plan_undo(job: Job, progress: Progress) -> dict[str, Any]:
    return {"url": planner_of(_change_set_of(job)).undo(job.author, progress).get_absolute_url()}


@handler(DELETE)
def delete_corpus(job: Job, progress: Progress) -> dict[str, Any]:
    confirm_job(irrevocably=True)  # half a deletion is no use
    discard(Corpus.objects.filter(pk=job.corpus_id or 0))
    for other in Job.objects.active().filter(corpus_id=job.corpus_id):
        cancel(other)
    progress.start("Deleting")
    clean_up()
    return {"url": reverse("home")}


def _change_set_of(job: Job) -> ChangeSet:
    if change_set := corpus_of(job).change_sets.filter(pk=job.arguments["key"]).first():
        return change_set
    raise InputError("the preview has expired; please make it again")
