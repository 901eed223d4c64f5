"""The dependency tree under construction."""

import re

from msgspec.structs import replace

from conversion.converter.result import Choice, Dependencies, Failure
from conversion.schemes.rules import EMPTY_TAG, RuleSet
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import NO_VALUE, Phrase, Sentence, Token

ROOT = -1
UNKNOWN_TAG = "<?>"
_LAYOUT_FORM = re.compile(r"</?[A-Za-z][^<>]*>")


class Draft:
    """Words are indexes into the columns: the tokens first, then the words made up for phrases.

    A made-up word is an empty head, or a placeholder that lets work go on above a failed phrase.
    """

    def __init__(self, sentence: Sentence, rules: RuleSet) -> None:
        if rules.drop_name_classes:
            phrases = [replace(p, category=p.plain_category) for p in sentence.phrases]
            sentence = replace(sentence, phrases=tuple(phrases))
        self.sentence = sentence = without_virtual_roots(sentence, rules)
        self.rules, self.rankings = rules, rules.rankings
        self.is_punctuation = rules.scheme.is_punctuation
        self.hierarchy = Hierarchy(sentence)
        self.tokens = tokens = sentence.tokens
        if rules.drop_layout_tokens:
            self.tokens = tokens = tuple(t for t in tokens if t.tag != NO_VALUE or not is_layout(t))
        self.ids = [token.id for token in tokens]
        self.tags = [token.tag for token in tokens]
        if rules.read_tags_as:
            self.tags = [rules.read_tags_as.get(tag, tag) for tag in self.tags]
        self.labels = [token.label for token in tokens]
        self.parents = [token.parent for token in tokens]
        self.heads: list[int | None] = [None] * len(tokens)
        self.order = list(range(len(tokens)))  # the words to write out
        self.empty_heads: dict[int, Phrase] = {}
        self.unsure: set[int] = set()  # heads that may change once a failure below is repaired
        self.choices: dict[str, Choice] = {}
        self.failures: list[Failure] = []

    def add_empty_head(self, phrase: Phrase) -> int:
        word = self._add_word(phrase, EMPTY_TAG)
        self.empty_heads[word] = phrase
        return word

    def add_placeholder(self, phrase: Phrase) -> int:
        word = self._add_word(phrase, UNKNOWN_TAG)
        self.unsure.add(word)
        return word

    def dependents(self, head: int) -> list[int]:
        return [word for word, its_head in enumerate(self.heads) if its_head == head]

    def dependencies(self) -> Dependencies:
        order, count = self.order, len(self.tokens)
        if len(order) == count:  # no empty head stands among the tokens
            heads = [None if h is None or h >= count else h + 1 for h in self.heads[:count]]
            return Dependencies(self.ids[:count], self.tags[:count], heads, self.labels[:count])
        numbers: dict[int | None, int] = {word: number for number, word in enumerate(order, 1)}
        numbers[ROOT] = 0
        return Dependencies(
            [self.ids[word] for word in order],
            [self.tags[word] for word in order],
            [numbers.get(self.heads[word]) for word in order],
            [self.labels[word] for word in order],
            {p.id: self.rules.empty_heads[p.category] for p in self.empty_heads.values()},
        )

    def _add_word(self, phrase: Phrase, tag: str) -> int:
        self.ids.append(phrase.id)
        self.tags.append(tag)
        self.labels.append(NO_VALUE)
        self.heads.append(None)
        return len(self.ids) - 1


def without_virtual_roots(sentence: Sentence, rules: RuleSet) -> Sentence:
    """A top node such as ROOT is no phrase. It stays in the tree since files name it by its id."""
    if sentence.stray_edges or sentence.renamed:
        return sentence  # its failures name the nodes as they are
    while tops := {
        phrase.id
        for phrase in sentence.phrases
        if phrase.parent is None and rules.is_virtual_root(phrase.category) and not phrase.head
    }:
        tokens = [replace(t, parent=None) if t.parent in tops else t for t in sentence.tokens]
        kept = [phrase for phrase in sentence.phrases if phrase.id not in tops]
        phrases = [replace(p, parent=None) if p.parent in tops else p for p in kept]
        sentence = replace(sentence, tokens=tuple(tokens), phrases=tuple(phrases))
    return sentence


def is_layout(token: Token) -> bool:
    return token.parent is None and _LAYOUT_FORM.fullmatch(token.form) is not None
