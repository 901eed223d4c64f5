"""How often each rule fires and each value is used. That is counted once, and follows the edits."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import ClassVar

from conversion.parallel import map_batches
from conversion.progress import Progress
from conversion.schemes.rules import Rule, RuleSet
from treebrowser.corpora.derived import InDatabase
from treebrowser.corpora.documents import Document
from treebrowser.corpora.reading import stored_trees
from treebrowser.corpora.revisions import Changes, Kind
from treebrowser.rules.trials import count_choices, count_values

Usage = dict[str, int]


class _Usage(InDatabase[Usage]):
    value_type = Usage
    most_in_a_request: ClassVar[int]  # trees

    def counter(self) -> Callable[[Iterable[Document]], Counter[str]]:
        raise NotImplementedError

    def if_quick(self) -> Usage | None:
        return self.quickly(self._is_small())

    def compute(self, progress: Progress) -> Usage:
        progress.start("Counting", self.corpus.sentence_count())

        def trees() -> Iterator[list[bytes]]:
            for rows in stored_trees(self.corpus.sentences()):
                progress.advance(len(rows))
                yield [row.document for row in rows]

        count = self.counter()
        counts = map(count, trees()) if self._is_small() else map_batches(count, trees())
        return dict(sum(counts, Counter[str]()))

    def follow(self, value: Usage, changes: Changes) -> Usage | None:
        actions, count = changes.actions(), self.counter()
        beyond_edits = (kind for kind in self.depends_on if kind != Kind.TREES)
        if changes.include(*beyond_edits) or 2 * actions.count() > self.most_in_a_request:
            return None
        before, after = (count(actions.values_list(s, flat=True)) for s in ("before", "after"))
        return dict(Counter(value) + after - before)

    def _is_small(self) -> bool:
        return self.corpus.sentence_count() <= self.most_in_a_request


class RuleUsage(_Usage):
    name, depends_on = "rule usage", (Kind.TREES, Kind.SOURCE, Kind.RULES)
    most_in_a_request = 1_400

    def counter(self) -> Callable[[Iterable[Document]], Counter[str]]:
        return partial(count_choices, self.corpus.rules)


class ValueUsage(_Usage):
    name, most_in_a_request = "value usage", 10_000

    def counter(self) -> Callable[[Iterable[Document]], Counter[str]]:
        return count_values


def by_rule(rules: RuleSet, usage: Usage) -> list[tuple[Rule, int]]:
    return [(rule, usage.get(str(index), 0)) for index, rule in enumerate(rules.rules)]
