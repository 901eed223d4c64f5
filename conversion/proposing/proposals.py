"""From what is given to a whole tree."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from math import exp
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from conversion.converter import convert
from conversion.errors import InputError
from conversion.learning.installation import fetch_encoder
from conversion.learning.prediction import Arc
from conversion.progress import SILENT, Progress
from conversion.proposing.decoding import decode
from conversion.proposing.given import OPEN, Given
from conversion.proposing.model import features
from conversion.proposing.model.annotator import Annotator
from conversion.proposing.model.groups import with_groups
from conversion.proposing.model.wordforms import has_lemma, has_morphology, with_morphology
from conversion.proposing.phrases import labelling
from conversion.proposing.phrases.reversing import Arcs, Reverser
from conversion.proposing.phrases.words import ROOT
from conversion.proposing.tagging import guessed, tagged
from conversion.schemes.rules import EMPTY_TAG, RuleSet, Style
from conversion.trees.assembly import past_limits
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import NO_VALUE, Phrase, Sentence, Token

if TYPE_CHECKING:
    from conversion.proposing.model.parsing import Parsed, Parsing

_WORDS_AT_ONCE = 6_000
_MOST_NAMED = 3
_ROOTS_JOINED = "it has several roots, which the rules do not allow, so they were joined"

_Likely = Sequence[dict[Arc, float]]


class Proposed(NamedTuple):
    sentence: Sentence
    certainty: dict[str, float]  # for each node, from 0 to 1; what was given has 1
    changed: str = ""  # what of the input had to give way, so that the tree converts
    style: Style | None = None  # of the dependencies that were given


def propose(
    givens: Iterable[Given],
    rules: RuleSet,
    annotator: Annotator | None = None,
    progress: Progress = SILENT,
) -> Iterator[Proposed]:
    """One for each, in bounded memory. Advances `progress` by sentences."""
    if annotator:
        annotator.check_fits(rules)
    proposer = _Proposer(rules, annotator, progress)
    for batch in _batches(givens):
        for given, parsed in zip(batch, proposer.parse(batch), strict=True):
            yield proposer.propose(given, parsed)
            progress.advance()


def _batches(givens: Iterable[Given]) -> Iterator[list[Given]]:
    batch, words = [], 0
    for given in givens:
        batch.append(given)
        if (words := words + len(given.sentence.tokens)) >= _WORDS_AT_ONCE:
            yield batch
            batch, words = [], 0
    yield batch


class _Proposer:
    def __init__(self, rules: RuleSet, annotator: Annotator | None, progress: Progress) -> None:
        self.rules, self.annotator, self.progress = rules, annotator, progress
        self._reverser = cache(self._new_reverser)

    def parse(self, givens: list[Given]) -> list["Parsed | None"]:
        """Only those that lack something which the networks know."""
        if not self.annotator:
            if lacking := next((given for given in givens if given.needs_model), None):
                what = "labels" if lacking.sentence.phrases else "heads or labels"
                raise InputError(
                    f"sentence {lacking.id} lacks {what}, and only a model that was trained on "
                    "a corpus can fill them in"
                )
            return [None] * len(givens)
        wanted = list(map(self._lacks_something, givens))
        forms = [[t.form for t in g.tokens] for g, want in zip(givens, wanted, strict=True) if want]
        parsed = iter(self._parsing.parse(forms) if forms else ())
        return [next(parsed) if want else None for want in wanted]

    def propose(self, given: Given, parsed: "Parsed | None") -> Proposed:
        tokens, of_tags = zip(*self._tokens(given, parsed), strict=True)
        sentence = replace(given.sentence, tokens=tokens)
        likely = parsed.prediction.arcs if parsed else []
        if sentence.phrases:
            found = self._from_phrases(sentence, likely)
        else:
            found = self._from_arcs(given, sentence, likely)
        certainty = {node.id: found.certainty.get(node.id, 1.0) for node in found.sentence.nodes()}
        for token, probability in zip(found.sentence.tokens, of_tags, strict=False):
            certainty[token.id] *= probability
        rounded = {node: round(min(p, 1.0), 3) for node, p in certainty.items()}
        return found._replace(certainty=rounded, style=given.style)

    @cached_property
    def _parsing(self) -> "Parsing":
        assert self.annotator
        fetch_encoder(self.progress)  # it says so if the libraries below are missing
        from conversion.proposing.model.parsing import Parsing

        return Parsing(self.annotator, self.progress)

    def _new_reverser(self, style: Style) -> Reverser:
        return Reverser(self.rules, replace(self.rules, style=style))

    def _lacks_something(self, given: Given) -> bool:
        assert self.annotator
        tokens = given.tokens
        words = [token for token in tokens if not self.rules.scheme.is_punctuation(token.tag)]
        return bool(
            given.needs_model
            or any(token.tag == OPEN for token in tokens)
            or (self.annotator.lemmas and not all(map(has_lemma, words)))
            or (self.annotator.morphology and not all(map(has_morphology, words)))
        )

    def _tokens(self, given: Given, parsed: "Parsed | None") -> Iterator[tuple[Token, float]]:
        """With tags, lemmas and morphology, and each with the probability of its tag."""
        annotator = self.annotator
        for word, token in enumerate(given.sentence.tokens):
            if not (parsed and annotator) or token.tag == EMPTY_TAG:
                yield guessed(given, word + 1, self.rules)
                continue
            token, probability = tagged(token, parsed.prediction.tags[word], self.rules)
            if annotator.lemmas:
                token = annotator.lemmas.fill(token, self._parsing.reader.lexicon.lemma)
            if parsed.morphology:
                token = with_morphology(token, parsed.morphology[word], annotator.usual_morphology)
            yield token, probability

    def _from_arcs(self, given: Given, sentence: Sentence, likely: _Likely) -> Proposed:
        style = given.style or Style()  # the parser's own arcs are in the default style
        reverser = self._reverser(replace(style, several_roots=self.rules.style.several_roots))
        tokens = sentence.tokens
        arcs, of_arcs = decode(given, tokens, likely, reverser.of_input)
        binding = _binding(given, tokens, arcs)
        spines = self.annotator.spines if self.annotator else None
        planner = partial(spines.planner, reverser.habits) if spines else None
        built, astray = reverser.tree(sentence, arcs, binding, planner)
        if self.annotator and self.annotator.groups:
            grouped, of_groups = with_groups(built.sentence, self.annotator.groups, self.rules)
            built = built._replace(sentence=grouped, certainty=built.certainty | of_groups)
        certainty = built.certainty
        for word, probability in (of_arcs | dict.fromkeys(astray, 0.0)).items():
            top = (built.spines.get(word) or [tokens[word].id])[-1]  # it bears the arc's label
            certainty[top] = certainty.get(top, 1.0) * probability
        if given.heads.count(0) > 1 and any(given.heads[w] == 0 and w in arcs for w in astray):
            return Proposed(built.sentence, certainty, _ROOTS_JOINED)
        names = _listed([f"“{tokens[word].form}”" for word in sorted(astray)])
        changed = f"the rules give another head or label to {names}" if astray else ""
        return Proposed(built.sentence, certainty, changed)

    def _from_phrases(self, sentence: Sentence, likely: _Likely) -> Proposed:
        trials = self._reverser(self.rules.style).trials
        labelled = labelling.label(sentence, trials, self._judge, list(map(_label_odds, likely)))
        if not convert(labelled.sentence, self.rules).failures and not past_limits(labelled[0]):
            tree = Hierarchy(sentence)
            names = _listed([tree.describe(tree.nodes[node]) for node in labelled.changed])
            changes = [f"the rules need another category or label for {names}"] if names else []
            if any(phrase.id not in tree.phrases for phrase in labelled.sentence.phrases):
                changes.insert(0, _ROOTS_JOINED)
            return Proposed(labelled.sentence, labelled.certainty, "; ".join(changes))
        tokens = tuple(replace(token, parent=None, label=OPEN) for token in sentence.tokens)
        words = Sentence(sentence.id, tokens)
        changed = "its phrases do not convert with any labels, so it has new ones"
        return self._from_arcs(Given(words), words, likely)._replace(changed=changed)

    def _judge(self, tree: Hierarchy, phrase: Phrase) -> list[labelling.Odds]:
        if not self.annotator:
            return [{NO_VALUE: 1.0} for _ in tree.children[phrase.id]]
        return self.annotator.labels.predict(features.of_children(tree, phrase))


def _binding(given: Given, tokens: Sequence[Token], arcs: Arcs) -> Arcs:
    """The arcs that the tree must keep, since the input has their head or their label."""
    labelled = (word for word in arcs if tokens[word].label != OPEN)
    binding = {word: (arcs[word][0], tokens[word].label) for word in labelled}
    for word, head in enumerate(given.heads):
        if head is not None:
            filled = arcs[word][1] if word in arcs and head - 1 != ROOT else NO_VALUE
            binding[word] = head - 1, tokens[word].label or filled
    return binding


def _label_odds(arcs: dict[Arc, float]) -> labelling.Odds:
    odds: labelling.Odds = {}
    for (_, label), score in arcs.items():
        odds[label] = odds.get(label, 0.0) + exp(score)
    return odds


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
