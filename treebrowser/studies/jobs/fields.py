"""Deriving, training, parsing and scoring in the background. NumPy loads only when they run."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import msgspec
from django.db import transaction
from django.urls import reverse

from conversion.errors import InputError
from conversion.fields import files, scoring
from conversion.fields.derivation.tables import derived_table
from conversion.fields.parsers.settings import Settings
from conversion.formats.conll.table import TokenTable
from conversion.progress import Progress
from treebrowser.corpora import blobs
from treebrowser.corpora.documents import decode_tree
from treebrowser.corpora.jobs import corpus_of
from treebrowser.corpora.reading import stored_trees
from treebrowser.jobs.models import Job
from treebrowser.jobs.queue import handler
from treebrowser.jobs.uploads import uploaded_sources
from treebrowser.studies.models import FieldParser, FieldScore

if TYPE_CHECKING:
    from conversion.fields.parsers.parser import Parser

OUTPUT = "fields.conllup"
HOLD_OUT_EVERY = 10


@handler("fields-derive")
def derive(job: Job, progress: Progress) -> dict[str, Any]:
    job.folder.mkdir(parents=True, exist_ok=True)
    with (job.folder / OUTPUT).open("wb") as out:
        return _output(job, files.write_tables(_corpus_sentences(job, progress), out))


@handler("fields-train", background=True)
def train(job: Job, progress: Progress) -> dict[str, Any]:
    from conversion.fields.parsers import modelfile, parser

    arguments = job.arguments
    sentences = list(_corpus_sentences(job, progress)) if arguments["use_corpus"] else []
    if sources := uploaded_sources(job):
        sentences += files.read_fields(sources, arguments["encoding"] or None, progress)
    tenth = slice(HOLD_OUT_EVERY - 1, None, HOLD_OUT_EVERY) if arguments["hold_out"] else slice(0)
    held_out = sentences[tenth]
    del sentences[tenth]
    settings = msgspec.convert(arguments["settings"], Settings)
    document = modelfile.dump(parser.train(sentences, settings, progress))
    stored = FieldParser(
        corpus=corpus_of(job),
        author=job.author,
        title=arguments["name"],
        method=str(settings),
        sentences=len(sentences),
        content=blobs.store(corpus_of(job), document),
    )
    if not held_out:
        stored.save()
        return {"url": stored.get_absolute_url()}
    report = _load(stored).score(held_out, progress)
    with transaction.atomic():
        stored.save()
        score = _store(job, f"{stored} on the sentences held out", report)
    return {"url": f"{score['url']}?parser={stored.pk}"}


@handler("fields-parse")
def parse(job: Job, progress: Progress) -> dict[str, Any]:
    parser, arguments = _load(_chosen_parser(job)), job.arguments
    sources = uploaded_sources(job)
    tables = files.read_tables(sources, arguments["encoding"] or None, progress, "Parsing")
    parsed = parser.fill_in(tables, progress, own_tags=arguments["own_tags"])
    with (job.folder / OUTPUT).open("wb") as out:
        return _output(job, files.write_tables(parsed, out))


@handler("fields-test")
def test(job: Job, progress: Progress) -> dict[str, Any]:
    stored, own_tags = _chosen_parser(job), job.arguments["own_tags"]
    gold = files.read_fields(uploaded_sources(job), job.arguments["encoding"] or None, progress)
    report = _load(stored).score(gold, progress, own_tags=own_tags)
    names = ", ".join(job.arguments["uploads"])
    return _store(job, f"{stored} on {names}{', with its own tags' * own_tags}", report)


@handler("fields-compare")
def compare(job: Job, progress: Progress) -> dict[str, Any]:
    """The first upload is gold, and the second the system's output."""
    encoding, sources = job.arguments["encoding"] or None, uploaded_sources(job)
    gold_name, system_name = job.arguments["uploads"]
    gold_sources = [source for source in sources if source.path.name == "0"]
    gold = files.read_fields(gold_sources, encoding, progress)
    system = files.read_fields(sources[len(gold_sources) :], encoding, progress)
    report = scoring.score(gold, files.predictions(gold, system))
    return _store(job, f"{system_name} against {gold_name}", report)


def _corpus_sentences(job: Job, progress: Progress) -> Iterator[TokenTable]:
    corpus = corpus_of(job)
    scheme = corpus.rules.scheme
    progress.start("Deriving fields", corpus.gold_count())
    for rows in stored_trees(corpus.gold_sentences()):
        trees = (scheme.with_stts_punctuation(decode_tree(row.document)) for row in rows)
        yield from (derived_table(tree) for tree in trees if tree.tokens)
        progress.advance(len(rows))


def _chosen_parser(job: Job) -> FieldParser:
    found = FieldParser.objects.filter(corpus=corpus_of(job), pk=job.arguments["parser"]).first()
    if found is None:
        raise InputError("the parser has been deleted")
    return found


def _load(stored: FieldParser) -> "Parser":
    from conversion.fields.parsers import modelfile

    return modelfile.load(blobs.read(stored.content), stored.title)


def _output(job: Job, sentences: int) -> dict[str, Any]:
    return {
        "url": reverse("studies:fields:output", args=[job.corpus_id, job.pk]),
        "sentences": sentences,
    }


def _store(job: Job, title: str, report: scoring.Report) -> dict[str, Any]:
    score = FieldScore.objects.create(
        corpus=corpus_of(job),
        author=job.author,
        title=title,
        sentences=report.sentences,
        f1=report.without_punctuation.overall.f1,
        content=blobs.store(corpus_of(job), msgspec.msgpack.encode(report)),
    )
    return {"url": score.get_absolute_url()}
