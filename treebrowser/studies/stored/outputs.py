"""Parsers' outputs for a stored corpus, scored against its gold trees as they are now."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import msgspec
from django.contrib.auth.models import User
from msgspec import Struct
from msgspec.structs import replace

from conversion.evaluation.scoring.alignment import same_words
from conversion.evaluation.scoring.parses import converted_table, parse_of
from conversion.evaluation.scoring.scores import Scores, score
from conversion.evaluation.scoring.significance import Difference, compare
from conversion.evaluation.scoring.styles import Pair, in_one_style
from conversion.evaluation.scoring.ud import on_gold_words, with_units
from conversion.formats.conll.table import TokenTable, head_cells
from conversion.parallel import map_batches
from conversion.progress import SILENT, Progress
from conversion.schemes.rules import Target
from conversion.ud import supports_ud
from treebrowser.corpora import blobs
from treebrowser.corpora.derived import InDatabase
from treebrowser.corpora.models import Corpus, StoredSentence
from treebrowser.corpora.reading import stored_trees
from treebrowser.corpora.revisions import Changes, Kind
from treebrowser.exchange.choosing import Choice, LeftOut
from treebrowser.exchange.dependency_exports import converted_sentences
from treebrowser.studies.models import ParserOutput
from treebrowser.studies.stored.parses import stored_parses

MOST_DRAWN = 500


class _Prediction(Struct, array_like=True):
    """A stored sentence of an output. Version 0.1.0 stored further items, which are ignored."""

    id: str
    forms: Sequence[str]
    tags: Sequence[str]
    heads: Sequence[int | None]
    labels: Sequence[str]


class _Document(Struct, array_like=True):
    predictions: dict[int, msgspec.Raw]  # by key; left encoded, which takes less memory
    notes: list[str] = []  # on how the upload was read
    target: Target = "tiger"


class Scored(Struct):
    scores: Scores
    keys: list[int]  # of the sentences in `scores`
    worst_first: list[int]  # the keys of the sentences with errors
    worst: dict[int, msgspec.Raw]  # the predictions for the first of those, so as to draw them
    outdated: int  # sentences of the output that have other words by now, fail, or are set aside
    lacking: int  # sentences that could be scored, but that nothing in the output lines up with
    notes: list[str]
    target: Target = "tiger"


class ScoresOf(InDatabase[Scored]):
    name, value_type, depends_on = "scores", Scored, tuple(set(Kind) - {Kind.SCHEME, Kind.NARROWED})

    def compute(self, progress: Progress) -> Scored:
        document = _document(ParserOutput.objects.get(pk=self.subject))
        predictions, keys, lacking = document.predictions, list[int](), 0

        def gold() -> Iterator[TokenTable]:
            nonlocal lacking
            for table in gold_parses(self.corpus, progress, document.target):
                lacking += not table.fails and table.key not in predictions
                yield table

        def pairs() -> Iterator[Pair]:
            for pair in _pairs(gold(), predictions, document.target):
                keys.append(pair[0].key)
                yield pair

        scores = score(pairs(), self.corpus.rules.scheme.is_punctuation)
        ranked = _worst_first(scores, keys)
        worst = {key: predictions[key] for key in ranked[:MOST_DRAWN]}
        outdated, notes = len(predictions) - len(keys), document.notes
        return Scored(scores, keys, ranked, worst, outdated, lacking, notes, document.target)


class Comparison(Struct):
    sentences: int  # that both outputs have
    differences: list[Difference]


class ComparisonOf(InDatabase[Comparison]):
    """An output's latest comparison with another. It holds for as long as their scores do."""

    name, value_type = "comparison", Comparison

    def __init__(self, output: ParserOutput, scored: Sequence[Scored] = ()) -> None:
        super().__init__(output.corpus, output.pk)
        self.scored = scored

    def is_outdated(self, value: Comparison, changes: Changes) -> bool:
        return False

    def inputs(self) -> object:
        return [(side.keys, side.scores) for side in self.scored]

    def compute(self, progress: Progress) -> Comparison:
        first, second = self.scored
        ours, theirs = ({key: at for at, key in enumerate(side.keys)} for side in self.scored)
        pairs = [(ours[key], theirs[key]) for key in sorted(ours.keys() & theirs.keys())]
        return Comparison(len(pairs), compare(first.scores, second.scores, pairs) if pairs else [])


def gold_parses(
    corpus: Corpus, progress: Progress, target: Target = "tiger"
) -> Iterator[TokenTable]:
    """Those that an export leaves out count as failing."""
    progress.start(f"Reading {corpus}", corpus.sentence_count())
    if target == "ud":
        yield from _gold_in_ud(corpus, progress)
        return
    for item in converted_sentences(corpus, Choice()):
        if isinstance(item, LeftOut):
            yield replace(
                _gold(StoredSentence.objects.get(pk=item.key), corpus, target), fails=True
            )
        else:
            yield replace(converted_table(item.tree, item.dependencies, fails=False), key=item.key)
        progress.advance()


def store_output(
    corpus: Corpus,
    name: str,
    author: User | None,
    parses: Iterable[tuple[int, TokenTable]],
    notes: Sequence[str] = (),
    target: Target = "tiger",
) -> ParserOutput:
    """Takes each predicted parse with the key of its sentence."""
    encode = msgspec.msgpack.encode
    by_key = {
        key: msgspec.Raw(encode(_Prediction("", p.forms, p.tags, p.heads, p.labels)))
        for key, p in parses
    }
    content = blobs.store(corpus, encode(_Document(by_key, list(notes), target)))
    return ParserOutput.objects.create(corpus=corpus, name=name, author=author, content=content)


def worst_pairs(corpus: Corpus, scored: Scored, keys: Sequence[int]) -> list[Pair]:
    """These sentences' gold and predicted parses, but for those that are outdated."""
    sentences = corpus.gold_sentences().in_bulk(keys)
    gold = (_gold(sentences[key], corpus, scored.target) for key in keys if key in sentences)
    return list(_pairs(gold, scored.worst, scored.target))


def _worst_first(scores: Scores, keys: list[int]) -> list[int]:
    measure = scores.measures[-1] if scores.measures else "las"
    errors = [tally.tokens - getattr(tally, measure) for tally in scores.sentences()]
    ranked = sorted(range(len(errors)), key=errors.__getitem__, reverse=True)
    return [keys[index] for index in ranked if errors[index]]


def _gold(sentence: StoredSentence, corpus: Corpus, target: Target) -> TokenTable:
    return replace(parse_of(sentence.tree, corpus.rules, target), key=sentence.pk)


def _gold_in_ud(corpus: Corpus, progress: Progress) -> Iterator[TokenTable]:
    if not supports_ud(corpus.rules):  # the corpus has other rules by now
        return
    left_out = corpus.sentences().filter(aside_reason__gt="") | Choice().withheld(corpus)
    no_gold = set(left_out.values_list("pk", flat=True))
    convert = partial(stored_parses, corpus.rules, "ud")
    for tables in map_batches(convert, stored_trees(corpus.sentences())):
        yield from (
            replace(table, fails=True) if table.key in no_gold else table for table in tables
        )
        progress.advance(len(tables))


def _document(output: ParserOutput) -> _Document:
    """Version 0.1.0 stored the predictions alone."""
    stored_type: Any = _Document | dict[int, msgspec.Raw]
    stored = msgspec.msgpack.decode(blobs.read(output.content), type=stored_type)
    return stored if isinstance(stored, _Document) else _Document(stored)


def _predicted(stored: msgspec.Raw) -> TokenTable:
    found = msgspec.msgpack.decode(stored, type=_Prediction)
    table = TokenTable("", {"FORM": found.forms})
    return table.with_columns(XPOS=found.tags, HEAD=head_cells(found.heads), DEPREL=found.labels)


def _pairs(
    gold: Iterable[TokenTable], predictions: Mapping[int, msgspec.Raw], target: Target
) -> Iterator[Pair]:
    usable = (table for table in gold if table.key in predictions and not table.fails)
    pairs = ((table, _predicted(predictions[table.key])) for table in usable)
    if target == "ud":
        pairs = ((wanted, with_units(found)) for wanted, found in pairs)
    same = (pair for pair in pairs if same_words(*pair, normalized=True))
    return in_one_style(((wanted, on_gold_words(wanted, found)) for wanted, found in same), SILENT)
