"""Trials that differ from others in single values, which the counts or the parser choose."""

from collections.abc import Iterator, Sequence

from conversion import edits as e
from conversion.diagnosis.alternatives import Predictor
from conversion.diagnosis.model import Model
from conversion.diagnosis.repairs.case import Candidate, in_turns
from conversion.diagnosis.repairs.trials import Trial, tried
from conversion.diagnosis.targets import ATTACHMENT, CATEGORY, LABEL, TAG, Target
from conversion.trees.sentence import NO_VALUE, Node, Token

_MOST_VARIED = 6  # nodes of one trial
# In log odds against the trial's own value. One that it chose itself has to meet its close rivals.
_WORTH_A_FURTHER_EDIT, _CLOSE_RIVAL = 1.5, -4.0


def relabelled(model: Model, trials: Sequence[Trial]) -> list[Trial]:
    """For each trial that leaves labels out of place, one in which the model chooses those."""
    misfits = [(trial, nodes) for trial in trials if (nodes := _open_labels(trial))]
    predictor = Predictor(model, [trial.tree for trial, _ in misfits])
    places = [(n, node) for n, (_, nodes) in enumerate(misfits) for node in nodes]
    found = predictor.alternatives(LABEL, places, only_likely=True)
    made: list[Trial] = []
    for n, (trial, nodes) in enumerate(misfits):
        best = [(LABEL, node, other.value) for node in nodes for other in found[n, node][:1]]
        made += tried(trial.case, [trial.with_values(best)])
    return made


def _open_labels(trial: Trial) -> list[str]:
    misfits, chosen = trial.misfits[: 2 * _MOST_VARIED], trial.given(LABEL)
    return [node.id for node in misfits if node.label == NO_VALUE or node.id not in chosen]


def variants(model: Model, trials: Sequence[Trial]) -> list[Iterator[Candidate]]:
    """For each trial, its rivals that differ in one value, the likelier ones first.

    They find the second edit that a repair needs, and they show how sure its own choices are.
    """
    predictor = Predictor(model, [trial.tree for trial in trials])
    found: list[list[tuple[float, Candidate]]] = [[] for _ in trials]
    for target in TAG, CATEGORY, LABEL, ATTACHMENT:
        places = [(n, node.id) for n, t in enumerate(trials) for node in _open_nodes(t, target)]
        likely = predictor.alternatives(target, places, only_likely=True)
        for (n, node), alternatives in likely.items():
            least = _CLOSE_RIVAL if node in trials[n].given(target) else _WORTH_A_FURTHER_EDIT
            homes = _around_new_phrase(trials[n])
            possible = [a for a in alternatives if target is not ATTACHMENT or a.value in homes]
            found[n] += [
                (gain - least, trials[n].with_values([(target, node, value)]))
                for value, gain in possible[:2]
                if gain > least
            ]
    return [
        in_turns([(c for _, c in sorted(own, key=lambda each: -each[0])), _as_parsed(trial)])
        for trial, own in zip(trials, found, strict=True)
    ]


def _open_nodes(trial: Trial, target: Target) -> list[Node]:
    if target is ATTACHMENT:  # of a new phrase's members and of their former sisters
        members = [n for p in _around_new_phrase(trial) for n in trial.tree.children.get(p, [])]
        return members[: 2 * _MOST_VARIED]
    nodes = trial.touched[:_MOST_VARIED]
    if target is not TAG and trial.case.phrase and trial.case.phrase.id in trial.tree.nodes:
        nodes.append(trial.tree.nodes[trial.case.phrase.id])
    return [node for node in nodes if target is not LABEL or node.parent]


def _around_new_phrase(trial: Trial) -> list[str]:
    new = [edit for edit in trial.edits if isinstance(edit, e.IntroduceNode)]
    return [phrase for edit in new if edit.parent for phrase in (edit.node, edit.parent)]


def _as_parsed(trial: Trial) -> Iterator[Candidate]:
    parse = trial.case.parse
    for node in trial.touched[:_MOST_VARIED]:
        if isinstance(node, Token):
            yield from (trial.with_values([(TAG, node.id, tag)]) for tag in parse.tags(node.id))
        if node.parent and (word := trial.head_word(node.id)):
            for _, label in parse.arcs(word)[:2]:
                yield trial.with_values([(LABEL, node.id, label)])
