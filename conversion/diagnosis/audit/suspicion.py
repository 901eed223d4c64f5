"""The odds that a node's tag, category, label or attachment is a slip for another."""

from typing import NamedTuple

import numpy as np

from conversion.diagnosis.arrays import Floats, Rows, group_starts, softmax
from conversion.diagnosis.classifier import Classifier
from conversion.diagnosis.nodes import Nodes
from conversion.diagnosis.placements import Placements
from conversion.diagnosis.targets import ATTACHMENT, TAG

# Every node is scored as it stands. Only the least likely are compared with all other values.
_SHARE_COMPARED, _FEWEST_COMPARED = 0.03, 4_000
_NODES_AT_ONCE, _NODES_IN_MEMORY = 1_000, 30_000
_ALTERNATIVES = 2

# Log odds before any evidence. Tags lead, as they do among the errors in Seeker & Kuhn's Table 4.
_PRIORS = {"tag": -1.0, "label": -3.0, "attachment": -4.5, "category": -5.0}
_FAR_PARENT = 0.1
_SHARE_OF_MIX_UPS = 0.7


class Suspicions(NamedTuple):
    """Other values of one target, the likeliest first for each node."""

    proposals: Placements
    odds: Floats  # log odds that the proposal is what the annotator meant


def suspicions(classifier: Classifier, nodes: Nodes, audited: int, wanted: Rows) -> Suspicions:
    """In the first `audited` sentences, which were counted. `wanted` rows are always compared."""
    rows = classifier.target.rows(nodes)
    rows = rows[nodes.sentence[rows] < audited]
    scores = classifier.scores(Placements.actual(nodes, rows), counted=True)
    compared = max(_FEWEST_COMPARED, int(_SHARE_COMPARED * len(rows)))
    worst = rows[np.argsort(scores, kind="stable")[:compared]]
    rows = np.union1d(worst, wanted[np.isin(wanted, rows)])
    parts = np.array_split(rows, len(rows) // _NODES_IN_MEMORY + 1)
    found, odds = zip(*(_likeliest(classifier, nodes, part) for part in parts), strict=True)
    return Suspicions(Placements.joined(found), np.concatenate(odds))


def _likeliest(classifier: Classifier, nodes: Nodes, rows: Rows) -> tuple[Placements, Floats]:
    parts = np.array_split(rows, len(rows) // _NODES_AT_ONCE + 1)
    options = Placements.joined(
        [classifier.likely_options(nodes, part, counted=True) for part in parts]
    )
    scores = classifier.scores(options, counted=True)
    starts = group_starts(options.node)
    sizes = np.diff(starts, append=len(options))
    gains = scores - np.repeat(scores[options.is_actual], sizes)
    slips = _slip_chances(classifier, options, softmax(scores, starts), sizes)
    # A long sentence has more places for a false alarm, though it was checked as a whole.
    length = np.log(nodes.sizes[nodes.sentence[options.node]])
    odds = gains + np.log(slips + 1e-9) + _PRIORS[classifier.target.name] - length
    odds[options.is_actual] = -np.inf
    order = np.lexsort((-odds, options.node))
    ranks = np.arange(len(options)) - np.repeat(starts, sizes)
    best = order[(ranks < _ALTERNATIVES) & np.isfinite(odds[order])]
    return options[best], odds[best].astype(np.float32)


def _slip_chances(
    classifier: Classifier, options: Placements, shares: Floats, sizes: Rows
) -> Floats:
    """If an option was meant: how likely a slip would be to give the actual value."""
    nodes, target = options.nodes, classifier.target
    if target is ATTACHMENT:
        now = nodes.parent[options.node]
        near = (nodes.parent[now] == options.parent) | (nodes.parent[options.parent] == now)
        return np.where(near, 1, _FAR_PARENT).astype(np.float32)
    # A rare value is seldom given by accident.
    values, counts = classifier.values, classifier.frequencies
    meant = values.searchsorted(target.values(options))
    actual = np.repeat(meant[options.is_actual], sizes)
    chances = (counts / max(counts.sum(), 1))[actual]
    if target is TAG:
        # People mix up the tags that the model hesitates between.
        table = np.zeros((len(sizes), len(values)), np.float32)
        table[np.repeat(np.arange(len(sizes)), sizes), meant] = shares
        mix_ups = table.T @ table
        np.fill_diagonal(mix_ups, 0)
        mix_ups /= mix_ups.sum(axis=1, keepdims=True) + 1e-9
        chances += _SHARE_OF_MIX_UPS * (mix_ups[meant, actual] - chances)
    return chances.astype(np.float32)
