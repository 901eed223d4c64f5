"""The jobs of this app."""

import shutil
from itertools import islice
from typing import Any

from django.urls import reverse

from conversion.converter.fitting import try_rule_sets
from conversion.corrections.files import read_corrections
from conversion.formats.reading import TreeFile, all_records, open_tree_files, read_record
from conversion.progress import Progress
from conversion.schemes.rulefiles import load_rules
from conversion.ud.target import with_target
from treebrowser.corpora.jobs import corpus_of
from treebrowser.exchange.correcting import plan_corrections
from treebrowser.exchange.importing import add_files, import_corpus
from treebrowser.exchange.proposing.jobs import inspect_text
from treebrowser.exchange.releases.making import make_release
from treebrowser.exchange.ud_failures import UDFailuresOf
from treebrowser.exchange.update.planning import NewVersion
from treebrowser.jobs.models import Job
from treebrowser.jobs.queue import handler
from treebrowser.jobs.uploads import earlier_upload, uploaded_sources

FIND_UD_FAILURES = "ud-failures"
_SENTENCES_TRIED = 2_500


@handler("inspect")
def inspect_upload(job: Job, progress: Progress) -> dict[str, Any]:
    if text := inspect_text(job, None, progress):
        return text
    records = all_records(_uploaded_files(job, progress), progress, "Reading")
    sample = list(map(read_record, islice(records, _SENTENCES_TRIED)))
    total = len(sample) + sum(1 for _ in records)
    progress.start("Trying the rule sets")
    return {
        "url": reverse("upload:choose_rules", args=[job.pk]),
        "sentences": total,
        "tried": len(sample),
        "fits": [fit._asdict() for fit in try_rule_sets(sample)],
    }


@handler("import")
def import_upload(job: Job, progress: Progress) -> dict[str, Any]:
    inspected = earlier_upload(job)
    files, rules = _uploaded_files(inspected, progress), load_rules(job.arguments["rules"])
    rules = with_target(rules, job.arguments.get("target") or rules.target)
    corpus = import_corpus(job.arguments["name"], rules, files, job.author, progress)
    shutil.rmtree(inspected.folder)
    return {"url": corpus.get_absolute_url()}


@handler("add-files")
def add_upload(job: Job, progress: Progress) -> dict[str, Any]:
    corpus = corpus_of(job)
    if text := inspect_text(job, corpus, progress):
        return text
    add_files(corpus, _uploaded_files(job, progress), job.author, progress)
    shutil.rmtree(job.folder)
    return {"url": corpus.get_absolute_url()}


@handler("plan-corrections")
def plan_uploaded_corrections(job: Job, progress: Progress) -> dict[str, Any]:
    corrections = read_corrections(uploaded_sources(job), job.arguments["encoding"] or None)
    change_set, _ = plan_corrections(corpus_of(job), corrections, job.author, progress)
    shutil.rmtree(job.folder)
    return {"url": change_set.get_absolute_url()}


@handler("plan-update")
def plan_uploaded_update(job: Job, progress: Progress) -> dict[str, Any]:
    update = NewVersion(corpus_of(job), _uploaded_files(job, progress), progress)
    change_set = update.propose(job.author)
    shutil.rmtree(job.folder)
    return {"url": change_set.get_absolute_url()}


@handler(FIND_UD_FAILURES)
def find_ud_failures(job: Job, progress: Progress) -> dict[str, Any]:
    UDFailuresOf(corpus_of(job)).current(progress)
    return {"url": reverse("exchange:export", args=[job.corpus_id], query={"to": "ud"})}


@handler("release", background=True)
def release(job: Job, progress: Progress) -> dict[str, Any]:
    made = make_release(corpus_of(job), author=job.author, progress=progress, **job.arguments)
    return {"url": made.get_absolute_url()}


def _uploaded_files(job: Job, progress: Progress) -> list[TreeFile]:
    return open_tree_files(uploaded_sources(job), job.arguments["encoding"] or None, progress)
