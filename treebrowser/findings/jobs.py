"""The audit, and catching up with many changes, as jobs."""

from typing import Any

from django.urls import reverse

from conversion.learning.installation import fetch_encoder, local_encoder
from conversion.progress import Progress
from treebrowser.corpora.access import corpora_of
from treebrowser.corpora.jobs import corpus_of
from treebrowser.corpora.models import Corpus
from treebrowser.findings.auditing import run_audit
from treebrowser.findings.catching_up import GROUPING, RECHECKING
from treebrowser.findings.following import follow_edits
from treebrowser.findings.grouping import group_all
from treebrowser.findings.learning import current_audit, up_to_date_audit
from treebrowser.findings.rechecking import apply_standing_checks
from treebrowser.findings.standing import APPLYING
from treebrowser.jobs.models import Job
from treebrowser.jobs.publishing import discard
from treebrowser.jobs.queue import handler


@handler("audit", background=True)
def audit_corpus(job: Job, progress: Progress) -> dict[str, Any]:
    """Takes the keys of `references`, `thorough` and `retrain`.

    A job that nobody asked for keeps the last audit's choices, and downloads nothing.
    """
    corpus, chooser, keys = corpus_of(job), job.author, job.arguments.get("references", [])
    if chooser is None and (last := current_audit(corpus)):
        chooser, keys = last.chosen_by, list(last.references.values_list("pk", flat=True))
    readable = corpora_of(chooser) if chooser and chooser.is_active else Corpus.objects.none()
    references = list(readable.filter(pk__in=keys).exclude(pk=corpus.pk))
    thorough = job.arguments.get("thorough")
    if thorough and (fetch_encoder(progress) if job.author else local_encoder()):
        progress.start("Loading the encoder")
        from treebrowser.findings.parsing import update_parser  # JAX takes seconds to import

        update_parser(corpus, references, progress, retrain=job.arguments.get("retrain", False))
    back_to_quick = job.author is not None and not thorough
    run_audit(corpus_of(job), references, chooser, progress, quick=back_to_quick)
    if back_to_quick:  # only now, since the job might have been cancelled
        discard(corpus.parsers.all())
    return {"url": reverse("findings:findings", args=[corpus.pk])}


@handler(GROUPING, background=True)
def group_failures(job: Job, progress: Progress) -> dict[str, Any]:
    group_all(corpus := corpus_of(job), progress)
    return {"url": reverse("findings:groups", args=[corpus.pk])}


@handler(RECHECKING, background=True)
def recheck_findings(job: Job, progress: Progress) -> dict[str, Any]:
    if audit := current_audit(corpus := corpus_of(job)):
        follow_edits(corpus, audit, progress)
    return {"url": reverse("findings:findings", args=[corpus.pk])}


@handler(APPLYING)
def apply_checks(job: Job, progress: Progress) -> dict[str, Any]:
    """Findings belong to an audit. With none yet, the first starts, and applies the checks."""
    if audit := up_to_date_audit(corpus := corpus_of(job)):
        apply_standing_checks(corpus, audit, progress)
    return {"url": reverse("findings:checks", args=[corpus.pk])}
