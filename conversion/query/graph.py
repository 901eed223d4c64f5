"""One tree as linked vertices, with the language's features, relations and predicates on them.

The built-in checks see every tree with STTS's tags for punctuation, so this asks no scheme.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any

from msgspec import Struct

from conversion.query import relations
from conversion.query.index import RECORD, composed, further_features
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.punctuation import is_stts_punctuation
from conversion.trees.sentence import NO_VALUE, Node, Token

_NOWHERE = -2 * relations.FAR  # the corners of a phrase without tokens


class Vertex(Struct, eq=False):
    node: Node
    label: str
    word: str | None
    pos: str | None
    cat: str | None
    left: int  # the positions of its first and its last token
    right: int
    children: Sequence["Vertex"] = ()
    parent: "Vertex | None" = None
    place: Any = None  # the matcher's note

    @property
    def lemma(self) -> str | None:
        return self.node.lemma or NO_VALUE if isinstance(self.node, Token) else None

    @property
    def further(self) -> dict[str, str]:
        morph = self.node.morph if isinstance(self.node, Token) else None
        return further_features(morph, self.node.attributes)

    def ancestors(self) -> Iterator["Vertex"]:
        above = self.parent
        while above:
            yield above
            above = above.parent


class Graph:
    def __init__(self, tree: Hierarchy) -> None:
        self.tree = tree
        self.tokens = [
            Vertex(token, token.label, token.form, token.tag, None, n, n)
            for n, token in enumerate(tree.sentence.tokens)
        ]
        self.by_id = by_id = {vertex.node.id: vertex for vertex in self.tokens}
        for phrase in tree.bottom_up:
            vertex = Vertex(phrase, phrase.label, None, None, phrase.category, _NOWHERE, _NOWHERE)
            by_id[phrase.id] = vertex
            vertex.children = [by_id[child.id] for child in tree.children[phrase.id]]
            for child in vertex.children:
                child.parent = vertex
                if vertex.left == _NOWHERE:  # children come by their first tokens
                    vertex.left = child.left
                if child.right > vertex.right:
                    vertex.right = child.right
        self.vertices = list(by_id.values())

    def take_apart(self) -> None:
        """Without its cycles it is freed at once, and the next graph finds that memory cached."""
        for vertex in self.vertices:
            vertex.parent = None

    @cached_property
    def starting_at(self) -> list[list[Vertex]]:
        starting: list[list[Vertex]] = [[] for _ in self.tokens]
        for vertex in self.vertices:
            if vertex.left != _NOWHERE:
                starting[vertex.left].append(vertex)
        return starting


def reader(feature: str) -> Callable[[Vertex], str | None]:
    """It gives None where a vertex lacks the feature."""
    if feature in ("word", "lemma", "pos", "cat", "label"):
        return attrgetter(feature)
    if feature == RECORD:
        return lambda v: composed(repr((v.word, v.lemma, v.pos, v.cat, v.further)))
    return lambda vertex: vertex.further.get(feature)


def _is_root(graph: Graph, vertex: Vertex) -> bool:
    proper = [
        n
        for n in graph.tree.children[None]
        if not (type(n) is Token and is_stts_punctuation(n.tag))
    ]
    return vertex.parent is None and (not proper or vertex.node in proper)


def _has_gap(graph: Graph, vertex: Vertex) -> bool:
    return vertex.right - vertex.left >= len(graph.tree.positions[vertex.node.id]) > 0


def _has_word_in_gap(graph: Graph, vertex: Vertex) -> bool:
    tokens = graph.tree.sentence.tokens
    own = [
        n for n in graph.tree.positions[vertex.node.id] if not is_stts_punctuation(tokens[n].tag)
    ]
    return bool(own) and sum(
        not is_stts_punctuation(t.tag) for t in tokens[own[0] : own[-1] + 1]
    ) > len(own)


PREDICATES: dict[str, Callable[[Graph, Vertex], int]] = {
    "root": _is_root,
    "continuous": lambda graph, vertex: not _has_gap(graph, vertex),
    "discontinuous": _has_gap,
    "crossing": _has_word_in_gap,
    "arity": lambda _, vertex: len(vertex.children),
    "tokenarity": lambda graph, vertex: len(graph.tree.positions[vertex.node.id]),
}

Partners = Callable[[Graph, Vertex], Sequence[Vertex]]


def partners(relation: relations.Relation, forward: bool) -> Partners:
    """From a relation's first node to its seconds, or else from its second node to its firsts."""
    match relation:
        case relations.SecondaryEdge(label):
            return _secondary(label, forward)
        case relations.Dominance(least, most):
            return _dominance(least, most, forward)
        case relations.Corner(left):
            return _corner(attrgetter("left" if left else "right"), forward)
        case relations.Precedence():
            return _precedence(_distances(relation, forward))
        case relations.Siblings(order):
            return _siblings(_distances(order, forward) if order else None)
    if forward:
        return lambda _, vertex: vertex.children
    return lambda _, vertex: (vertex.parent,) if vertex.parent else ()


def _secondary(label: str | None, forward: bool) -> Partners:
    ends = attrgetter("child", "parent") if forward else attrgetter("parent", "child")

    def linked(graph: Graph, vertex: Vertex) -> list[Vertex]:
        edges = [ends(e) for e in graph.tree.sentence.secondary_edges if label in (None, e.label)]
        return [graph.by_id[b] for a, b in edges if a == vertex.node.id and b in graph.by_id]

    return linked


def _dominance(least: int, most: int, forward: bool) -> Partners:
    def below(_: Graph, vertex: Vertex) -> list[Vertex]:
        found, level, depth = list[Vertex](), vertex.children, 1
        while level and depth <= most:
            found += level if depth >= least else ()
            level, depth = [child for parent in level for child in parent.children], depth + 1
        return found

    return below if forward else lambda _, vertex: list(vertex.ancestors())[least - 1 : most]


def _corner(corner: Callable[[Vertex], int], forward: bool) -> Partners:
    if forward:
        return lambda graph, v: () if v.left == _NOWHERE else (graph.tokens[corner(v)],)
    return lambda _, v: [a for a in (v, *v.ancestors()) if corner(a) == v.left and v.cat is None]


def _distances(order: relations.Precedence, forward: bool) -> range:
    return range(order.least, order.most + 1) if forward else range(-order.most, 1 - order.least)


def _precedence(distances: range) -> Partners:
    def at_those_distances(graph: Graph, vertex: Vertex) -> list[Vertex]:
        start, stop = max(0, vertex.left + distances.start), max(0, vertex.left + distances.stop)
        return [other for starting in graph.starting_at[start:stop] for other in starting]

    return at_those_distances


def _siblings(distances: range | None) -> Partners:
    def sisters(_: Graph, vertex: Vertex) -> list[Vertex]:
        children = vertex.parent.children if vertex.parent else ()
        if distances is None:
            return [other for other in children if other is not vertex]
        return [other for other in children if other.left - vertex.left in distances]

    return sisters
