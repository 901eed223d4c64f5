"""The jobs of this app."""

import shutil
from typing import Any

import msgspec
from django.db import transaction

from conversion.errors import InputError
from conversion.evaluation.baseline.experiment import Outcome, Settings, run_baseline, usable
from conversion.evaluation.baseline.lexicon import read_lexicon
from conversion.evaluation.scoring.alignment import match
from conversion.evaluation.scoring.parses import IN_UD, output_columns, read_output, target_of
from conversion.evaluation.scoring.styles import in_one_style
from conversion.formats.conll.table import TokenTable
from conversion.formats.inputs import open_sources
from conversion.progress import Notes, Progress
from conversion.ud import require_ud
from treebrowser.corpora.access import corpora_of
from treebrowser.corpora.jobs import corpus_of
from treebrowser.corpora.models import Corpus, Role
from treebrowser.corpora.profile import ProfileOf
from treebrowser.jobs.models import Job
from treebrowser.jobs.queue import handler
from treebrowser.jobs.uploads import uploaded_sources
from treebrowser.studies.models import Baseline
from treebrowser.studies.stored.agreement import AgreementOf
from treebrowser.studies.stored.outputs import ScoresOf, gold_parses, store_output
from treebrowser.studies.stored.spelling import PreviewOf

_ANALYSES = {kind.name: kind for kind in (ProfileOf, PreviewOf, ScoresOf, AgreementOf)}
_HELD_OUT_PARTS = 10


@handler("analyse")
def analyse(job: Job, progress: Progress) -> dict[str, Any]:
    for kind, corpus_id, subject in job.arguments["analyses"]:
        _ANALYSES[kind](_corpus(corpus_id), subject).current(progress)
    return {"url": job.arguments["url"]}


@handler("score")
def score_upload(job: Job, progress: Progress) -> dict[str, Any]:
    corpus, name = corpus_of(job), job.arguments["name"]
    files = open_sources(uploaded_sources(job), job.arguments["encoding"] or None, progress)
    notes = Notes()  # for the output's own page, where they stay true and in view
    columns = output_columns(files, job.arguments.get("columns") or None, notes)
    if (target := target_of(files)) == "ud":
        require_ud(corpus.rules)
        notes.note(IN_UD)
    gold = list(gold_parses(corpus, progress, target))
    predicted = read_output(files, corpus.rules, columns, target)
    pairs = match(gold, predicted, notes, normalized=job.arguments["normalized"])
    if not any(found.has("XPOS", "HEAD") for _, found in pairs):
        raise InputError("the columns that are scored have neither tags nor heads", name)
    parses = ((wanted.key, found) for wanted, found in in_one_style(iter(pairs), notes))
    output = store_output(corpus, name, job.author, parses, notes.notes, target)
    shutil.rmtree(job.folder)
    return {"url": output.get_absolute_url()}


@handler("baseline", background=True)
def train_baseline(job: Job, progress: Progress) -> dict[str, Any]:
    def read(source: Corpus) -> list[TokenTable]:
        return usable(gold_parses(source, progress), source.name, progress)

    corpus, tests = corpus_of(job), {}
    training = read(corpus)
    if job.arguments["hold_out"]:
        cut = len(training) - max(len(training) // _HELD_OUT_PARTS, 1)
        training, tests[str(corpus.pk)] = training[:cut], training[cut:]
    tests |= {str(key): read(_corpus(key)) for key in job.arguments["tests"]}
    uploads = job.arguments["uploads"]
    lexicon = None
    if uploads:
        lexicon = read_lexicon(uploaded_sources(job), training, tests.values(), None, progress)
    settings = Settings(**job.arguments["settings"])
    outcomes = run_baseline(training, tests, lexicon, settings, progress)
    with transaction.atomic():
        _store_outputs(job, corpus, outcomes)
        baseline = Baseline.objects.create(
            corpus=corpus,
            author=job.author,
            training_sentences=len(training),
            lexicon=", ".join(uploads),
            settings=job.arguments["settings"],
            results=msgspec.to_builtins([outcome.result for outcome in outcomes]),
        )
    shutil.rmtree(job.folder)
    return {"url": baseline.get_absolute_url()}


def _store_outputs(job: Job, trained_on: Corpus, outcomes: list[Outcome]) -> None:
    """In each test corpus to which the job's author could have uploaded them."""
    open_to_author = corpora_of(job.author, Role.ANNOTATOR).in_bulk() if job.author else {}
    for result, parses in outcomes:
        if result.normalization is None and (corpus := open_to_author.get(int(result.test))):
            name = f"UDPipe trained on {trained_on}" + " + lexicon" * result.lexicon
            store_output(corpus, name, job.author, ((parse.key, parse) for parse in parses))


def _corpus(key: int) -> Corpus:
    if corpus := Corpus.objects.filter(pk=key).first():
        return corpus
    raise InputError("a corpus has been deleted")
