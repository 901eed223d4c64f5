"""The nodes of many sentences as columns of numbers, one row for each."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from hashlib import blake2s

import numpy as np

from conversion.diagnosis.arrays import STIR, Codes, Mask, Rows, group_starts
from conversion.diagnosis.counts import Counts, table_of
from conversion.schemes.scheme import Scheme
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import VIRTUAL_ROOT, Node, Sentence

NOWHERE = 0  # the row for a missing neighbour, and for the parent of unattached punctuation
WORD, PUNCTUATION, PHRASE, TOP = 1, 2, 3, 4

_SPELLING = ("word", "form", "shape", "end2", "end3", "end5", "morph")
# What makes a child stand for its phrase: the first of these labels, or else of these tags.
_HEAD_LABELS, _HEAD_TAGS = (["HD"], ["AC", "DH"]), (["NN"], ["NE"])


@lru_cache(maxsize=2**16)
def code(text: str) -> int:
    """The same number in every process, so that stored statistics need no vocabulary."""
    return int.from_bytes(blake2s(text.encode(errors="replace"), digest_size=4).digest())


def node_at(sentence: Sentence, offset: int) -> Node:
    """A sentence's rows are its tokens, its phrases, and last its virtual root."""
    words = len(sentence.tokens)
    return sentence.tokens[offset] if offset < words else sentence.phrases[offset - words]


class Nodes:
    """Links hold row numbers; values hold codes.

    A phrase's `head` is the child that best stands for it and `head2` the next best. Its `anchor`
    is the word reached through heads, whose spelling it shares. These are rough, but exist in
    trees that fail, too.
    """

    parent: Rows
    head: Rows
    head2: Rows
    anchor: Rows
    first: Rows
    last: Rows
    kind: Codes
    symbol: Codes
    label: Codes

    def __init__(self, links: Rows, values: Codes, sizes: Rows, names: dict[int, str]) -> None:
        self._links, self._values, self.sizes, self.names = links, values, sizes, names
        self.parent, self.head, self.head2, self.anchor, self.first, self.last = links
        self.kind, self.symbol, self.label, *spelling = values
        self._spelling: dict[str, Codes] = dict(zip(_SPELLING, spelling, strict=True))
        self.starts = np.cumsum(sizes) - sizes + 1
        self.sentence = np.repeat(np.arange(-1, len(sizes)), np.append(1, sizes))

    @classmethod
    def of(cls, trees: Iterable[Hierarchy], scheme: Scheme) -> "Nodes":
        listed = _Listed()
        for tree in trees:
            listed.add(tree)
        parent, kind = np.array(listed.parents, np.intp), np.array(listed.kinds, np.uint32)
        is_token, is_node = kind == WORD, (kind == WORD) | (kind == PHRASE)
        symbol, label = _codes(listed.symbols) * is_node, _codes(listed.labels) * is_node
        symbol[kind == TOP] = code(VIRTUAL_ROOT)
        signs = _codes(filter(scheme.is_punctuation, set(listed.symbols)))
        kind[is_token & np.isin(symbol, signs)] = PUNCTUATION
        parent[(kind == PUNCTUATION) & (kind[parent] == TOP)] = NOWHERE
        first, last = _corners(parent, is_token)
        head, head2 = _heads(parent, symbol, label, first)
        anchor = _anchors(head, is_token)
        spelling = np.zeros((len(_SPELLING), len(kind)), np.uint32)
        by_token = np.frombuffer(b"".join(listed.spellings), np.uint32)
        spelling[:, is_token] = by_token.reshape(-1, len(_SPELLING)).T
        return cls(
            np.stack([parent, head, head2, anchor, first, last]),
            np.vstack([kind, symbol, label, spelling[:, anchor]]),
            np.array(listed.sizes, np.intp),
            {code(name): name for name in {*listed.symbols, *listed.labels}},
        )

    @classmethod
    def joined(cls, parts: Sequence["Nodes"]) -> "Nodes":
        empty = cls.of([], Scheme())
        links = np.hstack([empty._links, *(part._links[:, 1:] for part in parts)])
        start = 1
        for part in parts:
            own = links[:, start : start + len(part.kind) - 1]
            own[own != NOWHERE] += start - 1
            start += own.shape[1]
        values = np.hstack([empty._values, *(part._values[:, 1:] for part in parts)])
        sizes = np.concatenate([empty.sizes, *(part.sizes for part in parts)])
        return cls(links, values, sizes, {k: v for part in parts for k, v in part.names.items()})

    def __reduce__(self) -> tuple[type["Nodes"], tuple[Rows, Codes, Rows, dict[int, str]]]:
        return Nodes, (self._links, self._values, self.sizes, self.names)

    def locate(self, row: int) -> tuple[int, int]:
        """The number of the row's sentence, and its offset there."""
        number = int(self.sentence[row])
        return number, int(row - self.starts[number])

    def column(self, name: str) -> Codes:
        column: Codes = self._spelling[name] if name in self._spelling else getattr(self, name)
        return column

    @cached_property
    def tag(self) -> Codes:
        return self.symbol[self.anchor]

    @cached_property
    def role(self) -> Codes:
        return self.symbol * (self.label | np.uint32(1))

    @cached_property
    def labels(self) -> Codes:
        """The children's labels as a bag. Being a sum, it can leave one child out."""
        return self._sum_over_children(self.label)

    @cached_property
    def roles(self) -> Codes:
        return self._sum_over_children(self.role)

    @cached_property
    def children_by_label(self) -> Counts:
        return Counts(table_of(self.parent.astype(np.uint32) * STIR + self.label))

    @cached_property
    def text(self) -> Codes:
        """The words from the first to the last, as a bag."""
        total: Codes = np.cumsum(self.column("word") * (self.kind <= PUNCTUATION), dtype=np.uint32)
        return total[self.last] - total[np.maximum(self.first - 1, 0)]

    @cached_property
    def previous(self) -> Rows:
        """The token before each token."""
        rows = np.arange(len(self.kind)) - 1
        return np.where((self.kind[rows] <= PUNCTUATION) & (rows > 0), rows, NOWHERE)

    @cached_property
    def next(self) -> Rows:
        rows = (np.arange(len(self.kind)) + 1) % len(self.kind)
        return np.where((self.kind[rows] <= PUNCTUATION) & (self.kind > 0), rows, NOWHERE)

    @cached_property
    def previous_word(self) -> Rows:
        return self._past_punctuation(self.previous)

    @cached_property
    def next_word(self) -> Rows:
        return self._past_punctuation(self.next)

    @cached_property
    def by_parent(self) -> tuple[Rows, Rows]:
        """The rows with sisters side by side in word order, and the keys that they sort by."""
        keys = self.parent * len(self.kind) + self.anchor
        order = np.argsort(keys, kind="stable")
        return order, keys[order]

    def _past_punctuation(self, step: Rows) -> Rows:
        reached = step.copy()
        while (stuck := np.flatnonzero(self.kind[reached] == PUNCTUATION)).size:
            reached[stuck] = reached[reached[stuck]]
        return reached

    def _sum_over_children(self, values: Codes) -> Codes:
        sums = np.zeros_like(values)
        np.add.at(sums, self.parent, values)
        sums[NOWHERE] = 0
        return sums


class _Listed:
    """What the trees say outright of each row, starting with NOWHERE."""

    def __init__(self) -> None:
        self.parents, self.kinds, self.symbols, self.labels = [NOWHERE], [0], [""], [""]
        self.spellings: list[bytes] = []  # by token
        self.sizes: list[int] = []  # by sentence

    def add(self, tree: Hierarchy) -> None:
        tokens, phrases = tree.sentence.tokens, tree.sentence.phrases
        nodes: tuple[Node, ...] = tokens + phrases
        ids = [*tree.phrases, None]
        rows = {node: row for row, node in enumerate(ids, len(self.parents) + len(tokens))}
        self.parents += [*[rows[node.parent] for node in nodes], NOWHERE]
        for phrase in tree.cut:
            self.parents[rows[phrase.id]] = rows[None]
        self.kinds += [WORD] * len(tokens) + [PHRASE] * len(phrases) + [TOP]
        self.symbols += [*[t.tag for t in tokens], *[p.category for p in phrases], ""]
        self.labels += [*[node.label for node in nodes], ""]
        self.spellings += [_spelling(t.form, t.morph, t is tokens[0]) for t in tokens]
        self.sizes.append(len(nodes) + 1)


def _codes(texts: Iterable[str]) -> Codes:
    return np.fromiter(map(code, texts), np.uint32)


def _corners(parent: Rows, is_token: Mask) -> tuple[Rows, Rows]:
    """Each node's first and last token."""
    first, last = np.full_like(parent, len(parent)), np.zeros_like(parent)
    tokens = reached = np.flatnonzero(is_token)
    while tokens.size:
        np.minimum.at(first, reached, tokens)
        np.maximum.at(last, reached, tokens)
        # A token that is no corner of this phrase is none of those above it.
        going_on = (first[reached] == tokens) | (last[reached] == tokens)
        going_on &= parent[reached] != NOWHERE
        tokens, reached = tokens[going_on], parent[reached[going_on]]
    return np.where(last, first, NOWHERE), last


def _heads(parent: Rows, symbol: Codes, label: Codes, first: Rows) -> tuple[Rows, Rows]:
    signs = [np.isin(label, _codes(labels)) for labels in _HEAD_LABELS]
    signs += [np.isin(symbol, _codes(tags)) for tags in _HEAD_TAGS]
    rank = np.select(signs, range(len(signs)), len(signs))
    children = np.lexsort((first, first == NOWHERE, rank, parent))
    best = group_starts(parent[children])
    second = np.setdiff1d(best + 1, np.append(best, len(children)), assume_unique=True)
    head, head2 = np.zeros_like(parent), np.zeros_like(parent)
    for column, chosen in (head, children[best]), (head2, children[second]):
        column[parent[chosen]] = chosen
        column[NOWHERE] = NOWHERE
    return head, head2


def _anchors(head: Rows, is_token: Mask) -> Rows:
    anchor = np.where(is_token, np.arange(len(head)), head)
    while not np.array_equal(further := anchor[anchor], anchor):
        anchor = further
    return anchor


@lru_cache(maxsize=2**16)
def _spelling(form: str, morph: str, opens_sentence: bool) -> bytes:
    """The codes for the columns in _SPELLING."""
    word = form.lower()
    capital = form[:1].isupper()
    shape = (
        capital + (capital and opens_sentence),
        form[1:].isupper(),
        any(map(str.isdigit, form)),
        any(map(str.isalpha, form)),
        form.endswith(("-", ".")),
        not capital and "ge" in word[:-3],
        not capital and "zu" in word[2:-3],
    )
    case = "A" if capital and not opens_sentence else "a"
    endings = [case + word[-length:] for length in (2, 3, 5)]
    return _codes([word, case + word, str(shape), *endings, morph]).tobytes()
