"""Many sentences as columns of numbers, so that a query tests all their nodes at once."""

import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, count

import msgspec
import numpy as np
from numpy.typing import NDArray

from conversion import limits
from conversion.trees import morphology
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.punctuation import IsPunctuation
from conversion.trees.sentence import NO_VALUE, Phrase, Sentence, Token

Numbers = NDArray[np.int32]
Mask = NDArray[np.bool_]

NONE = -1  # no node
ABSENT = 0  # the code where a node lacks the feature, as a phrase lacks a tag
RECORD = "*"  # as a feature: all of a node's features together
STANDARD_FEATURES = ("word", "lemma", "pos", "morph", "cat", "label", *morphology.FEATURES)
_COLUMNS = "word", "lemma", "pos", "cat", "label"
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


class _Stored(msgspec.Struct, array_like=True):
    token_count: int
    sentence_count: int
    values: list[str]
    bundles: list[dict[str, int]]
    arrays: list[tuple[str, bytes]]  # each with its type


class Index:
    """Nodes are numbered: all tokens in order, then all phrases. Values are codes into `values`."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        tokens = [token for sentence in sentences for token in sentence.tokens]
        phrases = [phrase for sentence in sentences for phrase in sentence.phrases]
        self.token_count, self.size = len(tokens), len(tokens) + len(phrases)
        self.sentence_count = len(sentences)
        lengths = [len(s.tokens) for s in sentences] + [len(s.phrases) for s in sentences]
        self.sentence = np.tile(np.arange(len(sentences), dtype=np.int32), 2).repeat(lengths)
        codes = _Codes()
        self._read_values(tokens, phrases, codes)
        self._read_edges(sentences, codes)
        self.values = codes.spellings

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

    def _read_values(self, tokens: list[Token], phrases: list[Phrase], codes: _Codes) -> None:
        def column(values: Iterable[str], start: int = 0) -> Numbers:
            found = np.fromiter(map(codes.__getitem__, values), np.int32)
            return np.pad(found, (start, self.size - start - len(found)))

        self._columns = {
            "word": column([token.form for token in tokens]),
            "lemma": column([token.lemma or NO_VALUE for token in tokens]),
            "pos": column([token.tag for token in tokens]),
            "cat": column([phrase.category for phrase in phrases], len(tokens)),
            "label": column([t.label for t in tokens] + [p.label for p in phrases]),
        }
        # The other features come in few combinations, so a node stores the number of its bundle.
        bundles = defaultdict[tuple[str | None, tuple[tuple[str, str], ...]], int](count().__next__)
        numbers = [
            bundles[token.morph, tuple(token.attributes.items()) if token.attributes else ()]
            for token in tokens
        ]
        numbers += [bundles[None, tuple(phrase.attributes.items())] for phrase in phrases]
        self._bundle = np.array(numbers, np.int32)
        self._bundles = [
            {
                name: codes[value]
                for name, value in further_features(morph, dict(attributes)).items()
            }
            for morph, attributes in bundles
        ]

    def _read_edges(self, sentences: Sequence[Sentence], codes: _Codes) -> None:
        of_tokens, of_phrases, secondary = list[int](), list[int](), list[tuple[int, int, int]]()
        for sentence in sentences:
            first_token, first_phrase = len(of_tokens), self.token_count + len(of_phrases)
            number: dict[str | None, int] = {
                phrase.id: n for n, phrase in enumerate(sentence.phrases, first_phrase)
            }
            number[None] = NONE
            of_tokens += [number[token.parent] for token in sentence.tokens]
            of_phrases += [number[phrase.parent] for phrase in sentence.phrases]
            if sentence.secondary_edges:
                number |= {token.id: n for n, token in enumerate(sentence.tokens, first_token)}
                secondary += [
                    (number[edge.child], number[edge.parent], codes[edge.label])
                    for edge in sentence.secondary_edges
                    if edge.parent in number and edge.child in number
                ]
        self.secondary = np.array(secondary, np.int32).reshape(-1, 3)  # child, parent, label
        self.parent = np.array(of_tokens + of_phrases, np.int32)
        if len(endless := self._measure_depths()):
            for n in np.unique(self.sentence[endless]).tolist():
                first = self.token_count + self.sentence[self.token_count :].searchsorted(n)
                for phrase in Hierarchy(sentences[n]).cut:
                    self.parent[first + sentences[n].phrases.index(phrase)] = NONE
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
