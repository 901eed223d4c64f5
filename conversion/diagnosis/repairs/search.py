"""The search for a failure's repairs: candidates first, and then variants of the leading ones."""

from collections.abc import Iterable, Sequence
from itertools import islice

from conversion.diagnosis.alternatives import Predictor
from conversion.diagnosis.model import Model
from conversion.diagnosis.repairs.candidates import candidates
from conversion.diagnosis.repairs.case import Case
from conversion.diagnosis.repairs.features import measure, measure_violations
from conversion.diagnosis.repairs.trials import Trial, tried
from conversion.diagnosis.repairs.variants import relabelled, variants
from conversion.diagnosis.repairs.weights import ranked, score
from conversion.diagnosis.targets import ATTACHMENT, TAG, TARGETS
from conversion.edits import Edit

# A trial takes time for each node of its sentence, and the failures of a sentence share theirs.
_NODES_PER_SENTENCE = 2_000
_FEWEST_TRIED, _MOST_TRIED = 6, 40
_TRIED_FIRST = 10
_HARD_TO_BEAT = 4.0  # a score that spares the less likely candidates
_LEADERS = 3
_HOPELESS = 3.0  # behind the best score


def weighed_trials(model: Model, cases: Sequence[Case]) -> list[list[Trial]]:
    """For each case the trials that clear its failure, the best first."""
    _predict(model, cases)
    found: dict[Case, dict[frozenset[Edit], Trial]] = {case: {} for case in cases}

    def add(trials: list[Trial]) -> None:
        completed = *trials, *relabelled(model, trials)
        new = [t for t in completed if found[t.case].setdefault(t.edit_set, t) is t]
        measure(model, [trial for trial in new if trial.clears])

    def best(case: Case) -> list[Trial]:
        trials = ranked([trial for trial in found[case].values() if trial.clears])
        while leader := next((t for t in trials[:_LEADERS] if "violation" not in t.features), None):
            measure_violations(leader)
            leader.score = score(leader)
            trials.sort(key=lambda trial: -trial.score)
        return trials

    waiting = {case: islice(tried(case, candidates(case)), _budget(case)) for case in cases}
    add([trial for case in cases for trial in islice(waiting[case], _TRIED_FIRST)])
    add([trial for case in cases if not _is_settled(best(case)) for trial in waiting[case]])
    leaders = [trial for case in cases for trial in _leaders(best(case))]
    add([
        trial
        for leader, rivals in zip(leaders, variants(model, leaders), strict=True)
        for trial in islice(tried(leader.case, rivals), _budget(leader.case) // 4)
    ])  # fmt: skip
    return [best(case) for case in cases]


def _predict(model: Model, cases: Sequence[Case]) -> None:
    predictor = Predictor(model, [case.tree for case in cases])
    for target in TARGETS:
        places = [
            (n, node) for n, case in enumerate(cases) for node in case.nodes_to_predict(target)
        ]
        for (n, node), alternatives in predictor.alternatives(target, places).items():
            cases[n].predictions[target.name, node] = alternatives
    for target in (TAG, ATTACHMENT):
        places = [
            (n, node) for n, case in enumerate(cases) for node in case.nodes_to_relabel(target)
        ]
        for (n, node), labelled in predictor.labelled_alternatives(target, places).items():
            cases[n].labelled[node] = labelled


def _budget(case: Case) -> int:
    share = _NODES_PER_SENTENCE // (len(case.tree.nodes) * len(case.conversion.failures) + 1)
    return max(_FEWEST_TRIED, min(share, _MOST_TRIED))


def _is_settled(trials: list[Trial]) -> bool:
    return bool(trials) and trials[0].score > _HARD_TO_BEAT


def _leaders(trials: list[Trial]) -> Iterable[Trial]:
    return (trial for trial in trials[:_LEADERS] if trial.score > trials[0].score - _HOPELESS)
