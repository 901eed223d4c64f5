"""Parsers' outputs for a stored corpus, scored against its gold trees as they are now."""

from collections.abc import Iterable, Iterator, Sequence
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
from treebrowser.corpora.revisions import Kind
from treebrowser.exchange.choosing import Choice, LeftOut
from treebrowser.exchange.dependency_exports import converted_sentences
from treebrowser.studies.models import ParserOutput
from treebrowser.studies.stored.parses import stored_parses


class _Prediction(Struct, array_like=True):
    """A stored sentence of an output. Version 0.1.0 stored further items, which are ignored."""

    id: str
    forms: Sequence[str]
    tags: Sequence[str]
    heads: Sequence[int | None]
    labels: Sequence[str]


class _Document(Struct, array_like=True):
    predictions: dict[int, msgspec.Raw]  # by key; left encoded, since a page needs only a few
    notes: list[str] = []  # on how the upload was read
    target: Target = "tiger"


class Scored(Struct):
    scores: Scores
    keys: list[int]  # of the sentences in `scores`
    outdated: int  # sentences of the output that have other words by now, fail, or are set aside
    lacking: int  # sentences that could be scored, but that nothing in the output lines up with
    notes: list[str]
    target: Target = "tiger"

    def worst_first(self) -> list[int]:
        """The keys of the sentences with errors, those with the most first."""
        measure = self.scores.measures[-1] if self.scores.measures else "las"
        errors = [tally.tokens - getattr(tally, measure) for tally in self.scores.sentences]
        ranked = sorted(range(len(errors)), key=errors.__getitem__, reverse=True)
        return [self.keys[index] for index in ranked if errors[index]]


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
            for pair in _pairs(gold(), document):
                keys.append(pair[0].key)
                yield pair

        scores = score(pairs(), self.corpus.rules.scheme.is_punctuation)
        return Scored(
            scores, keys, len(predictions) - len(keys), lacking, document.notes, document.target
        )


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


def pairs_of(output: ParserOutput, keys: Sequence[int]) -> list[Pair]:
    """These sentences' gold and predicted parses, but for those that are outdated."""
    sentences = output.corpus.gold_sentences().in_bulk(keys)
    document = _document(output)
    found = (sentences[key] for key in keys if key in sentences)
    return list(_pairs((_gold(each, output.corpus, document.target) for each in found), document))


def compare_on_shared(first: Scored, second: Scored) -> tuple[int, list[Difference]]:
    """How many sentences both have, and the differences on those."""
    shared = set(first.keys) & set(second.keys)

    def restricted(scored: Scored) -> Scores:
        tallies = dict(zip(scored.keys, scored.scores.sentences, strict=True))
        return replace(scored.scores, sentences=[tallies[key] for key in sorted(shared)])

    return len(shared), compare(restricted(first), restricted(second)) if shared else []


def _gold(sentence: StoredSentence, corpus: Corpus, target: Target) -> TokenTable:
    return replace(parse_of(sentence.tree, corpus.rules, target), key=sentence.pk)


def _gold_in_ud(corpus: Corpus, progress: Progress) -> Iterator[TokenTable]:
    if not supports_ud(corpus.rules):  # the corpus has other rules by now
        return
    aside = set(corpus.sentences().filter(aside_reason__gt="").values_list("pk", flat=True))
    no_gold = aside | Choice().withheld_keys(corpus)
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


def _pairs(gold: Iterable[TokenTable], document: _Document) -> Iterator[Pair]:
    predictions = document.predictions
    usable = (table for table in gold if table.key in predictions and not table.fails)
    pairs = ((table, _predicted(predictions[table.key])) for table in usable)
    if document.target == "ud":
        pairs = ((wanted, with_units(found)) for wanted, found in pairs)
    same = (pair for pair in pairs if same_words(*pair, normalized=True))
    return in_one_style(((wanted, on_gold_words(wanted, found)) for wanted, found in same), SILENT)
