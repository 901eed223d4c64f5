"""Corrections for stored sentences that the facts, or people here, may have split or joined."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from conversion.corrections.boundaries import Passage
from conversion.corrections.excerpts import Excerpt, passage_of
from conversion.corrections.facts import SentenceKey
from conversion.corrections.recutting import Part, recut
from conversion.corrections.run import CorrectionRun
from conversion.edits import Change, EditRefusedError, Outcome
from treebrowser.corpora import boundaries
from treebrowser.corpora.models import Action, Corpus, StoredSentence
from treebrowser.corpora.passages import excerpt_in, imported_ids
from treebrowser.corpora.steps import Step


class Stretch(NamedTuple):
    """Stored sentences, and the keys of the imported ones whose words they have."""

    sentences: list[StoredSentence]
    keys: list[SentenceKey | None]


def stretches(passages: Iterable[list[StoredSentence]], run: CorrectionRun) -> Iterator[Stretch]:
    """Those that the facts join come as one."""
    last = None
    for sentences in passages:
        this = Stretch(sentences, [run.meet(id_) for id_ in imported_ids(sentences)])
        joins = last and run.joins(last.keys[-1], this.keys[0])
        if last and joins and boundaries.next_in_file(last.sentences[-1]) == sentences[0]:
            this = Stretch(last.sentences + sentences, last.keys + this.keys)
        elif last:
            yield last
        last = this
    if last:
        yield last


class StretchCorrector:
    def __init__(self, corpus: Corpus, run: CorrectionRun) -> None:
        self.corpus, self.run = corpus, run
        self._given: set[str] = set()  # the ids of the sentences that it splits off

    def steps(self, stretch: Stretch) -> list[Step]:
        """What does not fit is reported to the run."""
        if key := next(filter(self.run.is_recut, stretch.keys), None):
            try:
                return self._recutting(stretch)
            except EditRefusedError as refusal:
                self.run.report(key, str(refusal))
                return []
        first, *split_off = stretch.sentences
        keys = [stretch.keys[0], *(self.run.meet(each.name) for each in split_off)]
        for key in filter(self.run.facts, stretch.keys[1:]):
            assert key
            self.run.report(key, f"Here it has been joined to {first}.")
        return [
            Step(sentence, Action.Kind.EDIT, *outcome)
            for key, sentence in zip(keys, stretch.sentences, strict=True)
            if key and (outcome := self._edited(key, sentence))
        ]

    def _edited(self, key: SentenceKey, sentence: StoredSentence) -> Outcome | None:
        imported = sentence.excerpt.imported[0] if sentence.excerpt else None
        return self.run.apply(key, sentence.original, sentence.tree, imported)

    def _recutting(self, stretch: Stretch) -> list[Step]:
        sentences, keys = stretch.sentences, [key for key in stretch.keys if key]
        here = [excerpt_in(sentence) for sentence in sentences]
        differently = EditRefusedError("Here it has been split or joined in another way.")
        if keys != stretch.keys or not all(map(self.run.joins, keys, keys[1:])):
            raise differently
        passage = self.run.recut(dict(zip(keys, passage_of(here)[0], strict=True)))
        if passage is None:
            return []
        if _spans(here) == _spans(passage.parts.values()):
            outcomes = self._outcomes(passage, [Part(excerpt_in(s), s.tree) for s in sentences])
            pairs = zip(sentences, outcomes, strict=True)
            return [Step(each, Action.Kind.EDIT, *done) for each, done in pairs if done.changes]
        if not all(excerpt.is_whole for excerpt in here):
            raise differently
        boundaries.refuse_unequals(sentences)
        wanted = [self._with_free_id(excerpt) for excerpt in passage.parts.values()]
        parts = recut([boundaries.part_of(sentence) for sentence in sentences], wanted)
        outcomes = self._outcomes(passage, parts)
        self.run.boundaries += passage.boundaries
        first, *others = (outcome.changes for outcome in outcomes)
        return boundaries.recut_steps(
            sentences,
            [p._replace(tree=done.sentence) for p, done in zip(parts, outcomes, strict=True)],
            [[*_as_logged(sentences, parts), *first], *others],
        )

    def _outcomes(self, passage: Passage, parts: Sequence[Part]) -> list[Outcome]:
        return [
            self.run.apply_to_part(key, theirs, part.excerpt, part.tree)
            for (key, theirs), part in zip(passage.parts.items(), parts, strict=True)
        ]

    def _with_free_id(self, excerpt: Excerpt) -> Excerpt:
        """Someone here may have given the same number to another sentence."""
        name = excerpt.new_id
        if name and (name in self._given or self.corpus.sentences().filter(name=name).exists()):
            name = boundaries.free_id(self.corpus, name, [*self._given, *self.run.new_ids])
            excerpt = excerpt.under(name)
        if name:
            self._given.add(name)
        return excerpt


def _spans(excerpts: Iterable[Excerpt]) -> list[tuple[int, int, bool]]:
    return [(excerpt.start, excerpt.end, bool(excerpt.new_id)) for excerpt in excerpts]


def _as_logged(sentences: Sequence[StoredSentence], parts: Sequence[Part]) -> Iterator[Change]:
    name = sentences[0].name
    for other in sentences[1:]:
        yield boundaries.joining(name, other.name)
    for part in parts[1:]:
        _, word = next(iter(part.arrivals))
        yield boundaries.splitting(name, word, part.tree.id)
