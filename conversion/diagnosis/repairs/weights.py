"""A trial's score: the log odds that it is right, against none of the trials being right."""

from collections.abc import Sequence

from conversion.diagnosis.repairs.trials import Trial

# For each feature, its weight without a parser and with one. Most come from a logistic regression
# on real failures and on damaged trees; those of rare features are set by hand.
WEIGHTS = {
    "repair": (6.4, 7.9),
    "joining roots": (-1.8, -3.4),
    # Log probabilities by the counts: around the failure, and of the values that the trial gives.
    "tag": (0.5, 0.3),
    "category": (0.55, 0.1),
    "label": (0.05, 0.05),
    "attachment": (0.5, 0.25),
    "new tag": (0.55, 0.25),
    "new category": (0.45, 0.6),
    "new label": (0.4, 0.05),
    "new attachment": (0.2, 0.15),
    # And by the parser.
    "parsed tag": (0.0, 0.15),
    "parsed head": (0.0, 0.5),
    "parsed label": (0.0, 0.35),
    # What is wrong with the result.
    "violation": (-1.0, -1.0),
    "unusual label": (-1.7, -1.1),
    "failure": (-1.0, -1.0),
    "empty head": (-3.0, -3.0),
    "gap": (-0.5, -0.5),
    "distance": (-1.8, -1.7),
    # How rare the slip is that each edit undoes.
    "set-pos": (-0.9, -1.1),
    "set-label": (-1.3, -1.1),
    "set-category": (-0.4, -1.2),
    "reattach": (-0.9, -1.2),
    "introduce-node": (-1.6, -1.8),
    "remove-node": (-1.1, -2.4),
    "delete-word": (-3.0, -3.0),
    "moving the main root": (-1.5, -1.2),
    "scattering children": (-4.5, -3.0),
    "optional edit": (-0.55, -0.5),
    # Repairs of several roots that the counts cannot weigh.
    "sign": (5.0, 5.0),
    "allow-roots": (-3.0, -3.0),
    "roots apart": (3.3, 3.3),
    "numbering": (4.0, 4.0),
    "habit": (2.0, 2.0),
}


def ranked(trials: Sequence[Trial]) -> list[Trial]:
    """Scores the measured trials of one failure. The best comes first."""
    for trial in trials:
        enough = [len(other.decisions) for other in trials if other.edit_set <= trial.edit_set]
        trial.features["optional edit"] = len(trial.decisions) - min(enough)
        trial.score = score(trial)
    return sorted(trials, key=lambda trial: -trial.score)


def score(trial: Trial) -> float:
    with_parser = bool(trial.case.parse)
    return sum([WEIGHTS[name][with_parser] * x for name, x in trial.features.items()])
