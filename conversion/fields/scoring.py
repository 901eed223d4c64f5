"""PARSEVAL for fields: one is correct if its label, first token and last token all are."""

from collections import Counter
from collections.abc import Iterable, Sequence
from heapq import nsmallest

from msgspec import Struct
from msgspec.structs import replace

from conversion.fields.parsers.reranking import rerank
from conversion.fields.punctuation import word_positions
from conversion.fields.spans import FIELD_NAMES, Analysis, FieldPath, spans_of, written_paths
from conversion.formats.conll.table import TokenTable

WORST = 50

_Spans = Counter[tuple[str, int, int]]  # each field's label, first token and last token


class Counts(Struct, frozen=True):
    gold: int
    predicted: int
    correct: int
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, gold: int, predicted: int, correct: int) -> "Counts":
        precision, recall = 100 * correct / max(predicted, 1), 100 * correct / max(gold, 1)
        f1 = 200 * correct / max(gold + predicted, 1)
        return cls(gold, predicted, correct, precision, recall, f1)


class Scores(Struct, frozen=True):
    overall: Counts
    fields: dict[str, Counts]
    exact_match: float


class Mistake(Struct, frozen=True):
    sentence: str
    f1: float
    forms: list[str]
    tags: list[str]
    gold: list[FieldPath]
    predicted: list[FieldPath]


class Ranking(Struct, frozen=True):
    """What the lists of best analyses hold. All scores leave out punctuation."""

    first: Counts
    reranked: Counts
    oracle: Counts
    oracle_exact_match: float
    oracle_rank: float  # the mean, from 1
    changed: int  # sentences in which reranking chose another analysis
    improved: int
    worsened: int


class Report(Struct, frozen=True):
    sentences: int
    without_punctuation: Scores
    with_punctuation: Scores
    worst: list[Mistake]
    ranking: Ranking | None = None


class _Comparison:
    """The labels of one sentence's gold, predicted and correct fields."""

    def __init__(self, wanted: _Spans, found: _Spans) -> None:
        self.labels = [[f[0] for f in side.elements()] for side in (wanted, found, wanted & found)]
        gold_count, predicted, correct = map(len, self.labels)
        self.errors = gold_count + predicted - 2 * correct
        self.f1 = Counts.of(gold_count, predicted, correct).f1 if self.errors else 100.0


def _compare(
    gold: TokenTable, analyses: Iterable[Analysis], *, punctuation: bool = False
) -> list[_Comparison]:
    tokens = range(len(gold.forms)) if punctuation else word_positions(gold.tags)
    wanted, *found = (
        Counter(field[:3] for field in spans_of([paths[token] for token in tokens]))
        for paths in (written_paths(gold), *analyses)
    )
    return [_Comparison(wanted, spans) for spans in found]


def score(gold: Sequence[TokenTable], predicted: Sequence[Analysis]) -> Report:
    pairs = list(zip(gold, predicted, strict=True))
    compared, with_punctuation = (
        [_compare(sentence, [paths], punctuation=counted)[0] for sentence, paths in pairs]
        for counted in (False, True)
    )
    wrong = [number for number, comparison in enumerate(compared) if comparison.errors]
    worst = []
    for number in nsmallest(WORST, wrong, key=lambda n: (compared[n].f1, -compared[n].errors)):
        sentence, paths = pairs[number]
        forms, tags, f1 = list(sentence.forms), list(sentence.tags), compared[number].f1
        wanted = list(written_paths(sentence))
        worst.append(Mistake(sentence.id, f1, forms, tags, wanted, list(paths)))
    return Report(len(gold), _scores(compared), _scores(with_punctuation), worst)


def score_best(gold: Sequence[TokenTable], best: Iterable[Iterable[Analysis]]) -> Report:
    """Scores the analyses that reranking chooses, and says how other choices would have done."""
    chosen, first, reranked, oracle, ranks = [], [], [], [], []
    for sentence, analyses in zip(gold, map(list, best), strict=True):
        compared = _compare(sentence, analyses)
        chosen.append(rerank(sentence, analyses))
        first.append(compared[0])
        reranked.append(compared[analyses.index(chosen[-1])])
        oracle.append(max(compared, key=lambda comparison: comparison.f1))
        ranks.append(compared.index(oracle[-1]) + 1)
    gains = [b.f1 - a.f1 for a, b in zip(first, reranked, strict=True) if a is not b]
    ranking = Ranking(
        first=_scores(first).overall,
        reranked=_scores(reranked).overall,
        oracle=_scores(oracle).overall,
        oracle_exact_match=_scores(oracle).exact_match,
        oracle_rank=sum(ranks) / max(len(ranks), 1),
        changed=len(gains),
        improved=sum(gain > 0 for gain in gains),
        worsened=sum(gain < 0 for gain in gains),
    )
    return replace(score(gold, chosen), ranking=ranking)


def _scores(compared: Sequence[_Comparison]) -> Scores:
    totals = [Counter(label for c in compared for label in c.labels[side]) for side in range(3)]
    seen = totals[0].keys() | totals[1].keys()
    labels = [label for label in (*FIELD_NAMES, *sorted(seen - set(FIELD_NAMES))) if label in seen]
    return Scores(
        Counts.of(*(total.total() for total in totals)),
        {label: Counts.of(*(total[label] for total in totals)) for label in labels},
        100 * sum(not comparison.errors for comparison in compared) / max(len(compared), 1),
    )
