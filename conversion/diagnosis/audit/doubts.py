"""What the checks, the counts and the parser hold against the nodes of one sentence."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from conversion import edits as e
from conversion.converter import Conversion, convert
from conversion.diagnosis.audit.disagreements import Agreement, Disagreement
from conversion.diagnosis.audit.finding import is_certain
from conversion.diagnosis.audit.proposals import Proposal
from conversion.diagnosis.audit.readings import Edits, Readings, Wrappers
from conversion.diagnosis.checks import Place, Violation, broken_in
from conversion.diagnosis.checks.standing import PREFIX
from conversion.diagnosis.survey import Entry
from conversion.learning.prediction import Prediction
from conversion.schemes.rules import RuleSet
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import Node, Sentence

WORTH_A_LOOK, PLAIN_SLIP = -5.0, 0.0  # the counts' log odds

_MOST_TRIED = 6


@dataclass
class Option:
    """A change that leaves the sentence converting, and what speaks for it."""

    edits: Edits
    sentence: Sentence
    gain: float  # in the parser's log probability
    proposal: Proposal | None = None
    disagreement: Disagreement | None = None
    violation: Violation | None = None

    @property
    def is_supported(self) -> bool:
        """That it ends a violation is not enough: nearly any other tag or label would."""
        return bool(
            self.violation or self.disagreement or (self.proposal and _tells(self.proposal))
        )


class Doubt(NamedTuple):
    node: Node
    violations: list[Violation]  # the most precise first
    disagreements: list[Disagreement]  # the strongest first
    options: list[Option]


class Background(NamedTuple):
    """What holds for the corpus as a whole."""

    agreement: Agreement
    wrappers: Wrappers
    slip_rate: float = 0  # the share of its sentences in which the counts see a plain slip
    conventions: Collection[str] = ()  # the codes of the checks that it does not follow


class Suspect(NamedTuple):
    """A sentence that converts, and what the witnesses say against it."""

    entry: Entry
    broken: set[Place]  # the built-in checks that it breaks
    proposals: Sequence[Proposal] = ()
    disagreements: Sequence[Disagreement] = ()


class Review:
    def __init__(self, suspect: Suspect, rules: RuleSet, background: Background) -> None:
        self.entry, self.broken, self.proposals, self.disagreements = suspect
        self.rules, self.background = rules, background
        self.tree, self.prediction = Hierarchy(self.entry.sentence), self.entry.prediction
        self._options: dict[frozenset[e.Edit], Option | None] = {}
        self._breaking: dict[tuple[Edits, Place | None], bool] = {}

    @cached_property
    def readings(self) -> Readings:
        return Readings(self.tree, self._conversion, self.background.wrappers)

    def doubts(self) -> Iterator[Doubt]:
        """One for each node that is doubted, and one for each violation that is certain."""
        uncertain = []
        for violation in sorted(self.entry.violations, key=lambda v: -v.precision):
            if is_certain(violation):
                yield Doubt(
                    self.tree.nodes[violation.node], [violation], [], self._ending(violation)
                )
            else:
                uncertain.append(violation)
        nodes = [
            *(violation.node for violation in uncertain),
            *(proposal.edit.node for proposal in self.proposals if proposal.odds > WORTH_A_LOOK),
            *(disagreement.node for disagreement in self.disagreements),
        ]
        for node in dict.fromkeys(nodes):
            broken = [violation for violation in uncertain if violation.node == node]
            options = self._ending(broken[0]) if broken else self._options_at({node})
            yield Doubt(self.tree.nodes[node], broken, self._disputed({node}), options)

    def prediction_for(self, edited: Sentence) -> Prediction | None:
        """A check's repair may have added or deleted a word."""
        return self.prediction if len(edited.tokens) == len(self.tree.sentence.tokens) else None

    def breaks_a_check(self, option: Option, ending: Place | None) -> bool:
        """One that the sentence keeps now, or the one that the option is to end.

        The next audit would ask to take such a change back.
        """
        if (option.edits, ending) not in self._breaking:
            self._breaking[option.edits, ending] = any(
                place == ending or not (place in self.broken or self._is_convention(place))
                for place in broken_in(option.sentence, self.rules)
            )
        return self._breaking[option.edits, ending]

    def _is_convention(self, place: Place) -> bool:
        return place[0] in self.background.conventions

    def _proposed(self, nodes: set[str]) -> list[Proposal]:
        return sorted((p for p in self.proposals if p.edit.node in nodes), key=lambda p: -p.odds)

    def _disputed(self, nodes: set[str]) -> list[Disagreement]:
        found = (d for d in self.disagreements if d.node in nodes)
        return sorted(found, key=lambda disagreement: -disagreement.margin)

    def _options_at(self, nodes: set[str], ending: Place | None = None) -> list[Option]:
        def helps(option: Option) -> bool:
            return not self.breaks_a_check(option, ending)

        found: dict[Edits, Option] = {}
        for proposal in self._proposed(nodes)[:_MOST_TRIED]:
            # One that tells nothing is never offered, and weighs only if it is the likeliest.
            is_needed = _tells(proposal) or not found
            if is_needed and (option := self._option((proposal.edit,))) and helps(option):
                found[option.edits], option.proposal = option, proposal
        for disagreement in self._disputed(nodes):
            for edits in self.readings.edits(disagreement, self.disagreements):
                # A phrase may be no home to a head's dependents, though the head is in it.
                if (option := self._option(edits)) and option.gain > 0 and helps(option):
                    found[option.edits], option.disagreement = option, disagreement
        return list(found.values())

    def _ending(self, violation: Violation) -> list[Option]:
        """The error that breaks a check may lie with a neighbour of the node that it names."""
        is_standing = violation.code.startswith(PREFIX)  # `broken_in` cannot tell if it has ended
        near = set() if is_standing else family(self.tree, self.tree.nodes[violation.node])
        found = {option.edits: option for option in self._options_at(near, violation.place)}
        if own := self._option(violation.edits):
            found[own.edits], own.violation = own, violation
        return list(found.values())

    def _option(self, edits: Edits) -> Option | None:
        try:
            sentence, changes = e.perform(self.tree.sentence, edits)
        except e.EditRefusedError:
            return None
        done = tuple(change.edit for change in changes)
        in_any_order = frozenset(done)
        if done and in_any_order not in self._options:
            self._options[in_any_order] = self._judged(done, sentence)
        return self._options.get(in_any_order)

    def _judged(self, edits: Edits, sentence: Sentence) -> Option | None:
        conversion, gain = convert(sentence, self.rules), 0.0
        if conversion.failures:
            return None
        if prediction := self.prediction_for(sentence):
            gain = prediction.log_probability(sentence, conversion) - self._log_probability
        return Option(edits, sentence, gain)

    @cached_property
    def _conversion(self) -> Conversion:
        return convert(self.tree.sentence, self.rules)

    @cached_property
    def _log_probability(self) -> float:
        assert self.prediction
        return self.prediction.log_probability(self.tree.sentence, self._conversion)


def _tells(proposal: Proposal) -> bool:
    return bool(proposal.evidence) or proposal.odds > WORTH_A_LOOK


def family(tree: Hierarchy, node: Node) -> set[str]:
    """The nodes whose contexts an error at this one disturbs."""
    sisters = tree.children[node.parent] if node.parent else [node]
    return {node.parent or node.id, *(n.id for n in (*sisters, *tree.children.get(node.id, [])))}
