"""Lemmas and morphology, as the training corpus writes them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec import Struct, json
from msgspec.structs import replace

from conversion.trees.morphology import written_features
from conversion.trees.sentence import NO_VALUE, Sentence, Token

Lemmatiser = Callable[[str, str], str]  # takes a form and its tag

_Inflection = tuple[str, dict[str, str]]  # a token's string and attributes
_SHARE_THAT_COUNTS = 0.2  # of the tokens: a few stray values are no layer of annotation


class Lemmas(Struct, frozen=True):
    by_tag: dict[str, dict[str, str]]  # then by form
    fixed: dict[str, str]  # for tags whose words all have one lemma, such as --

    @classmethod
    def of(cls, sentences: Iterable[Sentence]) -> "Lemmas | None":
        tokens = [token for sentence in sentences for token in sentence.tokens]
        if sum(map(has_lemma, tokens)) < _SHARE_THAT_COUNTS * len(tokens):
            return None
        counts = Counter((t.tag, t.form, t.lemma) for t in tokens if t.lemma)
        by_tag: dict[str, dict[str, str]] = defaultdict(dict)
        # Each form gets its commonest lemma, and a word gets -- only if it never has another.
        for (tag, form, lemma), _ in counts.most_common():
            if by_tag[tag].setdefault(form, lemma) == NO_VALUE and any(map(str.isalpha, form)):
                by_tag[tag][form] = lemma
        unlemmatised = [tag for tag, known in by_tag.items() if set(known.values()) == {NO_VALUE}]
        return cls(dict(by_tag), dict.fromkeys(unlemmatised, NO_VALUE))

    def fill(self, token: Token, lemmatise: Lemmatiser) -> Token:
        if has_lemma(token):
            return token
        known = self.by_tag.get(token.tag, {})
        lemma = known.get(token.form) or known.get(token.form.lower()) or self.fixed.get(token.tag)
        return replace(token, lemma=lemma or lemmatise(token.form, token.tag))


def has_lemma(token: Token) -> bool:
    return token.lemma not in (None, "", NO_VALUE)


def has_morphology(token: Token) -> bool:
    return token.morph not in ("", NO_VALUE) or bool(written_features(token))


def inflected(sentences: Sequence[Sentence]) -> list[int]:
    """The indexes of the sentences to learn morphology from."""
    numbers = [n for n, s in enumerate(sentences) if any(map(has_morphology, s.tokens))]
    return numbers if len(numbers) >= _SHARE_THAT_COUNTS * len(sentences) else []


def inflection_class(token: Token) -> str:
    """The tag and the morphology, as one value for a tagger to learn."""
    return f"{token.tag}\t{json.encode((token.morph, written_features(token))).decode()}"


def with_morphology(token: Token, likely: Mapping[str, float], usual: Mapping[str, str]) -> Token:
    """The likeliest of these classes that has the token's tag; else the `usual` one for it."""
    fitting = (name for name in likely if name.startswith(f"{token.tag}\t"))
    if has_morphology(token) or not (chosen := next(fitting, usual.get(token.tag))):
        return token
    morph, attributes = json.decode(chosen.rpartition("\t")[2], type=_Inflection)
    return replace(token, morph=morph, attributes=token.attributes | attributes)
