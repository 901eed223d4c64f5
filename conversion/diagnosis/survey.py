"""One pass over a corpus, on all cores, that gathers what the statistics and the audit need."""

import gc
import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeVar

import msgspec

from conversion.diagnosis.checks import Violation, checks_for, violations_in_each
from conversion.diagnosis.checks.standing import StandingChecks
from conversion.diagnosis.model import Model
from conversion.diagnosis.nodes import Nodes
from conversion.learning.prediction import Prediction
from conversion.parallel import batched, map_batches, release_memory
from conversion.progress import SILENT, Progress
from conversion.schemes.rules import RuleSet
from conversion.schemes.scheme import Scheme
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import Sentence
from conversion.ud.target import convert_for_target

Item = TypeVar("Item")

MOST_AT_ONCE = 55_000  # sentences; their audit needs less than 1 GB


def part_size(sentences: int) -> int:
    """A larger corpus is audited in equal parts, each of which learns from itself."""
    return math.ceil(sentences / math.ceil(sentences / MOST_AT_ONCE)) if sentences else 1


def encode_sentence(sentence: Sentence) -> bytes:
    return msgspec.msgpack.encode(sentence)


def decode_sentence(document: bytes) -> Sentence:
    return msgspec.msgpack.decode(document, type=Sentence)


class Entry(NamedTuple):
    number: int  # among all sentences surveyed, failing or not
    document: bytes  # a tenth of the tree's size in memory
    violations: list[Violation]
    predicted: bytes = b""  # in a thorough audit

    @property
    def sentence(self) -> Sentence:
        return decode_sentence(self.document)

    @property
    def prediction(self) -> Prediction | None:
        return Prediction.from_bytes(self.predicted) if self.predicted else None


@dataclass
class Documents(Sequence[Sentence]):
    """Sentences, each decoded when it is read."""

    documents: list[bytes]

    def __len__(self) -> int:
        return len(self.documents)

    def __getitem__(self, number: int) -> Sentence:  # type: ignore[override]
        return decode_sentence(self.documents[number])


@dataclass
class Survey:
    """A sentence that fails only for UD is among those that convert too."""

    nodes: Nodes  # of the sentences that convert
    converting: list[Entry] = field(default_factory=list)
    failing: list[Entry] = field(default_factory=list)
    loose_roots: Counter[str] = field(default_factory=Counter)
    scheme: Scheme = field(default_factory=Scheme)

    def __len__(self) -> int:
        return max((e.number + 1 for e in self.converting[-1:] + self.failing[-1:]), default=0)

    @classmethod
    def of(cls, sentences: Iterable[Sentence], rules: RuleSet) -> "Survey":
        converting, failing, trees, loose_roots = [], [], [], Counter[str]()
        for number, sentence in enumerate(sentences):
            document = encode_sentence(sentence)
            if failures := convert_for_target(sentence, rules).failures:
                failing.append(Entry(number, document, []))
                loose_roots.update(f.category for f in failures if f.code == "several-roots")
            if all(failure.is_ud for failure in failures):
                trees.append(Hierarchy(sentence))
                converting.append(Entry(number, document, []))
        found = violations_in_each(trees, checks_for(rules))
        for entry, violations in zip(converting, found, strict=True):
            entry.violations.extend(violations)
        return cls(Nodes.of(trees, rules.scheme), converting, failing, loose_roots, rules.scheme)

    @classmethod
    def joined(cls, parts: Iterable["Survey"]) -> "Survey":
        whole, tables = cls(Nodes.of([], Scheme())), []
        for part in parts:
            before, whole.scheme = len(whole), part.scheme
            whole.converting += [e._replace(number=e.number + before) for e in part.converting]
            whole.failing += [e._replace(number=e.number + before) for e in part.failing]
            whole.loose_roots += part.loose_roots
            tables.append(part.nodes)
        whole.nodes = Nodes.joined(tables)
        return whole

    def sentences(self) -> Sequence[Sentence]:
        """All of them, by their numbers."""
        documents = {entry.number: entry.document for entry in self.converting + self.failing}
        return Documents([documents[number] for number in range(len(self))])

    def add_predictions(self, predicted: Mapping[int, bytes]) -> None:
        self.converting, self.failing = (
            [entry._replace(predicted=predicted.get(entry.number, b"")) for entry in entries]
            for entries in (self.converting, self.failing)
        )

    def add_violations(self, standing: StandingChecks, progress: Progress) -> None:
        progress.start("Applying the standing checks", len(self.converting))
        for entries in batched(self.converting):
            found = standing.violations([entry.sentence for entry in entries])
            for entry, broken in zip(entries, found, strict=True):
                entry.violations.extend(broken)
            progress.advance(len(entries))

    def clear(self) -> None:
        self.nodes, self.converting, self.failing = Nodes.of([], self.scheme), [], []
        release_memory()

    def learn(self, progress: Progress = SILENT) -> Model:
        model = Model.count(self.nodes, self.loose_roots, self.scheme, progress)
        model.train(self.nodes, progress)
        release_memory()
        return model


def survey_batches(
    batches: Iterable[list[Item]], read: Callable[[Item], Sentence], rules: RuleSet
) -> Survey:
    """`read` must pickle, and come from a module that needs no database."""
    # An earlier part, or a parser's encoder, may still be held by cycles of references.
    gc.collect()
    release_memory()
    survey = Survey.joined(map_batches(partial(_survey_batch, read, rules), batches))
    release_memory()
    return survey


def _survey_batch(read: Callable[[Item], Sentence], rules: RuleSet, batch: list[Item]) -> Survey:
    return Survey.of(list(map(read, batch)), rules)
