"""Keeping each failure's best repair stored, which is what puts it in a group."""

from collections.abc import Iterator, Sequence

from django.db.models import Exists, OuterRef, QuerySet

from conversion.converter import Failure
from conversion.diagnosis.repairs import cause
from conversion.diagnosis.wording import Repair
from conversion.parallel import batched
from conversion.progress import Progress
from treebrowser.corpora.models import Corpus, StoredSentence
from treebrowser.findings.models import BestRepair, encode_repairs
from treebrowser.findings.suggesting import suggest_for

_SENTENCES_AT_ONCE = 50
_MOST_FAILURES = 25  # of one sentence


def ungrouped(corpus: Corpus) -> QuerySet[StoredSentence]:
    """Failing sentences that have changed since they were grouped."""
    grouped = corpus.rule_version.best_repairs.filter(
        sentence=OuterRef("pk"), version=OuterRef("version")
    )
    failing = StoredSentence.objects.filter(pk__in=corpus.failures().values("sentence"))
    return failing.exclude(Exists(grouped))


def group_if_few(corpus: Corpus, most_sentences: int = 6) -> bool:
    """Groups what has changed, unless that is too much. A sentence takes about 40 ms."""
    sentences = list(ungrouped(corpus)[: most_sentences + 1])
    if are_few := len(sentences) <= most_sentences:
        _group(corpus, sentences)
    return are_few


def group_all(corpus: Corpus, progress: Progress) -> None:
    keys = list(ungrouped(corpus).order_by("place").values_list("pk", flat=True))
    progress.start("Finding repairs", len(keys))
    for some in batched(keys, _SENTENCES_AT_ONCE):
        _group(corpus, list(corpus.sentences().filter(pk__in=some)))
        progress.advance(len(some))


def keep_best_repairs(
    corpus: Corpus, sentence: StoredSentence, failures: list[tuple[Failure, list[Repair]]]
) -> None:
    """The sentence page has found them, which spares the page of groups the wait."""
    kept = corpus.rule_version.best_repairs.filter(sentence=sentence, version=sentence.version)
    if corpus.audits.exists() and not kept.exists():
        rows = best_repairs(corpus, sentence.pk, sentence.version, failures)
        BestRepair.objects.bulk_create(rows, ignore_conflicts=True)


def best_repairs(
    corpus: Corpus, key: int, version: int, failures: list[tuple[Failure, list[Repair]]]
) -> Iterator[BestRepair]:
    for number, (failure, repairs) in enumerate(failures):
        yield BestRepair(
            rules=corpus.rule_version,
            sentence_id=key,
            version=version,
            number=number,
            node=failure.node or "",
            cause=cause(failure),
            kind=repairs[0].kind if repairs else "",
            confident=any(repair.confident for repair in repairs[:1]),
            document=encode_repairs(repairs[:1]),
        )


def _group(corpus: Corpus, sentences: Sequence[StoredSentence]) -> None:
    suggested = suggest_for(corpus, sentences, _MOST_FAILURES) if sentences else []
    rows: list[BestRepair] = []
    for sentence, failures in zip(sentences, suggested, strict=True):
        rows += best_repairs(corpus, sentence.pk, sentence.version, failures)
    BestRepair.objects.bulk_create(rows, ignore_conflicts=True)
