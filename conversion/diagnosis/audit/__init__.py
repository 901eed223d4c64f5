"""Suspected errors in sentences that convert, the likeliest first.

Three witnesses speak against nodes: the checks, the corpus's counts (`suspicion`, `proposals`) and,
in a thorough audit, the parser (`disagreements`, `readings`). `doubts` gathers what they say of
each node, `ranking` weighs it, and `choosing` makes findings of the doubts that hold.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from conversion.converter import convert
from conversion.diagnosis.arrays import Rows
from conversion.diagnosis.audit.choosing import chosen_findings
from conversion.diagnosis.audit.contradictions import Claim, without_contradictions
from conversion.diagnosis.audit.disagreements import Agreement, Disagreement
from conversion.diagnosis.audit.doubts import (
    PLAIN_SLIP,
    WORTH_A_LOOK,
    Background,
    Review,
    Suspect,
    family,
)
from conversion.diagnosis.audit.finding import Finding, is_certain, subject_of
from conversion.diagnosis.audit.proposals import Proposal, proposals
from conversion.diagnosis.audit.ranking import LEAST_COUNTED_ODDS
from conversion.diagnosis.audit.readings import usual_wrappers
from conversion.diagnosis.audit.suspicion import suspicions
from conversion.diagnosis.checks import Violation, broken_in
from conversion.diagnosis.checks.values import is_about_a_value
from conversion.diagnosis.classifier import Classifier
from conversion.diagnosis.model import Model
from conversion.diagnosis.survey import Entry, Survey, encode_sentence
from conversion.parallel import batched, map_batches, map_threads, release_memory
from conversion.progress import SILENT, Progress
from conversion.schemes.rules import RuleSet
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import Sentence

__all__ = ["Finding", "audit", "findings_by_checks", "subject_of", "suspects"]

# A check that this many sentences break is no part of the corpus's own scheme.
_CONVENTION_SHARE, _CONVENTION_SENTENCES = 0.1, 20
_FEWEST_FOR_A_RATE = 100  # sentences


def audit(
    model: Model, survey: Survey, rules: RuleSet, own: int, progress: Progress = SILENT
) -> list[Finding]:
    """Of the survey's first `own` sentences; the others are references. The model counted all."""
    found, background = suspects(model, survey, rules, own, progress)
    progress.start("Checking repairs", len(found))
    claims: list[Claim] = []
    for some, reviewed in map_batches(partial(_claims, rules, background), batched(found)):
        claims += some
        progress.advance(reviewed)
    return without_contradictions(sorted(claims, key=lambda claim: -claim.finding.odds))


def findings_by_checks(
    number: int, sentence: Sentence, violations: list[Violation], rules: RuleSet
) -> list[Finding]:
    """One for each violation that is new since the audit, by its check alone."""
    document, broken = encode_sentence(sentence), set(broken_in(sentence, rules))
    alone = (Suspect(Entry(number, document, [violation]), broken) for violation in violations)
    return [next(chosen_findings(Review(s, rules, Background(Agreement(), {})))) for s in alone]


def suspects(
    model: Model, survey: Survey, rules: RuleSet, own: int, progress: Progress = SILENT
) -> tuple[list[Suspect], Background]:
    """The sentences that some witness speaks against."""
    surveyed = [entry for entry in survey.converting if entry.number < own]
    conventions = _conventions(surveyed)
    entries = [
        e._replace(violations=[v for v in e.violations if v.code not in conventions])
        for e in surveyed
    ]
    agreement = Agreement()
    disputed = dict(_disagreements(entries, rules, agreement, progress))
    wanted = np.fromiter(_rows_to_compare(survey, entries, disputed), np.intp)
    progress.start("Comparing each node with the corpus", len(model.classifiers))
    proposed = defaultdict[int, list[Proposal]](list)
    propose = partial(_proposals, survey, len(entries), wanted)
    for some in map_threads(propose, model.classifiers.values()):
        for index, proposal in some:
            proposed[index].append(proposal)
        progress.advance()
    release_memory()
    found = [
        Suspect(entry, {v.place for v in surveyed[n].violations}, proposed[n], disputed.get(n, ()))
        for n, entry in enumerate(entries)
        if entry.violations or n in proposed or n in disputed
    ]
    slips = sum(any(p.odds > PLAIN_SLIP for p in each) for each in proposed.values())
    wrappers = usual_wrappers(survey.nodes) if disputed else {}
    slip_rate = slips / max(len(entries), _FEWEST_FOR_A_RATE)
    return found, Background(agreement, wrappers, slip_rate, conventions)


def _claims(rules: RuleSet, background: Background, some: list[Suspect]) -> tuple[list[Claim], int]:
    reviews = (Review(suspect, rules, background) for suspect in some)
    claims = [Claim.of(f, review.tree) for review in reviews for f in chosen_findings(review)]
    return claims, len(some)


def _conventions(entries: list[Entry]) -> set[str]:
    """By their codes. A widely used value wants adopting, which the scheme's page offers."""
    counts = Counter(
        code
        for entry in entries
        for code in {
            v.code for v in entry.violations if is_about_a_value(v.code) or not is_certain(v)
        }
    )
    limit = max(_CONVENTION_SENTENCES, _CONVENTION_SHARE * len(entries))
    return {code for code, count in counts.items() if count > limit}


def _disagreements(
    entries: list[Entry], rules: RuleSet, agreement: Agreement, progress: Progress
) -> Iterator[tuple[int, list[Disagreement]]]:
    if any(entry.predicted for entry in entries):
        progress.start("Comparing each word with the parser", len(entries))
        for index, entry in enumerate(entries):
            if prediction := entry.prediction:
                sentence = entry.sentence
                if found := agreement.compare(sentence, convert(sentence, rules), prediction):
                    yield index, found
            progress.advance()


def _rows_to_compare(
    survey: Survey, entries: list[Entry], disputed: Mapping[int, list[Disagreement]]
) -> Iterator[int]:
    """The nodes that another witness doubts, on which the counts must be heard too."""
    for index, entry in enumerate(entries):
        if entry.violations or index in disputed:
            tree, start = Hierarchy(entry.sentence), int(survey.nodes.starts[index])
            near = {disagreement.node for disagreement in disputed.get(index, [])}
            near.update(*(family(tree, tree.nodes[v.node]) for v in entry.violations))
            yield from (start + offset for offset, node in enumerate(tree.nodes) if node in near)


def _proposals(
    survey: Survey, audited: int, wanted: Rows, classifier: Classifier
) -> list[tuple[int, Proposal]]:
    """Each with the index of its sentence among those that convert."""
    found = suspicions(classifier, survey.nodes, audited, wanted)
    rows = found.proposals.node
    doubted = np.isin(rows, wanted) | np.isin(rows, rows[found.odds > WORTH_A_LOOK])
    kept = doubted & (found.odds > LEAST_COUNTED_ODDS)
    made = proposals(classifier, found.proposals[kept], found.odds[kept], survey)
    return list(zip(survey.nodes.sentence[rows[kept]].tolist(), made, strict=True))
