"""What a query asks, as a formula that is tested on many candidate matches at once."""

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from conversion.query import patterns
from conversion.query.budget import Budget
from conversion.query.index import ABSENT, Index, Mask, Numbers
from conversion.query.predicates import MEASURES, PROPERTIES
from conversion.trees.punctuation import IsPunctuation

# Candidate matches, one a row: for each variable its nodes, or the codes of its values.
Table = dict[str, Numbers]


class Scope:
    """One search's view of one index."""

    def __init__(
        self,
        index: Index,
        budget: Budget,
        is_punctuation: IsPunctuation,
        verdicts: dict[patterns.Pattern, dict[str, bool]],
    ) -> None:
        self.index, self.budget, self.is_punctuation = index, budget, is_punctuation
        self._verdicts = verdicts  # shared by the search's indexes, whose words overlap
        self._columns: dict[str, Numbers] = {}
        self._masks: dict[Test, Mask] = {}

    def column(self, feature: str) -> Numbers:
        if feature not in self._columns:
            self._columns[feature] = self.index.column(feature)
        return self._columns[feature]

    def mask(self, test: "Test") -> Mask:
        if test not in self._masks:
            self.budget.left()
            self._masks[test] = test.passes(self)
        return self._masks[test]

    def matching(self, feature: str, pattern: patterns.Pattern) -> Mask:
        column, values = self.column(feature), self.index.values
        accepted = np.bincount(column, minlength=1) > 0
        accepted[ABSENT] = False
        verdicts = self._verdicts.setdefault(pattern, {})
        used = [values[code] for code in np.flatnonzero(accepted).tolist()]
        for n, value in enumerate([value for value in used if value not in verdicts]):
            if n % 32 == 0:
                self.budget.left()
            verdicts[value] = patterns.matches(pattern, value, self.budget)
        accepted[accepted.copy()] = [verdicts[value] for value in used]
        return accepted[column]


class Formula:
    @cached_property
    def variables(self) -> frozenset[str]:
        raise NotImplementedError

    def holds(self, scope: Scope, table: Table) -> Mask:
        """For each row. The table has all of `variables`."""
        raise NotImplementedError


@dataclass(eq=False)
class Test(Formula):
    """Of a single node. This one only asks that there is such a node."""

    node: str

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset([self.node])

    def holds(self, scope: Scope, table: Table) -> Mask:
        return scope.mask(self)[table[self.node]]

    def passes(self, scope: Scope) -> Mask:
        """For every node of the index."""
        return np.ones(scope.index.size, np.bool_)


@dataclass(eq=False)
class Has(Test):
    """The node has the feature, with the wanted value if one is given."""

    feature: str
    wanted: str | patterns.Pattern | None = None

    def passes(self, scope: Scope) -> Mask:
        if self.wanted is None:
            return np.not_equal(scope.column(self.feature), ABSENT)
        if isinstance(self.wanted, str):
            return np.equal(scope.column(self.feature), scope.index.code(self.wanted))
        return scope.matching(self.feature, self.wanted)


@dataclass(eq=False)
class Property(Test):
    name: str

    def passes(self, scope: Scope) -> Mask:
        return PROPERTIES[self.name](scope.index, scope.is_punctuation)


@dataclass(eq=False)
class Measure(Test):
    name: str
    least: int
    most: int

    def passes(self, scope: Scope) -> Mask:
        measured = MEASURES[self.name](scope.index)
        return (self.least <= measured) & (measured <= self.most)


@dataclass(eq=False)
class Shares(Formula):
    """The node's feature has the value that a variable stands for."""

    node: str
    feature: str
    value: str

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset([self.node, self.value])

    def holds(self, scope: Scope, table: Table) -> Mask:
        codes = scope.column(self.feature)[table[self.node]]
        shared: Mask = (codes == table[self.value]) & (codes != ABSENT)
        return shared


@dataclass(eq=False)
class _Unary(Formula):
    part: Formula

    @cached_property
    def variables(self) -> frozenset[str]:
        return self.part.variables


class Not(_Unary):
    def holds(self, scope: Scope, table: Table) -> Mask:
        return ~self.part.holds(scope, table)


class Where(_Unary):
    """Keeps the matches that have its nodes already, and adds these to no other."""

    def holds(self, scope: Scope, table: Table) -> Mask:
        return self.part.holds(scope, table)


@dataclass(eq=False)
class _Compound(Formula):
    parts: list[Formula]

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*(part.variables for part in self.parts))


class AllOf(_Compound):
    def holds(self, scope: Scope, table: Table) -> Mask:
        return reduce(np.logical_and, (part.holds(scope, table) for part in self.parts))


class AnyOf(_Compound):
    def holds(self, scope: Scope, table: Table) -> Mask:
        return reduce(np.logical_or, (part.holds(scope, table) for part in self.parts))


def conjuncts(formula: Formula) -> list[Formula]:
    if isinstance(formula, AllOf):
        return [conjunct for part in formula.parts for conjunct in conjuncts(part)]
    return [formula]
