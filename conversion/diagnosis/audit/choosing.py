"""One sentence's findings. An error upsets its neighbours too, but should be reported once."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from conversion import edits as e
from conversion.converter import convert
from conversion.diagnosis.audit import ranking
from conversion.diagnosis.audit.disagreements import disagreements
from conversion.diagnosis.audit.doubts import Doubt, Option, Review, family
from conversion.diagnosis.audit.finding import Finding, is_certain, subject_of
from conversion.diagnosis.checks import Place, broken_in
from conversion.diagnosis.repairs import MOST_REPAIRS
from conversion.diagnosis.wording import likelier, repair_of
from conversion.trees.sentence import Sentence

# Log odds.
_CERTAIN, _WORTH_REPORTING, _CONFIDENT, _AS_LIKELY = 12.0, -3.0, 1.0, 2.0
_NEAR_THE_BEST, _CLEAR_LEAD = 4.0, 1.5  # in merit
_NO_SINGLE_COUNT = "No single count shows it; its context as a whole speaks for this."


class _Mended:
    """The sentence with the first repairs of its findings so far. Later ones must fit in."""

    def __init__(self, review: Review) -> None:
        self._review, self._sentence = review, review.tree.sentence
        self._changed: set[tuple[str, str | None]] = set()
        self._upset: set[str] = set()
        self._broken: set[Place] | None = review.broken  # None until it is needed

    def explains(self, doubt: Doubt) -> bool:
        review, sentence = self._review, self._sentence
        if not self._upset:
            return False
        if doubt.violations:
            if self._broken is None:
                self._broken = set(broken_in(sentence, review.rules))
            return self._broken.isdisjoint(v.place for v in doubt.violations)
        if any(node == doubt.node.id for _, node in self._changed):
            return True
        if doubt.disagreements and (prediction := review.prediction_for(sentence)):
            still = disagreements(sentence, convert(sentence, review.rules), prediction)
            return {d.word for d in doubt.disagreements}.isdisjoint(d.word for d in still)
        return doubt.node.id in self._upset

    def allows(self, option: Option) -> bool:
        if not self._changed:
            return True
        untouched = self._changed.isdisjoint((edit.op, edit.node) for edit in option.edits)
        return untouched and self._after(option) is not None

    def accept(self, doubt: Doubt, option: Option | None) -> None:
        self._upset |= family(self._review.tree, doubt.node)
        if option:
            self._sentence = (self._after(option) if self._changed else None) or option.sentence
            self._broken = None
            self._changed.update((edit.op, edit.node) for edit in option.edits)

    def _after(self, option: Option) -> Sentence | None:
        try:
            edits = e.with_fresh_ids(self._sentence, option.edits, ())
            sentence, _ = e.perform(self._sentence, edits)
        except e.EditRefusedError:
            return None
        return None if convert(sentence, self._review.rules).failures else sentence


def chosen_findings(review: Review) -> Iterator[Finding]:
    mended = _Mended(review)
    weighed = [(_odds(doubt, review), doubt) for doubt in review.doubts()]
    for odds, doubt in sorted(weighed, key=lambda pair: -pair[0]):
        if odds < _WORTH_REPORTING and not doubt.violations:
            continue
        if odds < _CERTAIN and mended.explains(doubt):
            continue
        options = ranking.best_first(
            o for o in doubt.options if o.is_supported and mended.allows(o)
        )
        if options or doubt.violations or (doubt.disagreements and not doubt.options):
            mended.accept(doubt, options[0] if options else None)
            yield _finding(review, doubt, odds, options)


def _odds(doubt: Doubt, review: Review) -> float:
    if any(map(is_certain, doubt.violations)):
        return _CERTAIN
    return min(ranking.odds(doubt, review), _CERTAIN - 1)


def _finding(review: Review, doubt: Doubt, odds: float, options: list[Option]) -> Finding:
    merits = [ranking.merit(option) for option in options]
    near = [o for o, m in zip(options, merits, strict=True) if m > merits[0] - _NEAR_THE_BEST]
    offered = [option for option in near if _is_worth_offering(option, options[0])]
    repairs = [repair_of(review.tree, o.edits, _reason(o, doubt)) for o in offered[:MOST_REPAIRS]]
    first = options[0] if options else None
    if first and odds > _CONFIDENT and _is_clear(first, merits, review):
        repairs[0] = replace(repairs[0], confident=True)
    code, message = _code_and_message(review, doubt, first)
    evidence = _evidence(first) if first else ""
    examples = first.proposal.examples if first and first.proposal else []
    return Finding(
        review.entry.number, review.tree.sentence.id, code, doubt.node.id, message, evidence, odds,
        repairs, examples, subject_of(doubt.node),
    )  # fmt: skip


def _is_worth_offering(option: Option, first: Option) -> bool:
    """Where no reason can be given for it, the counts must find it about as likely as the first."""
    if option.violation or _evidence(option) or not (option.proposal and first.proposal):
        return True
    return option.proposal.odds > first.proposal.odds - _AS_LIKELY


def _is_clear(first: Option, merits: list[float], review: Review) -> bool:
    """It leads by far, a check or both other witnesses name it, and none of them objects."""
    named = first.violation or (first.proposal and first.disagreement)
    leads = len(merits) == 1 or merits[0] - max(merits[1:]) > _CLEAR_LEAD
    if not (named and leads):
        return False
    if first.violation and is_certain(first.violation):
        return True
    ending = first.violation.place if first.violation else None
    return first.gain >= 0 and not review.breaks_a_check(first, ending)


def _evidence(option: Option) -> str:
    parts = [option.proposal.evidence] if option.proposal else []
    if option.disagreement:
        share = min(math.exp(option.disagreement.certainty), 0.99)
        sure = f", and is {share:.0%} sure" * (share > 0.5)
        parts.append(f"A parser that has not seen this sentence reads it so{sure}.")
    return " ".join(filter(None, parts))


def _reason(option: Option, doubt: Doubt) -> str:
    """A check's message is reason enough for its own repair, and may name no other."""
    if option.violation:
        return _evidence(option)
    reason = _evidence(option) or _NO_SINGLE_COUNT
    is_instead = doubt.violations and doubt.violations[0].edits
    return f"This would satisfy the check too. {reason}" if is_instead else reason


def _code_and_message(review: Review, doubt: Doubt, first: Option | None) -> tuple[str, str]:
    if doubt.violations:
        return doubt.violations[0].code, doubt.violations[0].message
    if first and first.proposal:
        return first.proposal.code, likelier(review.tree, first.proposal.edit)
    disagreement = (first.disagreement if first else None) or doubt.disagreements[0]
    return f"improbable-{disagreement.target}", review.readings.message(disagreement)
