"""Predicts one target from the counts of its feature templates, which a network weighs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from conversion.diagnosis.arrays import Codes, Floats, Rows, group_starts, softmax
from conversion.diagnosis.counts import Counts, Entries, table_of
from conversion.diagnosis.network import Examples, Network
from conversion.diagnosis.nodes import Nodes
from conversion.diagnosis.placements import Fields, Placements
from conversion.diagnosis.targets import Target, Template
from conversion.parallel import map_threads

_FEWEST_EXAMPLES, _MOST_EXAMPLES = 1_000, 20_000
_ROUGH_TEMPLATES = 3
_LEAST_SAMPLING_RATE = 0.08
_HOPELESS = 0.005  # a rough probability


@dataclass
class Classifier:
    target: Target
    tables: Counts  # in the order of the target's
    values: Codes  # those that occur
    frequencies: Rows  # of the values
    network: Network

    @classmethod
    def counting(cls, target: Target, nodes: Nodes) -> "Classifier":
        """Untrained, it averages the log probabilities of the templates."""
        actual = Placements.actual(nodes, target.rows(nodes))
        tables = Counts(np.concatenate(_tables(target, actual)))
        values, frequencies = np.unique(target.values(actual), return_counts=True)
        direct = np.zeros(3 * len(target.templates) + 1, np.float32)
        direct[: len(target.templates)] = 12 / len(target.templates)
        return cls(target, tables, values, frequencies, Network.untrained(direct))

    def train(self, nodes: Nodes) -> None:
        """On the nodes that were counted. Hopeless options are only sampled, to save time."""
        random = np.random.default_rng(0)
        rows = random.permutation(self.target.rows(nodes))[:_MOST_EXAMPLES]
        parts, offsets, chosen, owners = [], [], [], []
        for start in range(0, len(rows), 500):
            options = self.options(nodes, rows[start : start + 500])
            rates = np.clip(30 * self._rough_shares(options, counted=True), _LEAST_SAMPLING_RATE, 1)
            kept = options.is_actual | (random.random(len(rates)) < rates)
            options = options[kept]
            parts.append(self._features(options, counted=True))
            offsets.append(-np.log(rates[kept]))
            chosen.append(options.is_actual)
            owners.append(options.node)
        if len(rows) >= _FEWEST_EXAMPLES:
            join = np.concatenate
            examples = Examples(
                join(parts), join(offsets), join(chosen), group_starts(join(owners))
            )
            self.network = self.network.trained(examples)

    def options(self, nodes: Nodes, rows: Rows) -> Placements:
        return self.target.options(nodes, rows, self.values)

    def likely_options(self, nodes: Nodes, rows: Rows, *, counted: bool) -> Placements:
        """The actual values, and those others that are worth scoring in full. Most are not."""
        options = self.options(nodes, rows)
        is_likely = self._rough_shares(options, counted=counted) > _HOPELESS
        return options[is_likely | options.is_actual]

    def rough_scores(self, placements: Placements, *, counted: bool) -> Floats:
        """By the first few templates alone."""
        agreeing, total = self.counts(placements, self.target.templates[:_ROUGH_TEMPLATES], counted)
        scores: Floats = _log_shares(agreeing, total, np.log(total + 1)).sum(axis=0) / 2
        return scores

    def scores(self, placements: Placements, *, counted: bool) -> Floats:
        """Roughly, log probabilities. A node that was `counted` is no evidence for itself."""
        features = (self._features(part, counted) for part in placements.parts())
        return np.concatenate([*map(self.network.scores, features)])

    def counts(
        self, placements: Placements, templates: Sequence[Template], counted: bool
    ) -> tuple[Floats, Floats]:
        """By template and placement: the other places that agree, and those with its context."""
        tables = {fields for template in templates for fields in template}
        varying = [fields for fields in tables if any(map(placements.varies, fields))]
        fixed = [*tables.difference(varying)]
        actual, owners = placements.origin
        found = np.empty((len(tables), len(placements)), np.float32)
        by_node = self.look_up(fixed, actual.keys_for(fixed)) - counted
        found[: len(fixed)] = by_node.take(owners, axis=1)
        keys = placements.keys_for(varying)
        found[len(fixed) :] = self.look_up(varying, keys)
        if counted:
            found[len(fixed) :] -= keys == actual.keys_for(varying).take(owners, axis=1)
        row = {fields: number for number, fields in enumerate(fixed + varying)}
        return found[[row[t.event] for t in templates]], found[[row[t.context] for t in templates]]

    def look_up(self, tables: Sequence[Fields], keys: Codes) -> Codes:
        return self.tables.look_up([self.target.tables[fields] for fields in tables], keys)

    def _rough_shares(self, options: Placements, *, counted: bool) -> Floats:
        return softmax(self.rough_scores(options, counted=counted), group_starts(options.node))

    def _features(self, placements: Placements, counted: bool) -> Floats:
        agreeing, total = self.counts(placements, self.target.templates, counted)
        known = np.log(total + 1)
        share = _log_shares(agreeing, total, known)
        ones = np.ones((1, len(placements)), np.float32)
        return np.vstack([share / 4, np.minimum(known, 8) / 4 - 1, agreeing == 0, ones]).T


def _tables(target: Target, actual: Placements) -> list[Entries]:
    keys = map_threads(lambda part: part.keys_for([*target.tables]), actual.parts())
    return [*map_threads(lambda own: table_of(np.concatenate(own)), zip(*keys, strict=True))]


def _log_shares(agreeing: Floats, total: Floats, known: Floats) -> Floats:
    shares: Floats = np.log(agreeing + 0.1) - known
    shares += np.float32(np.log(10)) * (total == 0)
    return shares
