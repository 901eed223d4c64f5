"""The other values that the model predicts for some nodes of some sentences, all at once."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from conversion.diagnosis.arrays import Floats, Rows, group_starts
from conversion.diagnosis.model import Model
from conversion.diagnosis.nodes import Nodes, node_at
from conversion.diagnosis.placements import Placements
from conversion.diagnosis.targets import ATTACHMENT, LABEL, Target
from conversion.trees.hierarchy import Hierarchy

Place = tuple[int, str]  # a sentence's number, and a node's id

_BEST_LABELLED = 4
_LABELS_SCORED = 5  # in full, for each other value


class Alternative(NamedTuple):
    value: str  # a tag, category or label, or a parent's id
    gain: float  # log odds against the actual value


class LabelledAlternative(NamedTuple):
    """Another value, with the label that then fits best."""

    value: str
    label: str
    score: float


class Predictor:
    def __init__(self, model: Model, trees: Sequence[Hierarchy]) -> None:
        self.model, self.trees = model, trees
        self.nodes = Nodes.of(trees, model.scheme)

    def rows(self, places: Iterable[tuple[int, str | None]]) -> Rows:
        """What is no node of its sentence gets the row of the virtual root."""
        rows = []
        for number, node in places:
            ids = list(self.trees[number].nodes)
            rows.append(self.nodes.starts[number] + [*ids, node].index(node))
        return np.array(rows, np.intp)

    def alternatives(
        self, target: Target, places: Iterable[Place], *, only_likely: bool = False
    ) -> dict[Place, list[Alternative]]:
        """Best first, without the actual one. Nodes without this target are left out."""
        classifier = self.model.classifiers[target.name]
        rows = np.unique(self.rows(places))
        rows = rows[np.isin(rows, target.rows(self.nodes))]
        if not len(rows):
            return {}
        if only_likely:
            options = classifier.likely_options(self.nodes, rows, counted=False)
        else:
            options = classifier.options(self.nodes, rows)
        scores = classifier.scores(options, counted=False)
        sizes = np.diff(group_starts(options.node), append=len(options))
        gains = scores - np.repeat(scores[options.is_actual], sizes)
        order = _best_first(options, gains)
        order = order[~options.is_actual[order]]
        found: dict[int, list[Alternative]] = {row: [] for row in rows.tolist()}
        alternatives = map(Alternative, self._values(target, options[order]), gains[order].tolist())
        for row, alternative in zip(options.node[order].tolist(), alternatives, strict=True):
            found[row].append(alternative)
        return {self._place(row): alternatives for row, alternatives in found.items()}

    def labelled_alternatives(
        self, target: Target, places: Iterable[Place]
    ) -> dict[Place, list[LabelledAlternative]]:
        """For nodes whose label cannot stay, so that neither change makes sense alone."""
        classifier = self.model.classifiers[target.name]
        labeller = self.model.classifiers[LABEL.name]
        options = classifier.options(self.nodes, np.unique(self.rows(places)))
        options = options[~options.is_actual]
        labels = labeller.values
        if not len(options) or not len(labels):
            return {}
        pairs = options[np.repeat(np.arange(len(options)), len(labels))]
        pairs.label = np.tile(labels, len(options))
        rough = labeller.rough_scores(pairs, counted=False)
        pairs = pairs[_best_of_each(rough, len(options), _LABELS_SCORED)]
        fits = labeller.scores(pairs, counted=False)
        best_fitting = _best_of_each(fits, len(options), 1)
        pairs = pairs[best_fitting]
        scores = fits[best_fitting] + classifier.scores(pairs, counted=False)
        values = self._values(target, pairs)
        found: dict[Place, list[LabelledAlternative]] = {}
        for index in _best_first(pairs, scores):
            if len(best := found.setdefault(self._place(pairs.node[index]), [])) < _BEST_LABELLED:
                label = self.model.names[int(pairs.label[index])]
                best.append(LabelledAlternative(values[index], label, float(scores[index])))
        return found

    def _values(self, target: Target, options: Placements) -> list[str]:
        if target is ATTACHMENT:
            return [self._place(row)[1] for row in options.parent.tolist()]
        return [self.model.names[code] for code in target.values(options).tolist()]

    def _place(self, row: int) -> Place:
        number, offset = self.nodes.locate(row)
        return number, node_at(self.trees[number].sentence, offset).id


def _best_of_each(scores: Floats, groups: int, most: int) -> Rows:
    """The places of the best scores, in each of several groups of one size."""
    table = scores.reshape(groups, -1)
    best = np.argsort(-table, kind="stable")[:, :most]
    return (best + np.arange(groups)[:, None] * table.shape[1]).ravel()


def _best_first(options: Placements, scores: Floats) -> Rows:
    return np.lexsort((-scores, options.node))
