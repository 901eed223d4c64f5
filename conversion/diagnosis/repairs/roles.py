"""Where in the corpus a tag or a category stands: under which category, with which label."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

import numpy as np

from conversion.diagnosis.arrays import keys_of
from conversion.diagnosis.model import Model
from conversion.diagnosis.nodes import code
from conversion.diagnosis.targets import CATEGORY, LABEL, templates
from conversion.schemes.rules import RuleSet

_FIELDS = templates("label", "symbol parent.symbol")[0].event
_USUAL_SHARE = 0.02


class Role(NamedTuple):
    category: str  # of the parent
    label: str


class Roles:
    """Unlike the model's predictions, these counts hold whatever is wrong around a node."""

    def __init__(self, model: Model, rules: RuleSet) -> None:
        self._rules, self._names = rules, model.names
        self._labeller = model.classifiers[LABEL.name]
        values = (model.classifiers[target.name].values for target in (CATEGORY, LABEL))
        self._categories, self._labels = (grid.ravel() for grid in np.meshgrid(*values))
        self._known: dict[str, Counter[Role]] = {}

    @cached_property
    def nodes_counted(self) -> int:
        return int(self._labeller.frequencies.sum())

    def of(self, symbol: str) -> Counter[Role]:
        if symbol not in self._known:
            columns = {
                "symbol": np.full_like(self._labels, code(symbol)),
                "parent.symbol": self._categories,
                "label": self._labels,
            }
            keys = keys_of([columns[name] for name in _FIELDS], len(self._labels))
            (counts,) = self._labeller.look_up([_FIELDS], keys[None])
            self._known[symbol] = Counter(
                {self._role(index): int(counts[index]) for index in np.flatnonzero(counts).tolist()}
            )
        return self._known[symbol]

    def is_usual(self, symbol: str, role: Role) -> bool:
        """Whether the label is a usual one for this symbol in this category."""
        counts = [n for other, n in self.of(symbol).items() if other.category == role.category]
        return self.of(symbol)[role] > _USUAL_SHARE * sum(counts)

    def as_head(self, symbol: str, tag: str) -> list[Role]:
        """The roles in which the rules take it for a head, the most frequent first."""
        return [role for role, _ in self.of(symbol).most_common() if self._heads(role, tag)]

    def _heads(self, role: Role, tag: str) -> bool:
        ranking = self._rules.rankings.get(role.category)
        if ranking is None or role.label not in ranking.ranks:
            return False
        by_tag, otherwise = ranking.ranks[role.label]
        return by_tag.get(tag, otherwise) < ranking.no_match

    def _role(self, index: int) -> Role:
        return Role(*(self._names[int(c[index])] for c in (self._categories, self._labels)))
