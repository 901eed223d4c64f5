"""A report as plain text."""

from collections.abc import Iterator

from conversion.fields.parsers.settings import BEST
from conversion.fields.scoring import Counts, Ranking, Report, Scores
from conversion.fields.spans import bracketed
from conversion.plurals import counted

_HEADING = f"{'field':10}{'gold':>8}{'system':>8}{'correct':>8}{'P':>8}{'R':>8}{'F1':>8}"


def summary(report: Report, worst: bool) -> Iterator[str]:
    yield counted(report.sentences, "sentence")
    yield from _table("Without punctuation", report.without_punctuation)
    yield from _table("With punctuation", report.with_punctuation)
    if report.ranking:
        yield from _ranking(report.ranking)
    for mistake in report.worst if worst else []:
        yield f"\n{mistake.sentence}: F1 {mistake.f1:.2f}"
        yield f"  gold    {bracketed(mistake.forms, mistake.gold)}"
        yield f"  system  {bracketed(mistake.forms, mistake.predicted)}"


def _table(title: str, scores: Scores) -> Iterator[str]:
    yield f"\n{title}\n{_HEADING}"
    yield from (_row(label, counts) for label, counts in scores.fields.items())
    yield _row("overall", scores.overall)
    yield f"exact match {scores.exact_match:.2f}"


def _ranking(ranking: Ranking) -> Iterator[str]:
    yield f"\nThe {BEST} best analyses, without punctuation\n{_HEADING.replace('field ', 'choice')}"
    yield _row("first", ranking.first)
    yield _row("reranked", ranking.reranked)
    yield _row("oracle", ranking.oracle)
    yield (
        f"Reranking changed {counted(ranking.changed, 'sentence')}: "
        f"{ranking.improved:,} for the better, {ranking.worsened:,} for the worse."
    )
    yield (
        f"The oracle's choice has mean rank {ranking.oracle_rank:.2f} "
        f"and exact match {ranking.oracle_exact_match:.2f}."
    )


def _row(name: str, counts: Counts) -> str:
    numbers = f"{counts.gold:8}{counts.predicted:8}{counts.correct:8}"
    return f"{name:10}{numbers}{counts.precision:8.2f}{counts.recall:8.2f}{counts.f1:8.2f}"
