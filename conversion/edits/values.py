"""Edits that change one value of one node."""

from msgspec.structs import replace

from conversion.edits.base import (
    BaseEdit,
    EditRefusedError,
    checked_name,
    checked_text,
    node_of,
    phrase_of,
    token_of,
    with_node,
)
from conversion.trees import morphology
from conversion.trees.sentence import NO_VALUE, VIRTUAL_ROOT, Sentence


class SetPos(BaseEdit, frozen=True, tag="set-pos"):
    row = "change PoS"
    node: str
    value: str

    def apply(self, sentence: Sentence) -> Sentence:
        token = token_of(sentence, self.node)
        return with_node(sentence, replace(token, tag=checked_name(self.value, "tag")))

    def values(self, sentence: Sentence) -> tuple[str, str]:
        return token_of(sentence, self.node).tag, self.value


class SetCategory(BaseEdit, frozen=True, tag="set-category"):
    row = "change PoS"  # as the paper's authors count it
    node: str
    value: str

    def apply(self, sentence: Sentence) -> Sentence:
        phrase = phrase_of(sentence, self.node)
        return with_node(sentence, replace(phrase, category=checked_category(self.value)))

    def values(self, sentence: Sentence) -> tuple[str, str]:
        return phrase_of(sentence, self.node).category, self.value


class SetLabel(BaseEdit, frozen=True, tag="set-label"):
    row = "change function label"
    node: str
    value: str

    def apply(self, sentence: Sentence) -> Sentence:
        node = node_of(sentence, self.node)
        return with_node(sentence, replace(node, label=checked_name(self.value, "label")))

    def values(self, sentence: Sentence) -> tuple[str, str]:
        return node_of(sentence, self.node).label, self.value


class SetHead(BaseEdit, frozen=True, tag="set-head"):
    """`value` is a word's id, or None to leave the choice to the rules again."""

    row = "manual head"
    node: str
    value: str | None
    only_resolving: bool = False

    def apply(self, sentence: Sentence) -> Sentence:
        head = token_of(sentence, self.value).id if self.value else None
        limited = self.only_resolving and head is not None
        phrase = replace(phrase_of(sentence, self.node), head=head, head_only_resolving=limited)
        return with_node(sentence, phrase)

    def values(self, sentence: Sentence) -> tuple[str, str]:
        def name(word: str | None) -> str:
            return token_of(sentence, word).form if word and sentence.find(word) else "by rule"

        return name(phrase_of(sentence, self.node).head), name(self.value)


class SetForm(BaseEdit, frozen=True, tag="set-form"):
    node: str
    value: str

    def apply(self, sentence: Sentence) -> Sentence:
        token = token_of(sentence, self.node)
        return with_node(sentence, replace(token, form=checked_text(self.value, "form")))

    def values(self, sentence: Sentence) -> tuple[str, str]:
        return token_of(sentence, self.node).form, self.value


class SetLemma(BaseEdit, frozen=True, tag="set-lemma"):
    node: str
    value: str

    def apply(self, sentence: Sentence) -> Sentence:
        token = token_of(sentence, self.node)
        return with_node(sentence, replace(token, lemma=checked_text(self.value, "lemma")))

    def values(self, sentence: Sentence) -> tuple[str, str]:
        return token_of(sentence, self.node).lemma or NO_VALUE, self.value


class SetMorph(BaseEdit, frozen=True, tag="set-morph"):
    """Without `features`, they follow the string if the sentence writes features at all."""

    node: str
    value: str
    features: dict[str, str] | None = None

    def apply(self, sentence: Sentence) -> Sentence:
        token, morph = token_of(sentence, self.node), checked_name(self.value, "morphology")
        features = self.features
        if features is None:
            if morph == token.morph == morphology.written(token):
                return sentence
            written = any(map(morphology.written_features, sentence.tokens))
            features = dict(morphology.parse_morph(morph)) if written else {}
        if unknown := features.keys() - morphology.FEATURES:
            raise EditRefusedError(
                f"{min(unknown)} is not one of {', '.join(morphology.FEATURES)}."
            )
        attributes = {k: v for k, v in token.attributes.items() if k not in morphology.FEATURES}
        attributes |= {k: checked_name(v, k) for k, v in features.items() if v != NO_VALUE}
        return with_node(sentence, replace(token, morph=morph, attributes=attributes))

    def values(self, sentence: Sentence) -> tuple[str, str]:
        return morphology.written(token_of(sentence, self.node)), self.value


def checked_category(value: str) -> str:
    if value == VIRTUAL_ROOT:
        raise EditRefusedError("VROOT is the virtual root, and cannot be a phrase's category.")
    return checked_name(value, "category")
