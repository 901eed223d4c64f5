"""What speaks for a trial or against it, as numbers that `weights` adds up."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

import numpy as np

from conversion import edits as e
from conversion.diagnosis.model import Model
from conversion.diagnosis.nodes import Nodes
from conversion.diagnosis.placements import Placements
from conversion.diagnosis.repairs.case import Case, quick_violations
from conversion.diagnosis.repairs.roots import (
    is_sign,
    loose_alike,
    roots_stand_apart,
    starts_with_numbering,
)
from conversion.diagnosis.repairs.trials import Features, Trial
from conversion.diagnosis.targets import ATTACHMENT, LABEL, TARGETS
from conversion.trees.hierarchy import Hierarchy

_WORST_FIT = -10.0
_TRUST_WITHOUT_TRAINING = 0.25  # its scores are then far below the true log probabilities

_Fits = dict[str, dict[str, float]]  # by what they judge and by node: 0 at best, else negative


def measure(model: Model, trials: Sequence[Trial]) -> None:
    cases = list(dict.fromkeys(trial.case for trial in trials))
    counted = iter(_fits_by_counts(model, [c.tree for c in cases] + [t.tree for t in trials]))
    before = {c: next(counted) | c.parse.fits(c.tree.sentence, c.conversion) for c in cases}
    for trial, fits in zip(trials, counted, strict=True):
        case = trial.case
        if trial.keeps_roots:
            trial.features = _of_keeping_roots(model, case)
        elif all(_makes_punctuation(case, edit) for edit in trial.edits):
            trial.features = {"sign": 1}
        else:
            after = fits | case.parse.fits(trial.tree.sentence, trial.conversion)
            trial.features = {
                **_of_fits(trial, before[case], after),
                **_of_edits(trial),
                "unusual label": len(trial.misfits),
                "gap": _new_gaps(trial),
                "empty head": max(_empty_heads(trial) - _empty_heads(case), 0),
                "failure": max(
                    len(trial.conversion.failures) - len(case.conversion.failures) + 1, 0
                ),
                "joining roots": bool(case.roots),
                "repair": 1,
            }


def measure_violations(trial: Trial) -> None:
    """Those that are new, or are left at a suspect. Checks take long, so only leaders get this."""
    case = trial.case
    excused = {v.node for v in case.violations} - {node.id for node in case.suspects}
    found = quick_violations(trial.tree, trial.conversion, case.rules)
    worst = {v.node: v.precision for v in sorted(found, key=lambda v: v.precision)}
    trial.features["violation"] = sum(p for node, p in worst.items() if node not in excused)


def _fits_by_counts(model: Model, trees: Sequence[Hierarchy]) -> list[_Fits]:
    nodes = Nodes.of(trees, model.scheme)
    ids = np.array(["", *[node for tree in trees for node in (*tree.nodes, "")]], object)  # by row
    fits: list[_Fits] = [{} for _ in trees]
    for name, classifier in model.classifiers.items():
        rows = classifier.target.rows(nodes)
        # Most nodes have the same context in all of a failure's trials.
        distinct, places = Placements.actual(nodes, rows).distinct(classifier.target.fields)
        scores = classifier.scores(distinct, counted=False)[places]
        if not classifier.network.is_trained:
            scores *= _TRUST_WITHOUT_TRAINING
        pairs = zip(ids[rows].tolist(), np.clip(scores, _WORST_FIT, 0).tolist(), strict=True)
        sizes = np.bincount(nodes.sentence[rows], minlength=len(trees))
        for own, size in zip(fits, sizes.tolist(), strict=True):
            own[name] = dict(islice(pairs, size))
    return fits


def _of_fits(trial: Trial, before: _Fits, after: _Fits) -> Features:
    """Anything improves on a failure, so its suspects count by how well they fit now.

    Other nodes count only where they fit worse: a repair is not there to mend them.
    """
    suspects = trial.case.at_fault

    def loss(name: str) -> float:
        old, new = before[name], after[name]
        worse = [node for node, fit in new.items() if fit < old.get(node, 0)]
        lost = [new[node] - old.get(node, 0) for node in worse if node not in suspects]
        return sum(lost) + sum(min(new.get(node, 0), 0) for node in suspects)

    def gain(name: str, words: set[str | None]) -> float:
        return sum(fit - before[name].get(w, 0) for w, fit in after[name].items() if w in words)

    features = {"parsed head": loss("parsed head")}
    for target in TARGETS:
        fits = after[target.name]
        features[target.name] = loss(target.name)
        features[f"new {target.name}"] = sum(fits.get(node, 0) for node in trial.given(target))
    features["parsed tag"] = gain("parsed tag", {edit.node for edit in trial.edits})
    features["parsed label"] = gain("parsed label", set(map(trial.head_word, trial.given(LABEL))))
    return features


def _of_edits(trial: Trial) -> Features:
    case = trial.case
    features: Features = defaultdict(float)
    for edit in (edit for edit in trial.decisions if not _makes_punctuation(case, edit)):
        if isinstance(edit, e.Reattach) and edit.value:
            features["distance"] += math.log1p(_words_between(case, edit.node, edit.value))
            if case.roots and edit.node == case.largest(case.roots).id:
                features["moving the main root"] = 1
        if isinstance(edit, e.RemoveNode) and edit.node == case.failure.node:
            features["scattering children"] = len(case.children(edit.node)) > 1
        features[edit.op] += 1
    return features


def _makes_punctuation(case: Case, edit: e.Edit) -> bool:
    """Of a loose sign. Its form shows that, even if the corpus has no other like it."""
    signs = {root.id for root in case.roots if is_sign(root)}
    is_punctuation = case.rules.scheme.is_punctuation
    return isinstance(edit, e.SetPos) and edit.node in signs and is_punctuation(edit.value)


def _words_between(case: Case, node: str, home: str) -> int:
    positions, tokens = case.tree.positions, case.tree.sentence.tokens
    own, theirs = positions[node], set(positions[home]) - set(positions[node])
    pairs = [sorted((a, b)) for a in own[:1] + own[-1:] for b in theirs]
    left, right = min(pairs, key=lambda pair: pair[1] - pair[0], default=[0, 0])
    return sum(not case.is_punctuation(token) for token in tokens[left + 1 : right])


def _new_gaps(trial: Trial) -> int:
    case, moved = trial.case, trial.given(ATTACHMENT)
    return max(case.gaps_in(trial.tree) - case.gaps, 0) if moved else 0


def _empty_heads(state: Case | Trial) -> int:
    return sum(choice.by == "ellipsis" for choice in state.conversion.choices.values())


def _of_keeping_roots(model: Model, case: Case) -> Features:
    """The model has learned from sentences with one root, and cannot weigh this."""
    apart = roots_stand_apart(case)
    return {
        "allow-roots": 1,
        "roots apart": apart,
        "numbering": apart and starts_with_numbering(case),
        "habit": apart and loose_alike(model, case) > 0,
    }
