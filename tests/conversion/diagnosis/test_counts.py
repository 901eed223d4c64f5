"""The tables of counts, against plain counters."""

import pickle
from collections import Counter

import numpy as np
import pytest

from conversion.diagnosis.counts import Counts, table_of

GREATEST = 2**32 - 1  # the key that also marks a table's end
EDGES = [0, 1, GREATEST - 1, GREATEST]


def random_keys(random):
    """They are spread over all keys, or crowd one bucket at either end or in between."""
    width = random.choice([1, 40, 2**32])
    lowest = random.choice([0, (2**32 - width) // 2, 2**32 - width])
    distinct = random.integers(lowest, lowest + width, random.choice([0, 1, 30, 3_000]))
    return np.repeat(distinct, random.integers(1, 4, len(distinct))).astype(np.uint32)


def counts_of(tables):
    return Counts(np.concatenate([table_of(np.array(keys, np.uint32)) for keys in tables]))


@pytest.mark.parametrize("seed", range(20))
def test_any_keys_are_counted_as_a_counter_does(seed):
    random = np.random.default_rng(seed)
    tables = [random_keys(random) for _ in range(random.integers(1, 7))]
    known = np.concatenate([*tables, np.array(EDGES, np.uint32)])
    asked = random.integers(len(tables), size=5).tolist()
    # Tables are searched together for few keys, and one by one for many.
    wanted = random.choice(np.r_[known, known - 1, known + 1], (5, [50, 6_000, 17_000][seed % 3]))

    found = counts_of(tables).look_up(asked, wanted)

    counters = [Counter(tables[number].tolist()) for number in asked]
    assert found.tolist() == [
        [counter[key] for key in keys]
        for counter, keys in zip(counters, wanted.tolist(), strict=True)
    ]


def test_the_greatest_key_ends_no_table_even_in_another_process():
    counts = counts_of([[GREATEST, GREATEST], [], [0, GREATEST], [0]])

    for each in counts, pickle.loads(pickle.dumps(counts)):
        found = each.look_up(range(4), np.array([EDGES] * 4, np.uint32))
        assert found.tolist() == [[0, 0, 0, 2], [0, 0, 0, 0], [1, 0, 0, 1], [1, 0, 0, 0]]


@pytest.mark.parametrize(("tables", "keys"), [(0, 0), (0, 3), (2, 0)])
def test_nothing_may_be_asked(tables, keys):
    found = counts_of([[7], []]).look_up(range(tables), np.zeros((tables, keys), np.uint32))

    assert found.shape == (tables, keys)
