"""Chooses a class from a bag of features, by one hidden layer. It needs only NumPy."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

from conversion.fields.parsers.linear import softmax
from conversion.progress import Progress

Features = list[str]

_HIDDEN = 64
_EPOCHS, _FEWEST_STEPS, _BATCH = 8, 300, 64
_LEARNING_RATE, _DROPOUT = 0.08, 0.25
_MOST_CLASSES = 12  # in an answer


class Classifier(Struct, frozen=True, dict=True):
    features: list[str]
    classes: list[str]
    inward: np.ndarray  # a row for each feature, and a last one that every example has
    outward: np.ndarray

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {feature: number for number, feature in enumerate(self.features)}

    def predict(self, examples: Sequence[Features]) -> list[dict[str, float]]:
        """For each, the likeliest classes with their probabilities, the best first."""
        if not examples or not self.classes:
            return [{} for _ in examples]
        rows = list(map(self._rows, examples))
        starts = np.cumsum([0, *map(len, rows[:-1])])
        hidden = np.add.reduceat(self.inward[[n for row in rows for n in row]], starts)
        shares = softmax(np.maximum(hidden, 0) @ self.outward)
        best = np.argsort(-shares, kind="stable")[:, :_MOST_CLASSES]
        likeliest = zip(best.tolist(), np.take_along_axis(shares, best, 1).tolist(), strict=True)
        return [
            {self.classes[n]: p for n, p in zip(numbers, odds, strict=True)}
            for numbers, odds in likeliest
        ]

    def _rows(self, features: Features) -> list[int]:
        numbers = self._numbers
        return [len(numbers), *(numbers[feature] for feature in features if feature in numbers)]

    @classmethod
    def trained(cls, examples: Sequence[tuple[Features, str]], progress: Progress) -> "Classifier":
        """By AdaGrad. Advances `progress` by one in all."""
        counts = Counter(feature for features, _ in examples for feature in features)
        features = [feature for feature, count in counts.items() if count > 1]
        classes = {name: n for n, name in enumerate(sorted({answer for _, answer in examples}))}
        random = np.random.default_rng(0)
        inward = random.normal(0, 0.03, (len(features) + 1, _HIDDEN)).astype(np.float32)
        outward = random.normal(0, 0.1, (_HIDDEN, len(classes))).astype(np.float32)
        classifier = cls(features, list(classes), inward, outward)
        if not examples:
            return classifier
        rows = [np.array(classifier._rows(features)) for features, _ in examples]
        answers = np.array([classes[answer] for _, answer in examples])
        squares = np.full(len(inward), 0.1, np.float32), np.full_like(outward, 0.1)
        steps = max(_FEWEST_STEPS, _EPOCHS * len(rows) // _BATCH)
        order = np.concatenate(
            [random.permutation(len(rows)) for _ in range(steps * _BATCH // len(rows) + 1)]
        )
        for step, batch in enumerate(order[: steps * _BATCH].reshape(steps, _BATCH)):
            rate = _LEARNING_RATE * min(1, 2 * (1 - step / steps))
            classifier._learn([rows[n] for n in batch], answers[batch], squares, rate, random)
            progress.advance(1 / steps)
        return classifier

    def _learn(
        self,
        rows: list[np.ndarray],
        answers: np.ndarray,
        squares: tuple[np.ndarray, np.ndarray],
        rate: float,
        random: np.random.Generator,
    ) -> None:
        used, columns = np.unique(np.concatenate(rows), return_inverse=True)
        bags = np.zeros((len(rows), len(used)), np.float32)
        kept = (random.random(len(columns)) > _DROPOUT) / (1 - _DROPOUT)
        bags[np.repeat(np.arange(len(rows)), list(map(len, rows))), columns] = kept
        hidden = np.maximum(bags @ self.inward[used], 0)
        errors = softmax(hidden @ self.outward)
        errors[np.arange(len(rows)), answers] -= 1
        of_inward = bags.T @ (errors @ self.outward.T * (hidden > 0))
        of_outward = hidden.T @ errors
        squares[0][used] += (of_inward**2).mean(1)
        squares[1][:] += of_outward**2
        self.inward[used] -= rate * of_inward / np.sqrt(squares[0][used, None])
        self.outward[:] -= rate * of_outward / np.sqrt(squares[1])
