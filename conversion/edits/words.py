"""Edits of the tokenisation."""

from msgspec.structs import replace

from conversion.edits.base import (
    BaseEdit,
    EditRefusedError,
    checked_name,
    checked_text,
    phrase_of,
    token_of,
    unused_id,
    with_node,
    without_node,
)
from conversion.edits.secondary import AddSecondary
from conversion.trees.overrides import with_head_renamed
from conversion.trees.punctuation import is_stts_punctuation
from conversion.trees.sentence import NO_VALUE, Sentence, Token

SIGNS = {"$.": ".!?:;", "$,": ",", "$(": "()[]\"'`„“”‚‘’«»–—/-"}


class InsertWord(BaseEdit, frozen=True, tag="insert-word"):
    """`node` is the new word's id and `value` its form. With no `after` it comes first."""

    node: str
    value: str
    after: str | None = None
    tag: str = NO_VALUE
    parent: str | None = None
    label: str = NO_VALUE

    def apply(self, sentence: Sentence) -> Sentence:
        token = Token(
            unused_id(sentence, self.node),
            checked_text(self.value, "form"),
            checked_name(self.tag, "tag"),
            phrase_of(sentence, self.parent).id if self.parent else None,
            checked_name(self.label, "label"),
        )
        tokens = sentence.tokens
        at = tokens.index(token_of(sentence, self.after)) + 1 if self.after else 0
        return replace(sentence, tokens=(*tokens[:at], token, *tokens[at:]))

    def values(self, sentence: Sentence) -> tuple[str, str]:
        return "", self.value


class DeleteWord(BaseEdit, frozen=True, tag="delete-word"):
    node: str

    def apply(self, sentence: Sentence) -> Sentence:
        return without_node(sentence, token_of(sentence, self.node).id)

    def values(self, sentence: Sentence) -> tuple[str, str]:
        return token_of(sentence, self.node).form, ""


class SplitWord(BaseEdit, frozen=True, tag="split"):
    """`value` is the two forms with a space between them.

    The first keeps the id and the annotation, unless only it is punctuation. The other part gets
    the id `new_node`.
    """

    node: str
    value: str
    new_node: str
    unusual_tags: tuple[str, ...] = ()  # as in Scheme; `schemes.retokenising` fills in both
    sign_tags: dict[str, str | None] = {}  # the scheme's tags in place of those of SIGNS

    def apply(self, sentence: Sentence) -> Sentence:
        token = token_of(sentence, self.node)
        if len(forms := self.value.split(maxsplit=1)) != 2:
            raise EditRefusedError("Put a space where the word should be split.")
        first, second = (self._part(token, checked_text(form.strip(), "form")) for form in forms)
        kept = self.kept(first, second)
        new_id = unused_id(sentence, self.new_node)
        parts = [
            part if part is kept else Token(new_id, part.form, part.tag, part.parent, part.label)
            for part in (first, second)
        ]
        tokens, at = sentence.tokens, sentence.tokens.index(token)
        return replace(sentence, tokens=(*tokens[:at], *parts, *tokens[at + 1 :]))

    def kept(self, first: Token, second: Token) -> Token:
        return _word_among(first, second, self.unusual_tags)

    def values(self, sentence: Sentence) -> tuple[str, str]:
        return token_of(sentence, self.node).form, self.value

    def _part(self, token: Token, form: str) -> Token:
        """A part that is plainly punctuation is tagged so, and has no parent."""
        if (usual := _punctuation_tag(form)) and (tag := self.sign_tags.get(usual, usual)):
            return replace(token, form=form, tag=tag, parent=None, label=NO_VALUE)
        return replace(token, form=form)


class MergeWords(BaseEdit, frozen=True, tag="merge"):
    """Joins the word with the next one, which must be `value` if that is given.

    The first keeps its id and its annotation, unless only it is punctuation. It takes over the
    other's secondary edges and its role as a manual head or a head in UD.
    """

    node: str
    value: str | None = None
    unusual_tags: tuple[str, ...] = ()  # as in SplitWord

    def apply(self, sentence: Sentence) -> Sentence:
        first, second = self._pair(sentence)
        merged = replace(
            self.kept(first, second), form=checked_text(first.form + second.form, "form")
        )
        gone = second.id if merged.id == first.id else first.id
        for phrase in [phrase for phrase in sentence.phrases if phrase.head == gone]:
            sentence = with_node(sentence, replace(phrase, head=merged.id))
        edges, tokens = sentence.secondary_edges, with_node(sentence, merged).tokens
        tokens = tuple(with_head_renamed(token, {gone: merged.id}) for token in tokens)
        sentence = without_node(replace(sentence, tokens=tokens), gone)
        for edge in (edge for edge in edges if gone in (edge.parent, edge.child)):
            ends = [merged.id if end == gone else end for end in (edge.child, edge.parent)]
            if ends[0] != ends[1] and all(map(sentence.find, ends)):
                sentence = AddSecondary(ends[0], ends[1], edge.label).apply(sentence)
        return sentence

    def kept(self, first: Token, second: Token) -> Token:
        return _word_among(first, second, self.unusual_tags)

    def values(self, sentence: Sentence) -> tuple[str, str]:
        first, second = self._pair(sentence)
        return f"{first.form} {second.form}", first.form + second.form

    def _pair(self, sentence: Sentence) -> tuple[Token, Token]:
        first = token_of(sentence, self.node)
        if first is sentence.tokens[-1]:
            raise EditRefusedError(f"“{first.form}” is the last word; there is none to merge with.")
        second = sentence.tokens[sentence.tokens.index(first) + 1]
        if self.value not in (None, second.id):
            raise EditRefusedError(f"“{first.form}” is now followed by another word.")
        return first, second


def _word_among(first: Token, second: Token, unusual_tags: tuple[str, ...]) -> Token:
    def is_punctuation(token: Token) -> bool:
        by_tag = is_stts_punctuation(token.tag) != (token.tag in unusual_tags)
        return by_tag or bool(_punctuation_tag(token.form))

    return second if is_punctuation(first) and not is_punctuation(second) else first


def _punctuation_tag(form: str) -> str | None:
    return next((tag for tag, signs in SIGNS.items() if not form.strip(signs)), None)
