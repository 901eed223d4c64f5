"""Which trials are offered, and whether the first is confident or a guess."""

import math
from collections.abc import Hashable, Mapping, Sequence
from itertools import islice

from conversion.diagnosis.repairs.candidates import manual_heads
from conversion.diagnosis.repairs.trials import Trial, tried
from conversion.diagnosis.wording import repair_of
from conversion.edits import DeleteWord, Override

MOST_REPAIRS = 3
_PLAUSIBLE, _WORTH_LISTING = 0.05, 0.0005  # probabilities: of the best repair, and of others
_WORTH_A_THOUGHT = 0.01  # the probability of a guess that follows a confident repair
_CONFIDENT, _MARGIN = 0.5, 2.0  # a probability, and its ratio to that of any other outcome
_FEWEST_NODES = 300  # in the corpus, below which its counts vouch for nothing
_PER_ACCEPTED, _MOST_FOR_ACCEPTED = 15, 50  # factors, for a kind of repair that people have made


def chosen(trials: Sequence[Trial], accepted: Mapping[str, int]) -> list[tuple[Trial, bool]]:
    """The best few of one failure's ranked trials, each with whether it is confident.

    The kinds that people `accepted` rank higher. They make nothing confident, or a batch that was
    applied unread would vouch for the next.
    """
    evidence = _probabilities(trials)

    def chance(trial: Trial) -> float:
        times = accepted.get(repair_of(trial.case.tree, trial.edits, "").kind, 0) if accepted else 0
        return evidence[trial] * min(1 + _PER_ACCEPTED * times, _MOST_FOR_ACCEPTED)

    chances = {trial: chance(trial) for trial in trials}
    best = sorted((t for t in trials if chances[t] >= _WORTH_LISTING), key=lambda t: -chances[t])
    if not best or chances[best[0]] < _PLAUSIBLE:
        return []
    if _is_confident(best[0], evidence):
        rivals = [trial for trial in best[1:MOST_REPAIRS] if chances[trial] >= _WORTH_A_THOUGHT]
        return [(best[0], True), *((trial, False) for trial in rivals)]
    by_hand = (t for t in tried(best[0].case, manual_heads(best[0].case)) if t.clears)
    return [(trial, False) for trial in [*best, *islice(by_hand, 1)][:MOST_REPAIRS]]


def _is_confident(trial: Trial, evidence: Mapping[Trial, float]) -> bool:
    """A person must decide on a word that may be meant to stand twice, and on an override."""
    rival = max((p for other, p in evidence.items() if other.outcome != trial.outcome), default=0)
    return (
        evidence[trial] > max(_CONFIDENT, _MARGIN * rival)
        and trial.case.roles.nodes_counted >= _FEWEST_NODES
        and not any(isinstance(edit, DeleteWord | Override) for edit in trial.edits)
    )


def _probabilities(trials: Sequence[Trial]) -> dict[Trial, float]:
    """The odds of the trials compete with each other, and with odds of 1 that none is right.

    Several trees may give the same dependencies. The first of them gets the share of them all.
    """
    top = max([0.0, *(trial.score for trial in trials)])
    odds = {trial: math.exp(trial.score - top) for trial in trials}
    total = math.exp(-top) + sum(odds.values())
    firsts: dict[Hashable, Trial] = {}
    for trial in trials:
        if (first := firsts.setdefault(trial.outcome, trial)) is not trial:
            odds[first] += odds[trial]
    return {trial: odds[trial] / total for trial in trials}
