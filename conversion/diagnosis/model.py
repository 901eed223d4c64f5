"""What one corpus makes likely. It is learned from that corpus's sentences that convert."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from conversion.diagnosis.arrays import Floats
from conversion.diagnosis.classifier import Classifier
from conversion.diagnosis.counts import Counts
from conversion.diagnosis.network import Network
from conversion.diagnosis.nodes import Nodes, code
from conversion.diagnosis.placements import Placements
from conversion.diagnosis.targets import TAG, TARGETS, Target, templates
from conversion.parallel import map_threads, release_memory
from conversion.progress import SILENT, Progress
from conversion.schemes.scheme import Scheme

# Stored models of another version are learned anew. Raise the number if a field's meaning changes.
VERSION = f"3-{code(str([target.templates for target in TARGETS])):x}"

_WORST_SCORE = -20.0
_SPELLING = templates("symbol", "node.form \n node.end3")
_Array = tuple[str, tuple[int, ...], memoryview]


class _Stored(msgspec.Struct, array_like=True):
    classifiers: list[list[_Array]]
    names: dict[int, str]
    loose_roots: dict[str, int]
    scheme: Scheme = Scheme()


@dataclass
class Model:
    classifiers: dict[str, Classifier]
    names: dict[int, str]  # of tags, categories and labels, by their codes
    loose_roots: dict[str, int]  # how many sentences have a second root, by its tag or category
    scheme: Scheme  # it must see punctuation as it did when it learned

    @classmethod
    def count(
        cls,
        nodes: Nodes,
        loose_roots: Mapping[str, int],
        scheme: Scheme,
        progress: Progress = SILENT,
    ) -> "Model":
        """Usable at once, and better after `train`."""
        progress.start("Counting", len(TARGETS))
        classifiers: dict[str, Classifier] = {}
        for target in TARGETS:
            classifiers[target.name] = Classifier.counting(target, nodes)
            release_memory()
            progress.advance()
        return cls(classifiers, nodes.names, dict(loose_roots), scheme)

    def train(self, nodes: Nodes, progress: Progress = SILENT) -> None:
        progress.start("Learning", len(self.classifiers))
        for _ in map_threads(lambda each: each.train(nodes), self.classifiers.values()):
            progress.advance()

    def plausibility(self, nodes: Nodes) -> Floats:
        """For each sentence, how well all its values fit: a pseudo-log-likelihood."""
        total = np.zeros(len(nodes.sizes), np.float32)
        for classifier in self.classifiers.values():
            rows = classifier.target.rows(nodes)
            actual = Placements.actual(nodes, rows)
            scores = np.clip(classifier.scores(actual, counted=False), _WORST_SCORE, 0)
            if classifier.target is TAG:
                # Or a tag and a label that suit each other would excuse a word that never has them.
                agreeing, known = classifier.counts(actual, _SPELLING, counted=False)
                scores -= ((agreeing == 0) * np.log(1 + 20 * known)).sum(axis=0)
            np.add.at(total, nodes.sentence[rows], scores)
        return total

    def to_bytes(self) -> bytes:
        classifiers = [
            [(a.dtype.str, a.shape, memoryview(a.tobytes())) for a in _arrays(classifier)]
            for classifier in self.classifiers.values()
        ]
        return msgspec.msgpack.encode(
            _Stored(classifiers, self.names, self.loose_roots, self.scheme)
        )

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "Model":
        stored = msgspec.msgpack.decode(data, type=_Stored)
        classifiers = map(_classifier, TARGETS, stored.classifiers)
        return cls(
            {e.target.name: e for e in classifiers}, stored.names, stored.loose_roots, stored.scheme
        )


def _arrays(classifier: Classifier) -> Iterable[NDArray[Any]]:
    yield from classifier.network
    yield from (classifier.tables.entries, classifier.values, classifier.frequencies)


def _classifier(target: Target, stored: Sequence[_Array]) -> Classifier:
    # The copy is aligned in memory, which the bytes in a message are not.
    arrays = (np.frombuffer(data, kind).reshape(shape).copy() for kind, shape, data in stored)
    network = Network(next(arrays), next(arrays), next(arrays))
    return Classifier(target, Counts(next(arrays)), next(arrays), next(arrays), network)
