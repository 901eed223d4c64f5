"""The jobs of this app, and how pages start them."""

from typing import Any

import msgspec
from django.contrib.auth.models import User
from django.urls import reverse

from conversion.progress import Progress
from conversion.schemes.rulefiles import decode_rules
from conversion.schemes.rules import RuleSet
from conversion.schemes.scheme import Scheme
from treebrowser.corpora.jobs import corpus_of, job_for_page
from treebrowser.corpora.models import Corpus, RuleVersion
from treebrowser.jobs.models import Job
from treebrowser.jobs.queue import enqueue, handler
from treebrowser.rules.planners import plan_rules
from treebrowser.rules.usage import RuleUsage, ValueUsage

COUNT, COUNT_VALUES, PLAN = "count-rules", "count-values", "plan-rules"
_TITLES = {
    COUNT: "Counting how often each rule fires",
    COUNT_VALUES: "Counting how often each value is used",
}


@handler(COUNT)
def count_rules(job: Job, progress: Progress) -> dict[str, Any]:
    RuleUsage(corpus_of(job)).current(progress)
    return {"url": reverse("rules:rules", args=[job.corpus_id])}


@handler(COUNT_VALUES)
def count_values(job: Job, progress: Progress) -> dict[str, Any]:
    ValueUsage(corpus_of(job)).current(progress)
    return {"url": reverse("rules:scheme", args=[job.corpus_id])}


@handler(PLAN)
def plan(job: Job, progress: Progress) -> dict[str, Any]:
    rules, note = decode_rules(job.arguments["rules"]), job.arguments["note"]
    based_on = msgspec.convert(job.arguments["based_on"], Scheme)
    change_set = plan_rules(corpus_of(job), rules, based_on, job.author, note, progress)
    return {"url": change_set.get_absolute_url()}


def start_preview(corpus: Corpus, proposed: RuleSet, author: User, note: str) -> Job:
    """The proposed scheme counts as a change to the one that `corpus` was read with."""
    return enqueue(
        PLAN,
        "Trying the new rules",
        author,
        corpus,
        rules=RuleVersion.document_of(proposed),
        based_on=msgspec.to_builtins(corpus.rules.scheme),
        note=note,
    )


def counting_job(corpus: Corpus, kind: str, author: User) -> Job:
    return job_for_page(kind, _TITLES[kind], author, corpus)
