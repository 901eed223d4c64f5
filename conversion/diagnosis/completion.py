"""Completing an edit that an annotator has begun: the new parent or category, and the labels.

Each parent or category gives a draft of the sentence. The model labels every draft, and then
the drafts are weighed against each other.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from conversion.converter import convert
from conversion.diagnosis.alternatives import Predictor
from conversion.diagnosis.arrays import Floats
from conversion.diagnosis.model import Model
from conversion.diagnosis.nodes import code
from conversion.diagnosis.placements import Placements
from conversion.diagnosis.targets import ATTACHMENT, CATEGORY, LABEL, Target, templates
from conversion.edits import IntroduceNode, Reattach, SetLabel, perform
from conversion.learning.prediction import Prediction
from conversion.schemes.rules import RuleSet
from conversion.schemes.scheme import Kind
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import NO_VALUE, Node, Phrase, Sentence, Token

NEW = "new"  # the id of the new phrase

_MOST_PARENTS = 24
_MOST_ROUNDS = 4
_DRAFTS_RECONSIDERED, _LABELS_RECONSIDERED = 3, 4
_WORST_SCORE, _RULED_OUT = -20.0, -1000.0
_LABEL_UNDER_CATEGORY = templates("label", "parent.symbol")

# On the scale of the model's log probabilities.
_FOR_KEEPING_A_LABEL = 2.0  # in choosing it
_PER_LABEL_KEPT = 3.5  # in weighing a draft
_PER_FAILURE = 3.0
_PER_DISCONTINUOUS_PHRASE = 2.0
_PER_OPEN_ARC = 1.0
_OWN_WEIGHTS = {"attachment": 1.0, "category": 2.5}
_PARSER_WEIGHTS = {"attachment": 3.0, "category": 1.0}


class Completion(NamedTuple):
    value: str | None  # a parent's id or None for none, or a category
    labels: dict[str, str]  # by node


class _Draft(NamedTuple):
    value: str | None
    sentence: Sentence
    labels: dict[str, str]

    def labelled(self, labels: dict[str, str]) -> "_Draft":
        sentence = self.sentence
        for node, label in labels.items():
            sentence = SetLabel(node, label).apply(sentence)
        return _Draft(self.value, sentence, self.labels | labels)


@dataclass(frozen=True)
class Completer:
    model: Model
    rules: RuleSet
    sentence: Sentence
    prediction: Prediction | None = None

    def parents(self, nodes: Sequence[Node]) -> list[Completion]:
        """The nearest phrases that the nodes can move under, and None, likeliest first."""
        drafts = [
            _Draft(parent, perform(self.sentence, moves).sentence, {})
            for parent in [*_nearest_parents(Hierarchy(self.sentence), nodes), None]
            if any(node.parent != parent for node in nodes)
            if (moves := [Reattach(node.id, parent) for node in nodes])
        ]
        if not drafts or not self._values(LABEL, "labels"):
            return []
        drafts = self._labelled(drafts, self._with_labels(nodes))
        return [
            Completion(parent, labels if parent else dict.fromkeys(labels, NO_VALUE))
            for parent, labels in self._ranked(drafts, ATTACHMENT, [node.id for node in nodes])
        ]

    def phrases(self, nodes: Sequence[Node], parent: str | None) -> list[Completion]:
        """The categories for a new phrase over the nodes, likeliest first."""
        drafts = []
        for category in self._values(CATEGORY, "categories"):
            moves = (Reattach(node.id, NEW) for node in nodes)
            grouped = perform(self.sentence, [IntroduceNode(NEW, category, parent), *moves])
            drafts.append(_Draft(category, grouped.sentence, {}))
        if not drafts or not self._values(LABEL, "labels"):
            return []
        drafts = self._labelled(drafts, [NEW] * bool(parent) + self._with_labels(nodes))
        return self._ranked(drafts, CATEGORY, [NEW])

    def _values(self, target: Target, kind: Kind) -> list[str]:
        """Those that the corpus uses, without its typos."""
        codes = self.model.classifiers[target.name].values.tolist()
        names = map(self.model.names.__getitem__, codes)
        return sorted(name for name in names if self.rules.scheme.allows(kind, name))

    def _with_labels(self, nodes: Sequence[Node]) -> list[str]:
        """The model knows nothing of the labels of punctuation."""
        is_punctuation = self.rules.scheme.is_punctuation
        return [n.id for n in nodes if not (isinstance(n, Token) and is_punctuation(n.tag))]

    def _present_labels(self) -> dict[str, str]:
        return {node.id: node.label for node in self.sentence.nodes() if node.label != NO_VALUE}

    def _placed(self, drafts: Sequence[_Draft], nodes: Sequence[str]) -> Placements:
        predictor = Predictor(self.model, [Hierarchy(draft.sentence) for draft in drafts])
        rows = predictor.rows((number, node) for number in range(len(drafts)) for node in nodes)
        return Placements.actual(predictor.nodes, rows)

    def _labelled(self, drafts: list[_Draft], nodes: list[str]) -> list[_Draft]:
        """First all nodes get their best label. As sisters bear on each other, the one that then
        fits worst is labelled anew, a few times over."""
        if not nodes:
            return drafts
        labels = self._values(LABEL, "labels")
        chosen = self._label_scores(drafts, nodes, labels).argmax(axis=2)
        drafts = [
            draft.labelled({node: labels[best] for node, best in zip(nodes, row, strict=True)})
            for draft, row in zip(drafts, chosen, strict=True)
        ]
        unsettled = list(range(len(drafts))) if len(nodes) > 1 else []
        for _ in range(_MOST_ROUNDS):
            if not unsettled:
                break
            scores = self._label_scores([drafts[number] for number in unsettled], nodes, labels)
            gains = scores - np.take_along_axis(scores, chosen[unsettled, :, None], axis=2)
            improved = {n: gain for n, gain in zip(unsettled, gains, strict=True) if gain.max() > 0}
            for number, gain in improved.items():
                node, label = divmod(int(gain.argmax()), len(labels))
                chosen[number, node] = label
                drafts[number] = drafts[number].labelled({nodes[node]: labels[label]})
            unsettled = list(improved)
        return drafts

    def _label_scores(self, drafts: list[_Draft], nodes: list[str], labels: list[str]) -> Floats:
        """By draft, node and label."""
        placed, present = self._placed(drafts, nodes), self._present_labels()
        options = placed[np.repeat(np.arange(len(placed)), len(labels))]
        options.label = np.tile(np.array([*map(code, labels)], np.uint32), len(placed))
        classifier = self.model.classifiers[LABEL.name]
        scores = classifier.scores(options, counted=False)
        # Roots make `--` common, but under a phrase it is right only where the corpus has it.
        (seen,), _ = classifier.counts(options, _LABEL_UNDER_CATEGORY, counted=False)
        scores[(options.label == code(NO_VALUE)) & (seen == 0)] = _RULED_OUT
        scores = scores.reshape(len(drafts), len(nodes), len(labels))
        kept = np.array([[present.get(node) == label for label in labels] for node in nodes])
        scores += _FOR_KEEPING_A_LABEL * kept
        return scores

    def _ranked(self, drafts: list[_Draft], target: Target, nodes: list[str]) -> list[Completion]:
        """The counts cannot tell a subject from an object, so the best drafts get a second look."""
        weighed = self._weighed(drafts, target, nodes)
        if others := self._runners_up([draft for _, draft in weighed[:_DRAFTS_RECONSIDERED]]):
            weighed = sorted(weighed + self._weighed(others, target, nodes), key=itemgetter(0))
        best: dict[str | None, Completion] = {}
        for _, draft in weighed:
            best.setdefault(draft.value, Completion(draft.value, draft.labels))
        return list(best.values())

    def _runners_up(self, drafts: list[_Draft]) -> list[_Draft]:
        """With other likely labels for the first node, which is the new phrase if there is one."""
        if not (self.prediction and drafts[0].labels):
            return []
        node, labels = next(iter(drafts[0].labels)), self._values(LABEL, "labels")
        orders = np.argsort(-self._label_scores(drafts, [node], labels)[:, 0])
        return [
            draft.labelled({node: labels[other]})
            for draft, order in zip(drafts, orders, strict=True)
            for other in order[:_LABELS_RECONSIDERED]
        ]

    def _weighed(
        self, drafts: list[_Draft], target: Target, nodes: list[str]
    ) -> list[tuple[float, _Draft]]:
        """Each with its cost, the best first. The value that is asked for counts extra."""
        placed = self._placed(drafts, nodes)
        asked_for = self.model.classifiers[target.name].scores(placed, counted=False)
        scores = np.clip(asked_for, _WORST_SCORE, 0).reshape(len(drafts), -1).sum(axis=1)
        scores = scores * _OWN_WEIGHTS[target.name] + self.model.plausibility(placed.nodes)
        scores += np.array([self._beyond_the_model(draft, target) for draft in drafts])
        return sorted(zip(-scores, drafts, strict=True), key=itemgetter(0))

    def _beyond_the_model(self, draft: _Draft, target: Target) -> float:
        conversion = convert(draft.sentence, self.rules)
        kept = draft.labels.items() & self._present_labels().items()
        score = _PER_LABEL_KEPT * len(kept) - _PER_FAILURE * len(conversion.failures)
        score -= _PER_DISCONTINUOUS_PHRASE * self._discontinuous_phrases(draft.sentence)
        if self.prediction:
            parsed = self.prediction.log_probability(draft.sentence, conversion)
            # An arc that a failure leaves open must not be the cheapest of all.
            parsed -= _PER_OPEN_ARC * conversion.dependencies.heads.count(None)
            score += _PARSER_WEIGHTS[target.name] * parsed
        return score

    def _discontinuous_phrases(self, sentence: Sentence) -> int:
        """How many there are. Punctuation makes no gap."""
        tree, is_punctuation = Hierarchy(sentence), self.rules.scheme.is_punctuation
        words = {n for n, token in enumerate(sentence.tokens) if not is_punctuation(token.tag)}
        spans = filter(None, (tree.positions[phrase.id] for phrase in tree.bottom_up))
        return sum(not words.isdisjoint({*range(own[0], own[-1])}.difference(own)) for own in spans)


def _nearest_parents(tree: Hierarchy, nodes: Sequence[Node]) -> list[str]:
    covered = [position for node in nodes for position in tree.positions[node.id]] or [0]
    first, last, moved = min(covered), max(covered), {node.id for node in nodes}

    def gap(phrase: Phrase) -> int:
        own = tree.positions[phrase.id]
        return max(own[0] - last, first - own[-1], 0) if own else 0

    for phrase in reversed(tree.bottom_up):
        if phrase.parent in moved:
            moved.add(phrase.id)
    legal = [phrase for phrase in tree.bottom_up if phrase.id not in moved]
    return [phrase.id for phrase in sorted(legal, key=gap)[:_MOST_PARENTS]]
