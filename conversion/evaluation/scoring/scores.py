"""Tag accuracy, UAS and LAS, and where the errors lie."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, groupby, starmap
from operator import eq, itemgetter
from typing import Any, Literal, NamedTuple

from msgspec import Struct, msgpack

from conversion.evaluation.scoring.styles import Pair
from conversion.evaluation.words import UNTAGGED
from conversion.formats.conll.table import ABSENT, TokenTable
from conversion.progress import SILENT, Progress
from conversion.trees.punctuation import IsPunctuation, is_stts_punctuation

Measure = Literal["pos", "uas", "las"]
MEASURES: dict[Measure, str] = {"pos": "Tag accuracy", "uas": "UAS", "las": "LAS"}
_LENGTH_STEP, _LENGTH_STEPS = 10, 5
# A token's gold and predicted tag, the same two for its label, and whether its head is right.
_Case = tuple[str, str, str, str, bool]


class Tally(NamedTuple):
    """Tokens, and how many of them have the right tag, head, and both head and label."""

    tokens: int = 0
    pos: int = 0
    uas: int = 0
    las: int = 0


class LabelScore(Struct):
    label: str
    gold: int = 0
    predicted: int = 0
    right_head: int = 0  # of the gold ones
    right: int = 0


class Confusion(NamedTuple):
    gold: str
    predicted: str
    tokens: int


class LengthGroup(NamedTuple):
    sentences: int
    tally: Tally


class Scores(Struct):
    overall: Tally
    words: Tally  # without punctuation
    by_length: dict[str, LengthGroup]
    labels: list[LabelScore]  # commonest first, like the confusions
    tag_confusions: list[Confusion]
    label_confusions: list[Confusion]
    measures: list[Measure]  # a tagger's output has no heads, and a parser's may have no tags
    encoded_sentences: bytes  # they are many, and few readers of stored scores need them

    @property
    def sentence_count(self) -> int:
        return sum(group.sentences for group in self.by_length.values())

    def sentences(self) -> Sequence[Tally]:
        return msgpack.decode(self.encoded_sentences, type=list[Tally])

    def percent(self, tally: Tally, measure: Measure) -> float | None:
        return percent(getattr(tally, measure), tally.tokens) if measure in self.measures else None


def percent(part: float, whole: int) -> float | None:
    return 100 * part / whole if whole else None


def total(tallies: Sequence[Tally]) -> Tally:
    return Tally(*(sum(map(itemgetter(field), tallies)) for field in range(len(Tally._fields))))


class _Counts:
    """Every figure but those by sentence follows from how often each case occurs."""

    def __init__(self) -> None:
        self.cases = Counter[_Case]()
        self.sentences: list[Tally] = []
        self.output_has_heads = False
        self.headless_tokens = 0  # of the gold standard

    def add(self, pairs: Iterable[Pair]) -> None:
        self.cases.update(chain.from_iterable(starmap(self._cases, pairs)))

    def _cases(self, gold: TokenTable, output: TokenTable) -> Iterator[_Case]:
        """In a gold sentence that has heads, only the tokens with one count."""
        self.output_has_heads = self.output_has_heads or output.has("HEAD")
        columns: list[Sequence[Any]] = [gold.tags, output.tags, gold.labels, output.labels]
        columns.append(list(map(eq, gold.heads, output.heads)))
        if None in gold.heads:
            self.headless_tokens += gold.heads.count(None)
            if any(has_head := [head is not None for head in gold.heads]):
                columns = [list(compress(column, has_head)) for column in columns]
        tags, their_tags, labels, their_labels, heads = columns
        both = sum(compress(map(eq, labels, their_labels), heads))
        tally = Tally(len(heads), sum(map(eq, tags, their_tags)), heads.count(True), both)
        self.sentences.append(tally)
        return zip(*columns, strict=False)


def score(
    pairs: Iterable[Pair],
    is_punctuation: IsPunctuation = is_stts_punctuation,
    progress: Progress = SILENT,
) -> Scores:
    """Gold sentences without any head count only if the gold standard has nothing but tags."""
    with_heads, without = _Counts(), _Counts()
    for has_heads, run in groupby(pairs, lambda pair: pair[0].has("HEAD")):
        (with_heads if has_heads else without).add(run)
    if not with_heads.sentences:
        return _scores(without, is_punctuation, parsed=False)
    if left_out := with_heads.headless_tokens + without.headless_tokens:
        progress.note(f"Tokens left out, as the gold standard gives them no head: {left_out:,}.")
    return _scores(with_heads, is_punctuation, parsed=with_heads.output_has_heads)


def _scores(counts: _Counts, is_punctuation: IsPunctuation, *, parsed: bool) -> Scores:
    cases, sentences = counts.cases, counts.sentences
    words, by_label = [], dict[str, LabelScore]()
    wrong_tags, wrong_labels = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for (tag, their_tag, label, their_label, right_head), n in cases.items():
        right = right_head and label == their_label
        if not (is_punctuation(tag) or tag == "PUNCT" or label.lower() in ("punct", "punc")):
            words.append(Tally(n, n * (tag == their_tag), n * right_head, n * right))
        row = by_label.setdefault(label, LabelScore(label))
        row.gold += n
        row.right_head += n * right_head
        row.right += n * right
        by_label.setdefault(their_label, LabelScore(their_label)).predicted += n
        wrong_tags[tag, their_tag] += n * (tag != their_tag)
        wrong_labels[label, their_label] += n * (label != their_label)

    tagged = not any(UNTAGGED.issuperset(case[side] for case in cases) for side in (0, 1))
    labelled = parsed and all(any(case[side] != ABSENT for case in cases) for side in (2, 3))
    given: dict[Measure, bool] = {"pos": tagged, "uas": parsed, "las": labelled}
    rows = sorted(by_label.values(), key=lambda row: (-row.gold, row.label))
    return Scores(
        total(sentences),
        total(words),
        _by_length(sentences),
        rows if labelled else [],
        _commonest(wrong_tags) if tagged else [],
        _commonest(wrong_labels) if labelled else [],
        [measure for measure in MEASURES if given[measure]],
        msgpack.encode(sentences),
    )


def _by_length(sentences: Iterable[Tally]) -> dict[str, LengthGroup]:
    groups: list[list[Tally]] = [[] for _ in range(_LENGTH_STEPS)]
    for tally in sentences:
        groups[min((tally.tokens - 1) // _LENGTH_STEP, _LENGTH_STEPS - 1)].append(tally)
    starts = range(1, _LENGTH_STEP * _LENGTH_STEPS, _LENGTH_STEP)
    names = [*(f"{n}–{n + _LENGTH_STEP - 1}" for n in starts[:-1]), f"{starts[-1]}+"]
    named = zip(names, groups, strict=True)
    return {name: LengthGroup(len(group), total(group)) for name, group in named if group}


def _commonest(confusions: Counter[tuple[str, str]]) -> list[Confusion]:
    found = [Confusion(*pair, count) for pair, count in confusions.items() if count]
    return sorted(found, key=lambda confusion: (-confusion.tokens, confusion))
