"""What the annotation guidelines rule out, though the head rules let it pass.

Most checks are queries in guidelines/. The modules here hold what a query cannot say.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from conversion.diagnosis.checks.agreement import disagreements
from conversion.diagnosis.checks.built_in import query_checks
from conversion.diagnosis.checks.lemmas import wrong_lemmas
from conversion.diagnosis.checks.structure import DANGLING, dangling_edges, impossible_fields
from conversion.diagnosis.checks.values import unknown_values
from conversion.diagnosis.checks.violation import Check, Place, Violation
from conversion.schemes.rules import RuleSet
from conversion.schemes.scheme import Scheme
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import Sentence

__all__ = [
    "DANGLING",
    "Check",
    "Place",
    "Violation",
    "broken_in",
    "checks_for",
    "violations",
    "violations_in_each",
]


def checks_for(rules: RuleSet, quick: bool = False) -> list[Check]:
    """The `quick` ones are those that can tell the candidates for a repair apart."""
    guidelines = rules.scheme.guidelines
    checks: list[Check] = []
    if guidelines != "none":
        queries = query_checks(guidelines)
        checks += [queries] if quick else [wrong_lemmas, queries, impossible_fields]
    if guidelines in ("tiger", "smultron"):
        checks.append(disagreements)
    if rules.scheme.unusual_tags:
        checks = [partial(_with_stts_punctuation, rules.scheme, checks)]
    return [unknown_values(rules), *([] if quick else [dangling_edges]), *checks]


def violations(tree: Hierarchy, checks: Iterable[Check]) -> list[Violation]:
    """The surest first, and one for each code and node."""
    return violations_in_each([tree], checks)[0]


def violations_in_each(
    trees: Sequence[Hierarchy], checks: Iterable[Check]
) -> list[list[Violation]]:
    """A check that goes through many trees at once stays in the processor's caches."""
    found: list[list[Violation]] = [[] for _ in trees]
    for check in checks:
        for own, tree in zip(found, trees, strict=True):
            own += check(tree)
    return [own and _distinct(own) for own in found]


def broken_in(sentence: Sentence, rules: RuleSet) -> Iterator[Place]:
    """By the built-in checks. Each runs only when it is reached, and the slow ones come late."""
    tree = Hierarchy(sentence)
    return (violation.place for check in checks_for(rules) for violation in check(tree))


def _distinct(found: list[Violation]) -> list[Violation]:
    distinct: dict[Place, Violation] = {}
    for violation in sorted(found, key=lambda v: (-v.precision, not v.edits)):
        distinct.setdefault(violation.place, violation)
    return list(distinct.values())


def _with_stts_punctuation(scheme: Scheme, checks: list[Check], tree: Hierarchy) -> list[Violation]:
    return violations(Hierarchy(scheme.with_stts_punctuation(tree.sentence)), checks)
