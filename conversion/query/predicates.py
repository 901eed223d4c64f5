"""Graph predicates, each answered for all nodes of an index."""

from collections.abc import Callable

import numpy as np

from conversion.query.index import NONE, Index, Mask, Numbers
from conversion.trees.punctuation import IsPunctuation


def _is_root(index: Index, is_punctuation: IsPunctuation) -> Mask:
    """Punctuation hangs from nothing, but is a root only in a sentence that has no other."""
    parentless: Mask = index.parent == NONE
    proper = parentless & ~index.punctuation(is_punctuation)
    return proper | (parentless & ~np.isin(index.sentence, index.sentence[proper]))


def _has_gap(index: Index) -> Mask:
    return (index.width > 0) & (index.right - index.left + 1 > index.width)


def _has_word_in_gap(index: Index, is_punctuation: IsPunctuation) -> Mask:
    is_word = (~index.punctuation(is_punctuation)[: index.token_count]).astype(np.int32)
    ranks = np.cumsum(is_word, dtype=np.int32)
    first = index.gather(np.minimum, np.where(is_word, ranks, index.size), index.size)
    last = index.gather(np.maximum, ranks * is_word, 0)
    words = index.gather(np.add, is_word, 0)
    return (words > 0) & (last - first + 1 > words)


PROPERTIES: dict[str, Callable[[Index, IsPunctuation], Mask]] = {
    "root": _is_root,
    "continuous": lambda index, _: ~_has_gap(index),
    "discontinuous": lambda index, _: _has_gap(index),
    "crossing": _has_word_in_gap,
}
MEASURES: dict[str, Callable[[Index], Numbers]] = {
    "arity": lambda index: index.arity,
    "tokenarity": lambda index: index.width,
}
