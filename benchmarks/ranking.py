"""Fits the weights in conversion/diagnosis/audit/ranking.py, on the tuning part of the keys.

Usage: python -m benchmarks.ranking DATA
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

import conversion
from benchmarks.keys import TREEBANKS, Key
from conversion.diagnosis.audit import ranking, suspects
from conversion.diagnosis.audit.doubts import Review
from conversion.diagnosis.checks import broken_in
from conversion.diagnosis.model import Model
from conversion.diagnosis.survey import Survey
from conversion.learning.folds import held_out_predictions
from conversion.progress import SILENT
from conversion.schemes.rulefiles import load_rules
from conversion.schemes.rules import RuleSet

Case = tuple[dict[str, float], bool]  # a doubt's features, and whether it is an error

_SHRINKING, _NEWTON_STEPS = 1.0, 25


def main(data: Path) -> None:
    quick, thorough = [], []
    for name, rules in zip(TREEBANKS, map(load_rules, TREEBANKS.values()), strict=True):
        key = Key.read(data / "errors" / f"{name}.tsv", "tuning")
        sentences = list(conversion.read(data / name))
        survey = Survey.of(sentences, rules)
        survey.converting = [entry._replace(violations=[]) for entry in survey.converting]
        model = survey.learn()
        quick.append(list(cases(model, survey, rules, key)))
        survey.add_predictions(held_out_predictions(sentences, 0, rules, SILENT))
        thorough.append(list(cases(model, survey, rules, key)))
    print("QUICK =", fitted(quick, list(ranking.QUICK)))
    print("THOROUGH =", fitted(thorough, list(ranking.THOROUGH)))


def cases(model: Model, survey: Survey, rules: RuleSet, key: Key) -> Iterator[Case]:
    found, background = suspects(model, survey, rules, len(survey))
    for suspect in found:
        broken = set(broken_in(suspect.entry.sentence, rules))  # the survey's were taken out
        review = Review(suspect._replace(broken=broken), rules, background)
        for doubt in review.doubts():
            verdict = key.verdict(review.tree.sentence.id, doubt.node.id)
            if verdict is not None:
                yield ranking.features(doubt, review.background.agreement), verdict


def fitted(treebanks: Sequence[Sequence[Case]], names: list[str]) -> dict[str, float]:
    """Each treebank has its own rate of errors, and so its own bias. The result has their mean."""
    names.remove("bias")
    own = np.eye(len(treebanks))
    rows = np.array(
        [[*own[n], *map(values.get, names)] for n, t in enumerate(treebanks) for values, _ in t]
    )
    real = np.array([verdict for treebank in treebanks for _, verdict in treebank])
    shrinking = np.diag([0] * len(own) + [_SHRINKING] * len(names))
    weights = np.zeros(rows.shape[1])
    for _ in range(_NEWTON_STEPS):
        expected = 1 / (1 + np.exp(-rows @ weights))
        curvature = rows.T * (expected * (1 - expected)) @ rows + shrinking
        weights -= np.linalg.solve(curvature, rows.T @ (expected - real) + shrinking @ weights)
    values = [weights[: len(own)].mean(), *weights[len(own) :]]
    return {name: round(float(v), 2) for name, v in zip(["bias", *names], values, strict=True)}


if __name__ == "__main__":
    main(Path(sys.argv[1]))
