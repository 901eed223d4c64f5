"""Tags, where the input has none or its own are not wanted."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from conversion.fields.parsers.linear import Ints, Weights, codes, features, train_classifier
from conversion.formats.conll.table import ABSENT, TokenTable
from conversion.formats.conll.universal import STTS
from conversion.trees.punctuation import is_stts_punctuation
from conversion.trees.sentence import NO_VALUE

Guess = Callable[[Sequence[TokenTable]], Iterable[str]]  # a tag for each token of them all


def shape(form: str) -> str:
    if not any(character.isalnum() for character in form):
        return "mark"  # model files hold the hashes of these names
    if any(character.isdigit() for character in form):
        return "number"
    return ("capital" if form[0].isupper() else "small") + "-" * form.endswith("-")


@dataclass
class Tagger:
    """Chooses each tag from the token's letters and its neighbours. It needs no extra."""

    tags: list[str]
    weights: Weights

    @classmethod
    def train(cls, sentences: Sequence[TokenTable], random: np.random.Generator) -> "Tagger":
        tags, answers = np.unique([t for s in sentences for t in s.tags], return_inverse=True)
        weights = train_classifier(_keys(sentences), answers, len(tags), 0.4, 5, random)
        return cls(tags.tolist(), weights)

    def complete(self, sentences: Sequence[TokenTable]) -> list[TokenTable]:
        return completed(sentences, self.tags, self._guesses)

    def _guesses(self, sentences: Sequence[TokenTable]) -> Iterable[str]:
        best = self.weights.scores(self.weights.rows(_keys(sentences))).argmax(axis=1)
        return map(self.tags.__getitem__, best)


def completed(
    sentences: Sequence[TokenTable], seen: Iterable[str], guess: Guess
) -> list[TokenTable]:
    """The sentences with a tag for each token that has none, or one of another tag set."""
    known = STTS.union(seen, [NO_VALUE]) - {ABSENT}  # layout tokens have no value

    def is_usable(tag: str) -> bool:
        return tag in known or is_stts_punctuation(tag)

    def filled(sentence: TokenTable) -> TokenTable:
        pairs = zip(sentence.tags, guesses, strict=False)
        return sentence.with_columns(XPOS=[tag if is_usable(tag) else new for tag, new in pairs])

    is_lacking = [not all(map(is_usable, set(sentence.tags))) for sentence in sentences]
    lacking = list(compress(sentences, is_lacking))
    guesses = iter(guess(lacking) if lacking else ())
    return [filled(s) if lacks else s for s, lacks in zip(sentences, is_lacking, strict=True)]


def _keys(sentences: Sequence[TokenTable]) -> Ints:
    forms = [form for sentence in sentences for form in ("", *sentence.forms, "")]
    real = [x for sentence in sentences for x in (False, *[True] * len(sentence.forms), False)]
    folded = [form.casefold() for form in forms]
    word, look = codes(folded), codes(shape(form) if form else "" for form in forms)
    ending = [codes(form[-length:] for form in folded) for length in (1, 2, 3, 4)]
    beginning = [codes(form[:length] for form in folded) for length in (2, 3)]
    look_1, look1 = np.roll(look, 1), np.roll(look, -1)
    templates = [
        (word,),
        (word, look),
        (word, look_1),
        (word, look1),
        (look_1, look, look1),
        (look, look1, np.roll(look, -2)),
        *((look, letters) for letters in (*ending, *beginning)),
        (look, beginning[0], ending[0]),
        (look, ending[1], look1),
        *((look, np.roll(word, shift)) for shift in (-1, 1, 2)),
        *((look, np.roll(ending[1], shift)) for shift in (-1, 1)),
    ]
    return features(templates)[real]
