"""Training and parsing, whichever the method. This is where NumPy comes in."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, tee

import numpy as np

from conversion.errors import InputError
from conversion.fields.files import parser_input
from conversion.fields.parsers.crf import parsing as crf_parsing
from conversion.fields.parsers.crf import training as crf_training
from conversion.fields.parsers.crf.model import FieldModel
from conversion.fields.parsers.pcfg import parsing as pcfg_parsing
from conversion.fields.parsers.pcfg import training as pcfg_training
from conversion.fields.parsers.pcfg.model import LatentModel
from conversion.fields.parsers.pretrained import PretrainedTagger, train_tagger
from conversion.fields.parsers.reranking import rerank
from conversion.fields.parsers.settings import BEST, Settings
from conversion.fields.parsers.tagger import completed
from conversion.fields.punctuation import place_punctuation, word_paths, word_positions
from conversion.fields.scoring import Report, score_best
from conversion.fields.spans import Analysis
from conversion.formats.conll.table import ABSENT, TokenTable
from conversion.learning.installation import is_installed
from conversion.parallel import batched
from conversion.progress import SILENT, Progress
from conversion.trees import punctuation

MAX_LABELS = 24
# Time grows with the cube of the length, so longer sentences are parsed in pieces.
MIN_PIECE, MAX_PIECE = 61, 120
_PLACES_TO_CUT = dict.fromkeys(".;!?", 3) | {":": 2, ",": 1, "/": 1}
_SENTENCES_AT_ONCE = 600
# Many derivations can give one analysis; this bounds the search for different ones.
_DERIVATIONS = 10 * BEST


@dataclass
class Parser:
    """Exactly one of the two models is there, as `settings` says."""

    settings: Settings
    crf: FieldModel | None = None
    pcfg: LatentModel | None = None
    tagger: bytes = b""  # over the pretrained encoder

    def fill_in(
        self,
        tables: Iterable[TokenTable],
        progress: Progress = SILENT,
        *,
        own_tags: bool = False,
        reranking: bool = True,
    ) -> Iterator[TokenTable]:
        """Tables as they were read from a file, with their fields in TopF."""
        tables, to_parse = tee(tables)
        sentences = map(parser_input, to_parse)
        found = self.parse(sentences, progress, own_tags=own_tags, reranking=reranking)
        return map(TokenTable.with_paths, tables, found)

    def parse(
        self,
        sentences: Iterable[TokenTable],
        progress: Progress = SILENT,
        *,
        own_tags: bool = False,
        reranking: bool = True,
    ) -> Iterator[Analysis]:
        for sentence, ranked in self.best(sentences, progress, own_tags=own_tags):
            yield rerank(sentence, ranked) if reranking else next(ranked)

    def score(
        self, gold: Sequence[TokenTable], progress: Progress = SILENT, *, own_tags: bool = False
    ) -> Report:
        def counted() -> Iterator[Iterator[Analysis]]:
            for _, ranked in self.best(gold, progress, own_tags=own_tags):
                yield ranked
                progress.advance()

        progress.start("Parsing", len(gold))
        return score_best(gold, counted())

    def best(
        self,
        sentences: Iterable[TokenTable],
        progress: Progress = SILENT,
        *,
        own_tags: bool = False,
    ) -> Iterator[tuple[TokenTable, Iterator[Analysis]]]:
        """Each sentence with at least one and at most `BEST` analyses, found on demand.

        It reads only a batch ahead, so the measure of progress is left to the caller.
        """
        tagger = PretrainedTagger(self.tagger, progress)
        for given in batched(sentences, _SENTENCES_AT_ONCE):
            untagged = (s.with_columns(XPOS=[ABSENT] * len(s.forms)) for s in given)
            tagged = self._tagged(list(untagged) if own_tags else given, tagger)
            cut = list(map(_pieces, tagged))
            found = self.analyses(list(chain.from_iterable(cut)))
            for sentence, pieces in zip(given, cut, strict=True):
                yield sentence, _joined([_distinct(piece, next(found)) for piece in pieces])
                progress.advance(0)  # a cancelled job stops here

    def _tagged(self, sentences: list[TokenTable], tagger: PretrainedTagger) -> list[TokenTable]:
        """Without the extra `learning`, each model guesses the missing tags itself."""
        if not (self.tagger or is_installed()):
            return sentences
        seen = [tag for tag, _ in self.pcfg.lexicon.terminals] if self.pcfg else []
        seen += self.crf.tagger.tags if self.crf else []
        return completed(sentences, seen, tagger.guesses)

    def analyses(self, sentences: Sequence[TokenTable]) -> Iterator[Iterator[Analysis]]:
        if self.crf:
            return crf_parsing.analyses(self.crf, sentences)
        assert self.pcfg
        return pcfg_parsing.analyses(self.pcfg, sentences)


def train(
    sentences: Sequence[TokenTable], settings: Settings, progress: Progress = SILENT
) -> Parser:
    pieces = [piece for s in sentences for piece in _pieces(s) if any(word_paths(piece))]
    if not pieces:
        raise InputError("there is nothing to learn from: no word has a field")
    labels = {label for piece in pieces for path in set(piece.paths) for label in path}
    if len(labels) > MAX_LABELS:
        raise InputError(f"TopF has {len(labels)} different fields; the limit is {MAX_LABELS}")
    if untagged := next((piece for piece in pieces if set(piece.tags) == {ABSENT}), None):
        raise InputError(f"training needs tags in XPOS, but sentence “{untagged.id}” has none")
    tagger = train_tagger(pieces, settings.seed, progress) if settings.encoder else b""
    random = np.random.default_rng(settings.seed)
    if settings.method == "crf":
        return Parser(settings, crf=crf_training.train(pieces, random, progress), tagger=tagger)
    return Parser(
        settings, pcfg=pcfg_training.train(pieces, settings, random, progress), tagger=tagger
    )


def _pieces(sentence: TokenTable) -> list[TokenTable]:
    spans = punctuation.pieces(sentence.forms, MIN_PIECE, MAX_PIECE, _PLACES_TO_CUT)
    return [sentence.part(start, end) for start, end in spans if start < end]


def _joined(of_pieces: list[Iterator[Analysis]]) -> Iterator[Analysis]:
    """A sentence that was cut has one analysis: the best of each piece."""
    if len(of_pieces) == 1:
        return of_pieces[0]
    return iter([[path for ranked in of_pieces for path in next(ranked)]])


def _distinct(sentence: TokenTable, derivations: Iterator[Analysis]) -> Iterator[Analysis]:
    """Where a model finds no analysis at all, the words are one fragment."""
    seen = set()
    for paths in islice(derivations, _DERIVATIONS):
        if (key := tuple(paths)) not in seen:
            seen.add(key)
            yield paths
            if len(seen) == BEST:
                return
    if not seen:
        fragment = [("FRAG",)] * len(word_positions(sentence.tags))
        yield place_punctuation(sentence.forms, sentence.tags, fragment)
