"""Queueing and running jobs. An app's handlers live in its `jobs` module."""

import logging
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Model
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules

from conversion.errors import InputError
from conversion.progress import Progress
from treebrowser.jobs.faults import explain
from treebrowser.jobs.liveness import fail_dead_jobs, this_process
from treebrowser.jobs.models import Job, current_job
from treebrowser.jobs.progress import CancelledError, JobProgress
from treebrowser.jobs.publishing import clean_up

Handler = Callable[[Job, Progress], dict[str, Any]]

_HANDLERS: dict[str, Handler] = {}
_BACKGROUND: set[str] = set()
_MOST_IN_THE_BACKGROUND = 3
_MOST_OTHERS = 6

logger = logging.getLogger(__name__)


def handler(kind: str, *, background: bool = False) -> Callable[[Handler], Handler]:
    """A handler returns the job's result, whose "url" is where the user goes next.

    Work that may take many minutes runs in the `background`: at a low priority, and in places
    of its own, so that it keeps no upload from starting.
    """

    def register(function: Handler) -> Handler:
        _HANDLERS[kind] = function
        _BACKGROUND.update([kind] if background else [])
        return function

    return register


def is_background(job: Job) -> bool:
    _find_handlers()
    return job.kind in _BACKGROUND


def enqueue(
    kind: str, title: str, author: User | None, corpus: Model | None = None, **arguments: Any
) -> Job:
    """For a job with files, see `uploads.queue_with_uploads`."""
    key = corpus.pk if corpus else None
    job = Job(kind=kind, title=title, author=author, corpus_id=key, arguments=arguments)
    job.folder.mkdir(parents=True)
    job.save()
    return job


def cancel(job: Job) -> None:
    """A running job stops at its next report of progress, or else is killed by its worker."""
    this = Job.objects.filter(pk=job.pk, irrevocable=False, cancel_requested=None)
    this.filter(state=Job.State.QUEUED).update(state=Job.State.CANCELLED)
    this.running().update(cancel_requested=timezone.now())


def claim_next(beside: list[Job] | None = None) -> Job | None:
    """The oldest job for which there is room `beside` those that are running here."""
    lanes = [is_background(job) for job in beside or []]
    for job in Job.objects.filter(state=Job.State.QUEUED):
        if job.author_id and not job.folder.exists():
            continue  # its files are with a server that has another data folder
        lane = is_background(job)
        if lanes.count(lane) < (_MOST_IN_THE_BACKGROUND if lane else _MOST_OTHERS):
            job.state, job.process = Job.State.RUNNING, this_process()
            waiting = Job.objects.filter(pk=job.pk, state=Job.State.QUEUED)
            if waiting.update(state=job.state, process=job.process, heartbeat=timezone.now()):
                return job
    return None


def run(progress: JobProgress) -> None:
    """Runs a claimed job. Whatever happens is recorded in it."""
    _find_handlers()
    job = progress.job
    try:
        with _recorded(job):
            job.result = _HANDLERS[job.kind](job, progress)
    except (InputError, CancelledError):
        pass
    except Exception as error:
        logger.error("The job “%s” failed: %s", job.title, job.error, exc_info=not explain(error))


@contextmanager
def in_foreground(title: str, echo: Progress) -> Iterator[Progress]:
    """Makes a command's work a job, so that no clean-up takes its drafts for abandoned."""
    fail_dead_jobs()
    job = Job.objects.create(
        kind="command", title=title, state=Job.State.RUNNING, process=this_process()
    )
    with _recorded(job), JobProgress(job, echo).reported() as progress:
        clean_up()  # there may be no worker to do it
        yield progress


@cache
def _find_handlers() -> None:
    autodiscover_modules("jobs")


@contextmanager
def _recorded(job: Job) -> Iterator[None]:
    outer = current_job.set(job)
    try:
        yield
        job.state = Job.State.DONE
    except (Exception, KeyboardInterrupt) as error:
        traceback.clear_frames(error.__traceback__)  # a half-read query would block SQLite's save
        if isinstance(error, CancelledError | KeyboardInterrupt):
            job.state = Job.State.CANCELLED
        else:
            cause = str(error) if isinstance(error, InputError | OSError) else repr(error)
            job.state, job.error = Job.State.FAILED, explain(error) or cause
        raise
    finally:
        current_job.reset(outer)
        job.save(update_fields=["state", "error", "notes", "result"])
