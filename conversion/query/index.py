"""Many sentences as columns of numbers, so that a query tests all their nodes at once."""

import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import chain, count, repeat

import msgspec
import numpy as np
from numpy.typing import NDArray

from conversion import limits
from conversion.parallel import FEW_TREES, batched
from conversion.trees import morphology
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.punctuation import IsPunctuation
from conversion.trees.sentence import NO_VALUE, Phrase, Sentence

Numbers = NDArray[np.int32]
Mask = NDArray[np.bool_]

NONE = -1  # no node
ABSENT = 0  # the code where a node lacks the feature, as a phrase lacks a tag
RECORD = "*"  # as a feature: all of a node's features together
STANDARD_FEATURES = ("word", "lemma", "pos", "morph", "cat", "label", *morphology.FEATURES)
_COLUMNS = "word", "lemma", "pos", "cat", "label"
_PAST_ALL_TOKENS = 2**30
_ADDED_COLUMNS = 4  # the cached properties


def composed(text: str) -> str:
    """An umlaut may be one character or two, in the query as in the corpus."""
    return unicodedata.normalize("NFC", text)


class _Codes(dict[str, int]):
    """Numbers values as they are met. The spellings of one value share its number."""

    def __init__(self) -> None:
        self.spellings = [""]

    def __missing__(self, value: str) -> int:
        usual = composed(value)
        if usual not in self:
            self[usual] = len(self.spellings)
            self.spellings.append(usual)
        self[value] = self[usual]
        return self[value]


class _Reading:
    """The columns of the tokens and those of the phrases, while they grow."""

    def __init__(self) -> None:
        self.codes, self.sentence_count = _Codes(), 0
        self.tokens, self.phrases = (defaultdict[str, list[int]](list) for _ in range(2))
        self.secondary: list[tuple[int, int, int]] = []  # child, parent, label
        # The other features come in few combinations, so a node stores the number of its bundle.
        self.bundles = defaultdict[tuple[str | None, tuple[tuple[str, str], ...]], int](
            count().__next__
        )

    def add_values(self, sentences: list[Sentence]) -> None:
        code, bundles = self.codes.__getitem__, self.bundles
        tokens = [token for sentence in sentences for token in sentence.tokens]
        self.tokens["word"] += map(code, [token.form for token in tokens])
        self.tokens["lemma"] += map(code, [token.lemma or NO_VALUE for token in tokens])
        self.tokens["pos"] += map(code, [token.tag for token in tokens])
        self.tokens["label"] += map(code, [token.label for token in tokens])
        self.tokens["bundle"] += [
            bundles[token.morph, tuple(token.attributes.items()) if token.attributes else ()]
            for token in tokens
        ]
        phrases = [phrase for sentence in sentences for phrase in sentence.phrases]
        self.phrases["cat"] += map(code, [phrase.category for phrase in phrases])
        self.phrases["label"] += map(code, [phrase.label for phrase in phrases])
        self.phrases["bundle"] += [bundles[None, tuple(p.attributes.items())] for p in phrases]

    def add_edges(self, sentences: list[Sentence]) -> None:
        of_tokens, of_phrases = self.tokens["parent"], self.phrases["parent"]
        for sentence in sentences:
            first_token, first_phrase = len(of_tokens), _PAST_ALL_TOKENS + len(of_phrases)
            number: dict[str | None, int] = {
                phrase.id: n for n, phrase in enumerate(sentence.phrases, first_phrase)
            }
            number[None] = NONE
            of_tokens += [number[token.parent] for token in sentence.tokens]
            of_phrases += [number[phrase.parent] for phrase in sentence.phrases]
            self.tokens["sentence"] += [self.sentence_count] * len(sentence.tokens)
            self.phrases["sentence"] += [self.sentence_count] * len(sentence.phrases)
            self.sentence_count += 1
            if sentence.secondary_edges:
                number |= {token.id: n for n, token in enumerate(sentence.tokens, first_token)}
                self.secondary += [
                    (number[edge.child], number[edge.parent], self.codes[edge.label])
                    for edge in sentence.secondary_edges
                    if edge.parent in number and edge.child in number
                ]

    def column(self, name: str) -> Numbers:
        parts = [
            np.fromiter(nodes.get(name, repeat(ABSENT)), np.int32, len(nodes["parent"]))
            for nodes in (self.tokens, self.phrases)
        ]
        return np.concatenate(parts)

    def numbered(self, nodes: Numbers) -> Numbers:
        """With the phrases straight after the tokens, now that those are counted."""
        nodes[nodes >= _PAST_ALL_TOKENS] -= _PAST_ALL_TOKENS - len(self.tokens["parent"])
        return nodes


class _Stored(msgspec.Struct, array_like=True):
    token_count: int
    sentence_count: int
    values: list[str]
    bundles: list[dict[str, int]]
    arrays: list[tuple[str, bytes]]  # each with its type


class Index:
    """Nodes are numbered: all tokens in order, then all phrases. Values are codes into `values`."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        """It holds only a few of them at a time."""
        read = _Reading()
        for some in batched(sentences, FEW_TREES):
            read.add_values(some)
            read.add_edges(some)
        self.token_count, self.sentence_count = len(read.tokens["parent"]), read.sentence_count
        self._columns = {name: read.column(name) for name in _COLUMNS}
        self.sentence, self._bundle = read.column("sentence"), read.column("bundle")
        self.parent, self.size = read.numbered(read.column("parent")), len(self.sentence)
        self.secondary = read.numbered(np.array(read.secondary, np.int32).reshape(-1, 3))
        self._bundles = [
            {name: read.codes[v] for name, v in further_features(morph, dict(attributes)).items()}
            for morph, attributes in read.bundles
        ]
        self.values = read.codes.spellings
        if len(endless := self._measure_depths()):
            self._open_cycles(endless)

    def to_bytes(self) -> bytes:
        counts = self.token_count, self.sentence_count
        arrays = list(map(_narrowed, self._arrays()))
        return msgspec.msgpack.encode(_Stored(*counts, self.values, self._bundles, arrays))

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "Index":
        stored, index = msgspec.msgpack.decode(data, type=_Stored), cls.__new__(cls)
        arrays = [np.frombuffer(array, kind).astype(np.int32) for kind, array in stored.arrays]
        index.sentence, index.parent, index.depth, secondary, index._bundle, *columns = arrays
        index.secondary = secondary.reshape(-1, 3)
        index._columns = dict(zip(_COLUMNS, columns, strict=True))
        index.token_count, index.size = stored.token_count, len(index.parent)
        index.sentence_count = stored.sentence_count
        index.values, index._bundles = stored.values, stored.bundles
        return index

    def size_in_memory(self) -> int:
        """In bytes, with the columns that queries will add."""
        objects = [self.values, *self.values, self._bundles, *self._bundles]
        arrays = sum(array.nbytes for array in self._arrays()) + _ADDED_COLUMNS * self.parent.nbytes
        codes = sum(map(len, self._bundles)) * sys.getsizeof(len(self.values))
        return arrays + codes + sum(map(sys.getsizeof, objects))

    @cached_property
    def features(self) -> set[str]:
        return {*STANDARD_FEATURES, *chain.from_iterable(self._bundles)}

    def column(self, feature: str) -> Numbers:
        if feature in self._columns:
            return self._columns[feature]
        if feature == RECORD:
            records = self._bundle.astype(np.int64)
            for name in ("word", "lemma", "pos", "cat"):
                pairs = records * len(self.values) + self._columns[name]
                records = np.unique(pairs, return_inverse=True)[1]
            return (records + 1).astype(np.int32)
        codes = [bundle.get(feature, ABSENT) for bundle in self._bundles]
        return np.array(codes, np.int32)[self._bundle]

    def code(self, value: str) -> int:
        try:
            return self.values.index(composed(value), ABSENT + 1)
        except ValueError:
            return NONE

    def punctuation(self, is_punctuation: IsPunctuation) -> Mask:
        tags = self.column("pos")
        used = np.flatnonzero(np.bincount(tags[: self.token_count])).tolist()
        return np.isin(tags, [code for code in used if is_punctuation(self.values[code])])

    @cached_property
    def arity(self) -> Numbers:
        return np.bincount(self.parent[self.parent != NONE], minlength=self.size).astype(np.int32)

    def gather(self, combine: np.ufunc, of_tokens: Numbers, neutral: int) -> Numbers:
        """For each node, the values of the tokens that it covers, combined."""
        result = np.full(self.size, neutral, np.int32)
        result[: self.token_count] = of_tokens
        for depth in range(self.depth.max(initial=0), 0, -1):
            level = np.flatnonzero(self.depth == depth)
            combine.at(result, self.parent[level], result[level])
        return result

    @cached_property
    def width(self) -> Numbers:
        """The number of tokens that each node covers."""
        return self.gather(np.add, np.ones(self.token_count, np.int32), 0)

    @cached_property
    def left(self) -> Numbers:
        first = self.gather(np.minimum, np.arange(self.token_count, dtype=np.int32), self.size)
        return np.where(first == self.size, NONE, first)

    @cached_property
    def right(self) -> Numbers:
        return self.gather(np.maximum, np.arange(self.token_count, dtype=np.int32), NONE)

    def _arrays(self) -> list[Numbers]:
        columns = (self._columns[name] for name in _COLUMNS)
        return [self.sentence, self.parent, self.depth, self.secondary, self._bundle, *columns]

    def _open_cycles(self, endless: Numbers) -> None:
        """Where a Hierarchy does."""
        for sentence in np.unique(self.sentence[endless]):
            nodes = np.flatnonzero(self.sentence == sentence)
            phrases = [
                Phrase(str(n), "", None if self.parent[n] == NONE else str(self.parent[n]))
                for n in nodes[nodes >= self.token_count]
            ]
            for phrase in Hierarchy(Sentence("", (), tuple(phrases))).cut:
                self.parent[int(phrase.id)] = NONE
        self._measure_depths()

    def _measure_depths(self) -> Numbers:
        """Returns the nodes that never reach a root, because of a cycle."""
        self.depth = np.zeros(self.size, np.int32)
        nodes = above = np.arange(self.size, dtype=np.int32)
        for _ in range(limits.MAX_DEPTH + 1):
            above = self.parent[above]
            nodes, above = nodes[going := above != NONE], above[going]
            if not len(nodes):
                break
            self.depth[nodes] += 1
        return nodes


def _narrowed(array: Numbers) -> tuple[str, bytes]:
    """In the smallest type that holds its numbers and NONE."""
    kind = np.min_scalar_type(NONE - int(array.max(initial=0)))
    return kind.str, array.astype(kind).tobytes()


def further_features(morph: str | None, attributes: dict[str, str]) -> dict[str, str]:
    """Those beside word, lemma, tag, category and label. A phrase has no `morph`."""
    if morph is None:
        return attributes
    written = not attributes.keys().isdisjoint(morphology.FEATURES)
    implied = {} if written else dict(morphology.parse_morph(morph))
    return dict.fromkeys(morphology.FEATURES, NO_VALUE) | implied | attributes | {"morph": morph}
