"""Predicts one target from the counts of its feature templates, which a network weighs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from conversion.diagnosis.arrays import Codes, Counts, Floats, Rows, group_starts, softmax
from conversion.diagnosis.network import Examples, Network
from conversion.diagnosis.nodes import Nodes
from conversion.diagnosis.placements import Placements
from conversion.diagnosis.targets import Target, Template, field_sets

_FEWEST_EXAMPLES, _MOST_EXAMPLES = 1_000, 20_000
_ROUGH_TEMPLATES = 3
_LEAST_SAMPLING_RATE = 0.08
_ROWS_AT_ONCE = 2**14


@dataclass
class Classifier:
    target: Target
    tables: dict[tuple[str, ...], Counts]
    values: Codes  # those that occur
    network: Network

    @classmethod
    def counting(cls, target: Target, nodes: Nodes) -> "Classifier":
        """Untrained, it averages the log probabilities of the templates."""
        actual = Placements.actual(nodes, target.rows(nodes))
        tables = {fields: Counts.of(actual.keys(fields)) for fields in target.counted}
        direct = np.zeros(3 * len(target.templates) + 1, np.float32)
        direct[: len(target.templates)] = 12 / len(target.templates)
        return cls(target, tables, np.unique(target.values(actual)), Network.untrained(direct))

    def train(self, nodes: Nodes) -> None:
        """On the nodes that were counted. Hopeless options are only sampled, to save time."""
        random = np.random.default_rng(0)
        rows = random.permutation(self.target.rows(nodes))[:_MOST_EXAMPLES]
        parts, offsets, chosen, owners = [], [], [], []
        for start in range(0, len(rows), 500):
            options = self.options(nodes, rows[start : start + 500])
            rough = self._features(options, self.target.templates[:_ROUGH_TEMPLATES], counted=True)
            shares = softmax(
                2 * rough[:, :_ROUGH_TEMPLATES].sum(axis=1), group_starts(options.node)
            )
            rates = np.clip(30 * shares, _LEAST_SAMPLING_RATE, 1)
            kept = options.is_actual | (random.random(len(rates)) < rates)
            options = options[kept]
            parts.append(self._features(options, self.target.templates, counted=True))
            offsets.append(-np.log(rates[kept]))
            chosen.append(options.is_actual)
            owners.append(options.node)
        if len(rows) >= _FEWEST_EXAMPLES:
            join = np.concatenate
            examples = Examples(
                join(parts), join(offsets), join(chosen), group_starts(join(owners))
            )
            self.network = self.network.trained(examples)

    def hashed(self) -> "Classifier":
        """The same, for scoring a whole corpus."""
        return replace(self, tables={fields: t.hashed() for fields, t in self.tables.items()})

    def options(self, nodes: Nodes, rows: Rows) -> Placements:
        return self.target.options(nodes, rows, self.values)

    def attested_options(self, nodes: Nodes, rows: Rows) -> Placements:
        """The actual values, and those that one of the first two templates has counted."""
        options = self.options(nodes, rows)
        agreeing, _ = self.counts(options, self.target.templates[:2], counted=False)
        return options[agreeing.any(axis=0) | options.is_actual]

    def scores(self, placements: Placements, *, counted: bool) -> Floats:
        """Roughly, log probabilities. A node that was `counted` is no evidence for itself."""
        scores = np.empty(len(placements), np.float32)
        for start in range(0, len(placements), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            features = self._features(placements[part], self.target.templates, counted)
            scores[part] = self.network.scores(features)
        return scores

    def counts(
        self, placements: Placements, templates: Sequence[Template], counted: bool
    ) -> tuple[Floats, Floats]:
        """By template and placement: the other places that agree, and those with its context."""
        actual, owners = placements.origin
        found = {}
        for fields in field_sets(templates):
            table, own = self.tables[fields], actual.keys(fields)
            if any(map(placements.varies, fields)):
                keys = placements.keys(fields)
                found[fields] = table[keys] - (counted and keys == own.take(owners))
            else:
                found[fields] = (table[own] - counted).take(owners)
        agreeing = np.array([found[template.event] for template in templates], np.float32)
        return agreeing, np.array([found[template.context] for template in templates], np.float32)

    def _features(
        self, placements: Placements, templates: Sequence[Template], counted: bool
    ) -> Floats:
        agreeing, total = self.counts(placements, templates, counted)
        known = np.log(total + 1)
        share = np.log(agreeing + 0.1) - known
        share += np.float32(np.log(10)) * (total == 0)
        ones = np.ones((1, len(placements)), np.float32)
        return np.vstack([share / 4, np.minimum(known, 8) / 4 - 1, agreeing == 0, ones]).T
