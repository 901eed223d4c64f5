"""What a conversion returns."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from conversion.schemes.rules import EMPTY_TAG
from conversion.schemes.scheme import Scheme
from conversion.trees.sentence import Sentence, Token

FailureCode = Literal["no-head", "several-heads", "no-rule", "several-roots", "broken-graph"]
UDFailureCode = Literal[
    "ud-unknown-tag",
    "ud-no-relation",
    "ud-two-subjects",
    "ud-two-objects",
    "ud-invalid",
    "ud-override",
]
UD_PREFIX = "ud-"  # of the codes that do not concern TIGER's dependencies
EMPTY_FORM = "<empty>"


class Failure(Struct, frozen=True):
    code: FailureCode | UDFailureCode
    node: str | None
    category: str  # the node's category or tag
    title: str
    found: str
    wanted: str
    briefly: str = ""  # what is wanted, where the whole of it is long

    @property
    def message(self) -> str:
        return f"{self.title}. Found {self.found}. Wanted {self.wanted}."

    @property
    def is_ud(self) -> bool:
        return self.code.startswith(UD_PREFIX)


class Choice(Struct, frozen=True, gc=False):
    """How one phrase got its head."""

    by: Literal["rule", "hand", "ellipsis"]
    word: str | None  # a token's id, a phrase's for its empty head, None for a failed phrase
    rule: int | None = None  # an index into RuleSet.rules
    inner_rule: int | None = None  # in a flat phrase, the one that found the inner head


class Dependencies(Struct, frozen=True, array_like=True, gc=False):
    """The output tokens as columns."""

    nodes: list[str]  # token ids; an empty head that is kept has the id of its phrase
    tags: list[str]
    heads: list[int | None]  # from 1, 0 for a root, None where a failure leaves it open
    labels: list[str]
    verb_types: dict[str, str] = {}  # of the empty heads that are kept

    def tokens(self, sentence: Sentence) -> list[Token]:
        """The tokens that the columns describe, tagged as the output tags them."""
        own = list(sentence.tokens)
        if self.tags == [token.tag for token in own] and not self.verb_types:
            return own  # as a rule, none is added, left out or tagged otherwise
        by_id = {token.id: token for token in sentence.tokens}
        for node, verb_type in self.verb_types.items():
            attributes = {"vtype": verb_type}
            by_id[node] = Token(
                node, EMPTY_FORM, EMPTY_TAG, lemma=EMPTY_FORM, attributes=attributes
            )
        return [
            token if (token := by_id[node]).tag == tag else replace(token, tag=tag)
            for node, tag in zip(self.nodes, self.tags, strict=True)
        ]

    def arcs(self) -> dict[str, tuple[str | None, str]]:
        """Each attached token's head and label by id, which compares across edits."""
        return {
            node: (self.nodes[head - 1] if head else None, label)
            for node, head, label in zip(self.nodes, self.heads, self.labels, strict=True)
            if head is not None
        }


class Conversion(Struct, frozen=True):
    dependencies: Dependencies  # partial where there are failures
    failures: list[Failure]
    choices: dict[str, Choice]  # by phrase id
    elliptical: bool
    scheme: Scheme  # by which it told punctuation from words
