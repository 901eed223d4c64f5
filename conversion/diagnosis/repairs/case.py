"""One failure, and what is known of the nodes around it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise, zip_longest
from typing import NamedTuple, TypeVar

from conversion import edits as e
from conversion.converter import Conversion, Failure
from conversion.converter.draft import without_virtual_roots
from conversion.diagnosis.alternatives import Alternative, LabelledAlternative
from conversion.diagnosis.checks import Violation, checks_for, violations
from conversion.diagnosis.repairs.parse import Parse
from conversion.diagnosis.repairs.roles import Role, Roles
from conversion.diagnosis.targets import ATTACHMENT, CATEGORY, TAG, Target
from conversion.schemes.rules import RuleSet
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import Node, Phrase, Token, symbol

MOST_NODES = 12  # of one phrase, that are tried as its head
_MOST_RELABELLED = 5
_TAG_WORTH_TRYING = -2.0  # in log odds against the actual tag

Item = TypeVar("Item")


class Candidate(NamedTuple):
    """Labels that these edits leave out of place are chosen anew before it is weighed."""

    edits: tuple[e.Edit, ...]
    reason: str = ""  # what it does for the tree, where the counts cannot say


@dataclass(eq=False)
class Case:
    """One failure, with the predictions for the nodes around it."""

    tree: Hierarchy
    conversion: Conversion
    failure: Failure
    rules: RuleSet
    roles: Roles
    parse: Parse
    predictions: dict[tuple[str, str], list[Alternative]] = field(default_factory=dict)
    labelled: dict[str, list[LabelledAlternative]] = field(default_factory=dict)

    @property
    def phrase(self) -> Phrase | None:
        """The one that has no single head."""
        about_heads = self.failure.code in ("no-head", "several-heads", "no-rule")
        return self.tree.phrases[self.failure.node or ""] if about_heads else None

    @cached_property
    def roots(self) -> list[Node]:
        """Where there are several."""
        if self.failure.code != "several-roots":
            return []
        converted = set(self.conversion.dependencies.nodes)  # layout tokens are not among them
        sentence = without_virtual_roots(self.tree.sentence, self.rules)
        roots = self._without_punctuation(Hierarchy(sentence).children[None])
        return [root for root in roots if isinstance(root, Phrase) or root.id in converted]

    @cached_property
    def rivals(self) -> list[Node]:
        """The children that may be the head, where there are several."""
        if self.failure.code != "several-heads" or self.phrase is None:
            return []
        flat = self.rules.flat.get(self.phrase.category)
        categories = [self.phrase.category, *([flat.inner] if flat else [])]
        rules = [rule for name in categories for _, rule in self.rules.rules_for(name)]
        labels = {label for rule in rules if rule.pick == "only" for label in rule.labels}
        return [child for child in self.children(self.phrase.id) if child.label in labels]

    @cached_property
    def suspects(self) -> list[Node]:
        """The nodes that the failure casts doubt on."""
        if self.phrase:
            return [self.phrase, *(self.rivals or self.children(self.phrase.id))[:MOST_NODES]]
        if self.roots:
            main = self.largest(self.roots)
            return [root for root in self.roots if root is not main]
        return [node for node in self.tree.sentence.nodes() if node.id == self.failure.node]

    @cached_property
    def at_fault(self) -> list[str]:
        """The ids of the suspects and their head words, apart from where other failures lie."""
        nodes = *self.suspects, *map(self.head_word, self.suspects)
        elsewhere = {f.node for f in self.conversion.failures if f is not self.failure}
        return sorted({node.id for node in nodes if node and node.id not in elsewhere})

    @cached_property
    def gaps(self) -> int:
        return self.gaps_in(self.tree)

    @cached_property
    def words(self) -> list[Token]:
        return [token for token in self.tree.sentence.tokens if not self.is_punctuation(token)]

    @cached_property
    def violations(self) -> list[Violation]:
        return quick_violations(self.tree, self.conversion, self.rules)

    def is_punctuation(self, node: Node) -> bool:
        return isinstance(node, Token) and self.rules.scheme.is_punctuation(node.tag)

    def gaps_in(self, tree: Hierarchy) -> int:
        """How often other words interrupt a phrase, which is where branches cross."""
        tokens, spans = tree.sentence.tokens, map(tree.positions.__getitem__, tree.phrases)
        broken = [span for span in spans if span and span[-1] - span[0] >= len(span)]
        if not broken:
            return 0
        words = [n for n, token in enumerate(tokens) if not self.is_punctuation(token)]
        ranks = {position: rank for rank, position in enumerate(words)}
        ranked = ([ranks[n] for n in span if n in ranks] for span in broken)
        return sum(right > left + 1 for span in ranked for left, right in pairwise(span))

    def children(self, parent: str | None) -> list[Node]:
        return self._without_punctuation(self.tree.children[parent])

    def largest(self, nodes: Iterable[Node]) -> Node:
        return max(nodes, key=lambda node: len(self.tree.positions[node.id]))

    def head_word(self, node: Node) -> Token | None:
        choice = self.conversion.choices.get(node.id)
        word = self.tree.nodes.get(choice.word or "") if choice else node
        return word if isinstance(word, Token) else None

    def neighbours(self, node: Node) -> list[Token]:
        """The word before the node and the word after it."""
        tokens, span = self.tree.sentence.tokens, self.tree.positions[node.id] or [0]
        sides = reversed(tokens[: span[0]]), tokens[span[-1] + 1 :]
        nearest = (next((t for t in side if not self.is_punctuation(t)), None) for side in sides)
        return [word for word in nearest if word]

    def head_roles(self, node: Node, tag: str | None = None) -> list[Role]:
        """Where the corpus has such a node as a head; or such a word, if it had this tag."""
        word = self.head_word(node)
        return self.roles.as_head(tag or symbol(node), tag or (word.tag if word else ""))

    def nodes_to_predict(self, target: Target) -> list[str]:
        if target is CATEGORY:
            return [self.phrase.id] if self.phrase else []
        if target is ATTACHMENT:
            return [rival.id for rival in self.rivals[:MOST_NODES]]
        nodes = [node for node in self.suspects[: MOST_NODES + 1] if node is not self.phrase]
        if target is TAG:
            return [word.id for word in map(self.head_word, nodes) if word]
        return [node.id for node in nodes if self.phrase]

    def nodes_to_relabel(self, target: Target) -> list[str]:
        """A loose root needs a parent and a label; a rival head may need a tag and a label."""
        nodes = self.roots if target is ATTACHMENT else self.rivals
        return [n.id for n in nodes[:_MOST_RELABELLED] if target is not TAG or isinstance(n, Token)]

    def predicted(self, target: Target, node: Node | None) -> list[Alternative]:
        return self.predictions.get((target.name, node.id), []) if node else []

    def other_tags(self, node: Node) -> list[str]:
        """The few that the parser or the counts find likely for a word, the best first."""
        if isinstance(node, Phrase):
            return []
        counted = [tag for tag, gain in self.predicted(TAG, node)[:2] if gain > _TAG_WORTH_TRYING]
        tags = dict.fromkeys([*self.parse.tags(node.id), *counted])
        return [tag for tag in tags if tag != node.tag][:2]

    def _without_punctuation(self, nodes: list[Node]) -> list[Node]:
        return [node for node in nodes if not self.is_punctuation(node)]


def quick_violations(tree: Hierarchy, conversion: Conversion, rules: RuleSet) -> list[Violation]:
    is_tree = all(failure.code != "broken-graph" for failure in conversion.failures)
    return violations(tree, checks_for(rules, quick=True)) if is_tree else []


def in_turns(sources: Iterable[Iterable[Item]]) -> Iterator[Item]:
    """The first of each, then the second of each: so any limit leaves the best of every kind."""
    return filter(None, chain.from_iterable(zip_longest(*sources)))
