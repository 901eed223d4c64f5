"""The edits by which a tree would come to the parser's reading of a word."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from conversion import edits as e
from conversion.converter import Conversion
from conversion.diagnosis.audit.disagreements import Disagreement
from conversion.diagnosis.nodes import PHRASE, WORD, Nodes
from conversion.diagnosis.wording import likelier
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import Node, Token

Edits = tuple[e.Edit, ...]
Wrappers = Mapping[str, tuple[str, str]]  # for a tag, the category it heads and its label there

_SAMPLE = 200_000  # nodes


def usual_wrappers(nodes: Nodes) -> Wrappers:
    phrases = np.flatnonzero(nodes.kind[:_SAMPLE] == PHRASE)
    phrases = phrases[nodes.kind[nodes.head[phrases]] == WORD]
    heads = nodes.head[phrases]
    columns = nodes.symbol[heads], nodes.symbol[phrases], nodes.label[heads]
    counts = Counter(zip(*(map(nodes.names.__getitem__, c.tolist()) for c in columns), strict=True))
    return {tag: (category, label) for (tag, category, label), _ in counts.most_common()[::-1]}


class Readings:
    def __init__(self, tree: Hierarchy, conversion: Conversion, wrappers: Wrappers) -> None:
        self._tree, self._choices, self._wrappers = tree, conversion.choices, wrappers
        self._tokens = tree.sentence.tokens

    def edits(self, disagreement: Disagreement, others: Sequence[Disagreement]) -> Iterator[Edits]:
        """Alone, and together with each other change that belongs to it."""
        own = list(self._alone(disagreement))
        yield from own
        for other in others:
            if other is not disagreement and _belong_together(disagreement, other):
                yield from (a + b for a in own for b in islice(self._alone(other), 2))

    def message(self, disagreement: Disagreement) -> str:
        node, value = disagreement.node, disagreement.likelier
        if disagreement.target != "attachment":
            edit = e.SetPos if disagreement.target == "tag" else e.SetLabel
            return likelier(self._tree, edit(node, value))
        name = self._tree.describe(self._tree.nodes[node])
        if not disagreement.head:
            return f"{name} is likelier to be the root of the sentence."
        head = self._tree.describe(self._tokens[disagreement.head - 1])
        return f"{name} is likelier to depend on {head}, as {value}."

    def _alone(self, disagreement: Disagreement) -> Iterator[Edits]:
        node = self._tree.nodes[disagreement.node]
        if disagreement.target == "tag":
            yield (e.SetPos(node.id, disagreement.likelier),)
            return
        label = (
            ()
            if node.label == disagreement.likelier
            else (e.SetLabel(node.id, disagreement.likelier),)
        )
        if disagreement.target == "label":
            yield label
        elif disagreement.head:
            yield from (moves + label for moves in self._moves(node, disagreement.head))

    def _moves(self, node: Node, head: int) -> Iterator[Edits]:
        word = self._tokens[head - 1]
        if word.parent is None or node in list(self._tree.ancestors(word)):
            return
        # In a flat PP, the noun has dependents though it heads no phrase.
        homes = [phrase.id for phrase in self._headed_by(word)[1:]] or [word.parent]
        yield from ((e.Reattach(node.id, home),) for home in homes if home != node.parent)
        if homes == [word.parent] and word.tag in self._wrappers:
            (category, label), new = self._wrappers[word.tag], e.fresh_id(self._tree.sentence)
            yield (
                e.IntroduceNode(new, category, word.parent, word.label),
                e.Reattach(node.id, new),
                e.Reattach(word.id, new),
                e.SetLabel(word.id, label),
            )

    def _headed_by(self, word: Token) -> list[Node]:
        """The word, and its phrases from the lowest up."""
        found: list[Node] = [word]
        for phrase in self._tree.ancestors(word):
            if phrase.id not in self._choices or self._choices[phrase.id].word != word.id:
                break
            found.append(phrase)
        return found


def _belong_together(one: Disagreement, other: Disagreement) -> bool:
    """They concern one word, or one takes the other's label, as a swapped subject does."""
    both_arcs = "tag" not in (one.target, other.target)
    swapped = one.likelier != one.now and one.likelier == other.now and other.likelier == one.now
    return one.word == other.word or (both_arcs and swapped)
