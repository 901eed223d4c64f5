"""A bidirectional GRU that scores tags, heads and labels (after Dozat & Manning 2017).

It reads rows of packed sentences. A head is a place in the row, and a root is its own head.
"""

from collections.abc import Iterator
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from numpy.typing import NDArray

Weights = dict[str, Array]

ROW_LENGTH = 96

_WORD, _STATE, _ROLE = 192, 64, 96  # sizes of the layers; stored weights keep their own
_DROPOUT = 0.3
_DISTANCES = [1, 2, 3, 4, 5, 7, 9, 12, 16, 22, 30, 45]  # where each class begins
_OFFSETS = np.arange(ROW_LENGTH) - np.arange(ROW_LENGTH)[:, None]
_CLASSES = 2 * len(_DISTANCES) + 1
_DISTANCE_CLASS = np.sign(_OFFSETS) * np.searchsorted(_DISTANCES, abs(_OFFSETS), "right") % _CLASSES


class Reading(NamedTuple):
    tags: Array  # log probabilities
    heads: Array
    as_dependent: Array  # what labels are scored from
    as_head: Array


def untrained(
    width: int, tags: int, labels: int, random: np.random.Generator
) -> dict[str, NDArray[np.float32]]:
    context = _WORD + 2 * _STATE
    # The shape of each matrix, and how large its values start.
    matrices = {
        "word": ((width, _WORD), 1.0),
        "gates": ((_WORD, 6 * _STATE), 1.0),
        "recurrent": ((2, _STATE, 3 * _STATE), 0.5),
        "tag": ((context, tags), 0.1),
        "dependent": ((context, 2 * _ROLE), 1.0),
        "head": ((context, 2 * _ROLE), 1.0),
        "reach": ((_ROLE, _CLASSES), 0.1),
        "distance": ((_CLASSES, _ROLE), 0.0),
        "label": ((2 * _ROLE, labels), 0.1),
    }
    weights = {}
    for name, (shape, scale) in matrices.items():
        weights[name] = random.normal(0, scale * shape[-2] ** -0.5, shape).astype(np.float32)
        weights[f"{name} bias"] = np.zeros(shape[-1], np.float32)
    return weights


def read(weights: Weights, rows: Array, starts: Array, key: Array | None = None) -> Reading:
    """With a key, as in training: with dropout."""
    keys: Iterator[Array] | None = None if key is None else iter(jax.random.split(key, 3))

    def thinned(values: Array, rate: float = _DROPOUT) -> Array:
        if keys is None:
            return values
        kept = jax.random.bernoulli(next(keys), 1 - rate, (len(values), 1, values.shape[-1]))
        return values * kept / (1 - rate)

    words = thinned(jax.nn.gelu(_through(weights, "word", rows)))
    context = jnp.concatenate([words, thinned(_both_ways(weights, words, starts))], -1)
    dependent = thinned(jax.nn.gelu(_through(weights, "dependent", context)), _DROPOUT / 2)
    seeking, as_dependent = jnp.split(dependent, 2, -1)
    offering, as_head = jnp.split(_through(weights, "head", context), 2, -1)
    reach = _through(weights, "reach", seeking)
    heads = jnp.einsum("ria,rja->rij", seeking, offering) / seeking.shape[-1] ** 0.5
    heads += jnp.einsum("ric,ijc->rij", reach, np.eye(_CLASSES, dtype=np.float32)[_DISTANCE_CLASS])
    heads = jnp.where(starts[:, :, None] == starts[:, None, :], heads, -1e9)
    tags = _through(weights, "tag", context)
    return Reading(jax.nn.log_softmax(tags), jax.nn.log_softmax(heads), as_dependent, as_head)


def labels_given(weights: Weights, reading: Reading, heads: Array) -> Array:
    """The log probabilities of each word's labels, if these are the heads."""
    # Products with one-hot rows train faster on a CPU than indexing does.
    head = jax.nn.one_hot(heads, ROW_LENGTH) @ reading.as_head
    distance = jnp.asarray(_DISTANCE_CLASS)[jnp.arange(ROW_LENGTH), heads]
    pair = _through(weights, "distance", jax.nn.one_hot(distance, _CLASSES))
    pair = jax.nn.gelu(pair + head + reading.as_dependent)
    features = jnp.concatenate([pair, pair * reading.as_dependent], -1)
    return jax.nn.log_softmax(_through(weights, "label", features))


def _through(weights: Weights, name: str, values: Array) -> Array:
    return values @ weights[name] + weights[f"{name} bias"]


def _both_ways(weights: Weights, words: Array, starts: Array) -> Array:
    """Both directions step together. Each forgets everything where a sentence begins."""
    forward, backward = jnp.split(_through(weights, "gates", words).swapaxes(0, 1), 2, -1)
    sentence = jnp.stack([starts.T, starts.T[::-1]], 1)[..., None]
    goes_on = sentence == jnp.roll(sentence, 1, 0)

    def step(state: Array, given: tuple[Array, Array]) -> tuple[Array, Array]:
        gates, same_sentence = given
        state *= same_sentence
        reset, update, new = jnp.split(gates, 3, -1)
        own = jnp.split(_through(weights, "recurrent", state), 3, -1)
        new = jnp.tanh(new + jax.nn.sigmoid(reset + own[0]) * own[2])
        state = new + jax.nn.sigmoid(update + own[1]) * (state - new)
        return state, state

    first = jnp.zeros((2, len(words), weights["recurrent"].shape[-2]))
    _, states = jax.lax.scan(step, first, (jnp.stack([forward, backward[::-1]], 1), goes_on))
    return jnp.concatenate([states[:, 0], states[::-1, 1]], -1).swapaxes(0, 1)
