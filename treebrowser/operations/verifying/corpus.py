"""Checking a whole corpus. Call these within `snapshot`, so that people can go on editing."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from django.db import connection
from django.db.models import Count, Q, Sum

from conversion.corrections.excerpts import cut_up, passage_of
from conversion.parallel import BATCH_SIZE, batched, map_batches
from conversion.progress import SILENT, Progress
from treebrowser.corpora.counts import edit_counts
from treebrowser.corpora.models import Corpus
from treebrowser.corpora.passages import excerpt_in, stored_passages
from treebrowser.operations.verifying.conversions import (
    Stored,
    StoredConversion,
    check_conversions,
)
from treebrowser.operations.verifying.replaying import LogError, replay


def faults_of(corpus: Corpus, progress: Progress = SILENT) -> Iterator[str]:
    progress.start(f"Converting {corpus} afresh", corpus.sentence_count())
    for checked in map_batches(partial(check_conversions, corpus.rules), _stored(corpus)):
        yield from (f"sentence {name}: {fault}" for name, fault in checked if fault)
        progress.advance(len(checked))
    yield from _faults_of_log(corpus, progress)
    yield from _faults_of_totals(corpus)
    if not corpus.held:
        yield from _faults_of_boundaries(corpus)


def faults_of_database() -> Iterator[str]:
    """SQLite is a file that others can damage. PostgreSQL has tools of its own."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA integrity_check")
            yield from (finding for (finding,) in cursor.fetchall() if finding != "ok")
            cursor.execute("SELECT DISTINCT [table], parent FROM pragma_foreign_key_check")
            yield from (f"{table} names missing rows of {p}" for table, p in cursor.fetchall())


def _stored(corpus: Corpus) -> Iterator[list[tuple[Stored, StoredConversion]]]:
    documents = "tree_document", "original_document", "record_document", "excerpt_document"
    rows = corpus.sentences()
    values = rows.values_list("pk", "place", "name", "version", "edited", "text", *documents)
    for batch in batched(map(Stored._make, values.iterator(BATCH_SIZE))):
        among = Q(sentence__in=[sentence.key for sentence in batch])
        found: defaultdict[int, StoredConversion] = defaultdict(lambda: StoredConversion([], []))
        attempts = corpus.rule_version.attempts.filter(among, dependencies__isnull=False)
        columns = "sentence", "place", "version", "failed", "elliptical", "dependencies"
        for row in attempts.values_list(*columns):
            found[row[0]].attempts.append(row[1:])
        failures = corpus.rule_version.failures.filter(among).order_by("pk")
        for row in failures.values_list("sentence", "place", "code", "node"):
            found[row[0]].failures.append(row[1:])
        yield [(sentence, found[sentence.key]) for sentence in batch]


def _faults_of_log(corpus: Corpus, progress: Progress) -> Iterator[str]:
    changed = Q(version__gt=0) | Q(edited=True) | Q(pk__in=corpus.actions.values("sentence"))
    sentences = corpus.all_sentences.filter(changed).defer("record_document")
    progress.start(f"Replaying the log of {corpus}", sentences.count())
    replayed, is_whole = Counter[str](), True
    for sentence in sentences.prefetch_related("actions__edits").iterator(BATCH_SIZE):
        try:
            replayed.update(entry.row for entry in replay(sentence))
        except LogError as error:
            is_whole = False
            yield f"sentence {sentence}: {error}"
        progress.advance()
    if is_whole and Counter(edit_counts(corpus.edits.all())) != replayed:
        yield "the statistics differ from the log"


def _faults_of_boundaries(corpus: Corpus) -> Iterator[str]:
    for passage in stored_passages(corpus):
        excerpts = [excerpt_in(sentence) for sentence in passage]
        spans = [(e.start, e.end, e.id) for e in excerpts]
        if excerpts[0].new_id or spans != [
            (e.start, e.end, e.id) for e in cut_up(*passage_of(excerpts))
        ]:
            yield f"sentence {passage[0]}: its parts do not have each imported word once"


def _faults_of_totals(corpus: Corpus) -> Iterator[str]:
    held = dict(corpus.sentences().order_by().values_list("file").annotate(Count("pk")))
    if held != dict(
        corpus.all_files.filter(sentence_count__gt=0).values_list("pk", "sentence_count")
    ):
        yield "its files do not hold as many sentences as were imported"
    order = corpus.sentences().values_list("file", "place").iterator()
    if not corpus.held and any(a[0] > b[0] or a[1] == b[1] for a, b in pairwise(order)):
        yield "its sentences are not in the order of its files"
    charted = corpus.revisions.aggregate(sum=Sum("failing_change", default=0))["sum"]
    if charted != corpus.failing_count():
        yield "the chart of failures does not end at the number of failing sentences"
