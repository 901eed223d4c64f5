"""The paired bootstrap over sentences."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from conversion.evaluation.scoring.scores import Measure, Scores, Tally, total

SAMPLES = 10_000
_SAMPLES_AT_ONCE = 500


class Difference(Struct):
    """In per cent. The interval holds 95% of the resampled differences."""

    measure: Measure
    first: float
    second: float
    difference: float  # the second less the first
    low: float
    high: float
    p: float  # two-sided


def compare(
    first: Scores, second: Scores, pairs: Iterable[tuple[int, int]] | None = None
) -> list[Difference]:
    """`pairs` are the indexes of the sentences that both have, unless they have the same."""
    ours, theirs = first.sentences(), second.sentences()
    if pairs is not None:
        ours, theirs = zip(*((ours[one], theirs[other]) for one, other in pairs), strict=True)
    shared = [measure for measure in first.measures if measure in second.measures]
    return [bootstrap(ours, theirs, measure) for measure in shared]


def bootstrap(first: Sequence[Tally], second: Sequence[Tally], measure: Measure) -> Difference:
    import numpy as np  # slow to import, and plain scoring does without it

    # Sentences of the same length and gain are interchangeable. Drawing how many of each sort a
    # sample has is the same as drawing sentences, and costs the same for a test set of any size.
    sorts = Counter(
        (one.tokens, getattr(other, measure) - getattr(one, measure))
        for one, other in zip(first, second, strict=True)
    )
    lengths, gains = np.array(list(sorts)).T
    counts = np.array(list(sorts.values()))
    generator = np.random.default_rng(0)
    parts = []
    for _ in range(SAMPLES // _SAMPLES_AT_ONCE):
        drawn = generator.multinomial(len(first), counts / len(first), _SAMPLES_AT_ONCE)
        parts.append(100 * (drawn @ gains) / (drawn @ lengths))
    resampled = np.concatenate(parts)
    observed = float(100 * (counts @ gains) / (counts @ lengths))
    # Shifted to a mean of zero, the samples show what chance alone would give.
    as_extreme = int(np.sum(np.abs(resampled - observed) >= abs(observed) - 1e-9))
    low, high = map(float, np.percentile(resampled, [2.5, 97.5]))
    one, other = (100 * getattr(t, measure) / t.tokens for t in (total(first), total(second)))
    return Difference(measure, one, other, observed, low, high, (as_extreme + 1) / (SAMPLES + 1))
