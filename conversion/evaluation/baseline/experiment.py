"""The paper's experiment: with and without a lexicon, before and after each normalisation."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice, pairwise
from typing import NamedTuple

from msgspec import Struct, field

from conversion.errors import InputError
from conversion.evaluation.baseline import udpipe
from conversion.evaluation.baseline.lexicon import Lexicon
from conversion.evaluation.baseline.tasks import run_tasks
from conversion.evaluation.profiling.profiles import form_counts
from conversion.evaluation.scoring.alignment import align
from conversion.evaluation.scoring.scores import MEASURES, score
from conversion.evaluation.spelling.normalizer import KINDS, Kind, Normalizer
from conversion.evaluation.spelling.quotes import Quotes
from conversion.evaluation.words import UNTAGGED, in_stts
from conversion.formats.conll.table import TokenTable
from conversion.progress import SILENT, Progress

_MOST_TOKENS_OF_A_FORMULA = 5  # headings and greetings recur in any two texts


class Settings(Struct, frozen=True):
    folds: int = 10
    tagger_iterations: int = 3
    parser_iterations: int = 10
    workers: int = field(default_factory=lambda: min(os.cpu_count() or 1, 4))


class Result(Struct):
    """The scores, in per cent, of one system on one version of one test set."""

    test: str
    lexicon: bool
    normalization: Kind | None
    sentences: int
    tokens: int
    changed: int  # tokens that the normalisation changed
    pos: float
    uas: float
    las: float


class Outcome(NamedTuple):
    result: Result
    parses: list[TokenTable]


class _Version(NamedTuple):
    test: str
    normalization: Kind | None
    gold: list[TokenTable]
    changed: int


def usable(parses: Iterator[TokenTable], name: str, progress: Progress) -> list[TokenTable]:
    """The sentences that have gold dependencies."""
    everything = list(parses)
    kept = [parse for parse in everything if parse.forms and not parse.fails]
    if not kept:
        raise InputError("no sentence converts; are these the right rules?", name)
    if left_out := len(everything) - len(kept):
        progress.note(
            f"{name}: {left_out:,} of {len(everything):,} sentences fail and are left out"
        )
    for parse in kept:
        if UNTAGGED.issuperset(parse.tags):
            raise parse.error(f"sentence {parse.id} has no tags")
        if None in parse.heads:
            raise parse.error("a token of a gold sentence has no head", parse.heads.index(None))
    return kept


def run_baseline(
    training: list[TokenTable],
    tests: Mapping[str, list[TokenTable]],
    lexicon: Lexicon | None,
    settings: Settings,
    progress: Progress,
) -> list[Outcome]:
    _check_training(training, settings)
    _note_overlap(training, [*chain.from_iterable(tests.values())], progress)
    versions = list(_versions(training, tests))
    inputs = [parse for version in versions for parse in version.gold]
    lexicons: list[Lexicon] = [[]]
    if lexicon is not None:
        lexicons.append(lexicon)

    # The parser learns from tags as faulty as those it will meet: each part of its training
    # data is tagged by a tagger that has seen only the other parts.
    splits = [*jackknife(training, settings.folds), (training, inputs)]
    taggers = [
        partial(udpipe.tag, seen, entries, settings.tagger_iterations, unseen)
        for entries in lexicons
        for seen, unseen in splits
    ]
    tagged = iter(run_tasks(taggers, settings.workers, "Training taggers", progress))
    parsers = []
    for _ in lexicons:
        jackknifed = list(chain.from_iterable(islice(tagged, settings.folds)))
        parsers.append(partial(udpipe.parse, jackknifed, settings.parser_iterations, next(tagged)))
    outputs = map(iter, run_tasks(parsers, settings.workers, "Training parsers", progress))
    return [
        _outcome(version, bool(system), list(islice(output, len(version.gold))))
        for system, output in enumerate(outputs)
        for version in versions
    ]


def jackknife(
    parses: list[TokenTable], folds: int
) -> Iterator[tuple[list[TokenTable], list[TokenTable]]]:
    """The rest and the fold. Folds are unbroken, since an article's sentences share their words."""
    for start, end in pairwise(len(parses) * fold // folds for fold in range(folds + 1)):
        yield parses[:start] + parses[end:], parses[start:end]


def _check_training(training: list[TokenTable], settings: Settings) -> None:
    if len(training) < settings.folds:
        cause = f"{settings.folds} folds need as many training sentences; found {len(training)}"
        raise InputError(cause)
    for parse in training:
        rooted = {0}
        for token in range(1, len(parse.heads) + 1):
            path: list[int] = []
            while token not in rooted:
                if token in path:
                    raise parse.error(f"the heads of sentence {parse.id} form a cycle", token - 1)
                path.append(token)
                token = parse.heads[token - 1] or 0
            rooted.update(path)


def _note_overlap(training: list[TokenTable], tested: list[TokenTable], progress: Progress) -> None:
    seen = {tuple(p.forms) for p in training if len(p.forms) > _MOST_TOKENS_OF_A_FORMULA}
    if shared := sum(tuple(parse.forms) in seen for parse in tested):
        share = f"{shared:,} of {len(tested):,} test sentences"
        progress.note(f"The training data contains {share}, which raises the scores.")


def _versions(
    training: list[TokenTable], tests: Mapping[str, list[TokenTable]]
) -> Iterator[_Version]:
    """Each test set as it is, and after each normalisation that changes it."""
    reference = form_counts(training)
    quotes = _training_quotes(training)
    for name, gold in tests.items():
        yield _Version(name, None, gold, 0)
        own = form_counts(gold)
        for kind in KINDS:
            normalizer = Normalizer([kind], own, reference, {})
            restyled = quotes if kind == "quotes" else {}
            version = [
                parse.with_columns(
                    FORM=[restyled.get(f, f) for f in normalizer.forms(in_stts(parse))]
                )
                for parse in gold
            ]
            if changed := sum(map(_changed_tokens, gold, version)):
                yield _Version(name, kind, version, changed)


def _training_quotes(training: Sequence[TokenTable]) -> dict[str, str]:
    """For each of TIGER's quotation marks, the one that the training data has in its place."""
    quotes = Quotes()
    found = Counter(
        (quote, parse.forms[index])
        for parse in training
        for index, quote in quotes.changes(in_stts(parse))
    )
    return dict(pair for pair, _ in reversed(found.most_common()))


def _changed_tokens(before: TokenTable, after: TokenTable) -> int:
    return sum(old != new for old, new in zip(before.forms, after.forms, strict=True))


def _outcome(version: _Version, lexicon: bool, parses: list[TokenTable]) -> Outcome:
    parses = [parse.with_columns(UPOS=()) for parse in parses]  # those are the gold ones
    tally = score(align(version.gold, parses, SILENT)).overall
    figures = (100 * getattr(tally, measure) / tally.tokens for measure in MEASURES)
    sizes = len(parses), tally.tokens, version.changed
    return Outcome(Result(version.test, lexicon, version.normalization, *sizes, *figures), parses)
