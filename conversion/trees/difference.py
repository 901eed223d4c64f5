"""What differs between two versions of a sentence whose nodes have the same ids.

Highlights, corrections, merging and the lines of a preview all start from here.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from msgspec.structs import replace

from conversion.trees import morphology, overrides
from conversion.trees.hierarchy import Hierarchy, surviving
from conversion.trees.sentence import NO_VALUE, Edge, Node, Phrase, Sentence, Token

PRESENCE = "presence"
# What a node has, in the words of messages, and the fields that hold it.
_FIELDS: dict[type[Node], dict[str, tuple[str, ...]]] = {
    Token: {
        "form": ("form",),
        "tag": ("tag",),
        "parent": ("parent",),
        "label": ("label",),
        "lemma": ("lemma",),
        "morphology": ("morph", "attributes"),
        **dict.fromkeys(overrides.TITLES.values(), ()),
    },
    Phrase: {
        "category": ("category",),
        "parent": ("parent",),
        "label": ("label",),
        "attributes": ("attributes",),
        "manual head": ("head", "head_only_resolving"),
    },
}
# Each of these is an aspect of its own, and no part of the morphology.
OVERRIDES = {title: name for name, title in overrides.TITLES.items()}
_EDGES = {"secondary edges": "secondary_edges", "stray edges": "stray_edges"}


class Aspect(NamedTuple):
    """One thing that can change by itself. An edge belongs to its child."""

    node: str  # empty for the sentence as a whole
    name: str

    def overlaps(self, other: "Aspect") -> bool:
        """Whether a node is there concerns everything about it."""
        names = {self.name, other.name}
        return self.node == other.node and (len(names) == 1 or PRESENCE in names)


SEVERAL_ROOTS = Aspect("", "several roots")


def differences(old: Sentence, new: Sentence) -> list[Aspect]:
    """Of a node that only one of them has, this lists only its presence, and its edges."""
    before, after = _by_id(old), _by_id(new)
    found = []
    for key in before | after:
        was, now = before.get(key), after.get(key)
        if was is None or now is None or type(was) is not type(now):
            found.append(Aspect(key, PRESENCE))
        elif was != now:
            names = _FIELDS[type(was)]
            found += [Aspect(key, n) for n in names if _values(was, n) != _values(now, n)]
    for name, field in _EDGES.items():
        had, has = _by_child(getattr(old, field)), _by_child(getattr(new, field))
        found += [Aspect(child, name) for child in had | has if had[child] != has[child]]
    reconsidered = sorted({*old.renamed} ^ {*new.renamed})
    found += [Aspect(key, "made-up id") for key in reconsidered if key in before and key in after]
    return found + [SEVERAL_ROOTS] * (old.roots_allowed != new.roots_allowed)


def overlapping(aspects: Iterable[Aspect], others: Sequence[Aspect]) -> list[Aspect]:
    return [aspect for aspect in aspects if any(map(aspect.overlaps, others))]


def nodes_named(sentence: Sentence, aspect: Aspect) -> set[str]:
    """The nodes without which the aspect cannot be as it is in this sentence."""
    named: set[str | None] = {aspect.node}
    node = sentence.find(aspect.node)
    if node and aspect.name in (PRESENCE, "parent"):
        named.add(node.parent)
    if isinstance(node, Phrase) and aspect.name in (PRESENCE, "manual head"):
        named.add(node.head)
    if isinstance(node, Token) and aspect.name in (PRESENCE, overrides.TITLES[overrides.HEAD]):
        named.add(node.attributes.get(overrides.HEAD))
    if aspect.name in _EDGES:
        named.update(edge.parent for edge in _edges(sentence, aspect))
    return {key for key in named if key}


def with_aspects(sentence: Sentence, source: Sentence, aspects: Iterable[Aspect]) -> Sentence:
    """`sentence`, but with these aspects as `source` has them. The result may have cycles."""
    nodes, given = _by_id(sentence), _by_id(source)
    changes: dict[str, Any] = {field: getattr(sentence, field) for field in _EDGES.values()}
    made_up = set(sentence.renamed)
    for aspect in aspects:
        key, name = aspect
        if aspect == SEVERAL_ROOTS:
            changes["roots_allowed"] = source.roots_allowed
        elif name in _EDGES:
            others = [edge for edge in changes[_EDGES[name]] if edge.child != key]
            changes[_EDGES[name]] = (*others, *_edges(source, aspect))
        elif name == "made-up id":
            made_up = made_up - {key} | {key}.intersection(source.renamed)
        elif name == PRESENCE and key in given:
            nodes[key] = given[key]
        elif name == PRESENCE:
            nodes.pop(key, None)
        elif key in nodes and type(nodes[key]) is type(given.get(key)):
            nodes[key] = _with_values(nodes[key], name, _values(given[key], name))
    gone = {key: n.parent for key, n in (given | _by_id(sentence)).items() if key not in nodes}
    for field in _EDGES.values():
        changes[field] = tuple(e for e in changes[field] if gone.keys().isdisjoint(_ends(e)))
    kept = [_without(gone, node) for node in nodes.values()]
    return replace(
        sentence,
        tokens=_in_order([n for n in kept if isinstance(n, Token)], sentence, source),
        phrases=tuple(node for node in kept if isinstance(node, Phrase)),
        renamed=tuple(sorted(made_up & nodes.keys())),
        **changes | {"secondary_edges": tuple(sorted(changes["secondary_edges"]))},
    )


def describe(old: Sentence, new: Sentence, aspects: Iterable[Aspect] | None = None) -> list[str]:
    """A line for each difference, or for those among `aspects`.

    Words in a row that come or go share a line, which also stands for their phrases.
    """
    before, after = Hierarchy(old), Hierarchy(new)
    found = differences(old, new)
    wanted = set(found if aspects is None else aspects)
    found = [aspect for aspect in found if aspect in wanted]
    one_sided = {node for node, name in found if name == PRESENCE}
    stretches = _stretches(before, one_sided, "removed") | _stretches(after, one_sided, "new")
    lines = (
        stretches[aspect.node] * (aspect.name == PRESENCE)
        if aspect.node in stretches
        else _line(before, after, aspect)
        for aspect in found
    )
    return list(filter(None, lines))


def _stretches(tree: Hierarchy, one_sided: set[str], fate: str) -> dict[str, str]:
    """For the first word of each its line, and an empty one for its other nodes."""
    lines: dict[str, str] = {}
    for is_one_sided, row in groupby(tree.sentence.tokens, lambda token: token.id in one_sided):
        if is_one_sided and len(words := list(row)) > 1:
            lines |= {word.id: "" for word in words}
            lines[words[0].id] = f"“{' '.join(word.form for word in words)}”: {fate}"
    for key in one_sided.intersection(tree.phrases):
        if (below := tree.tokens(tree.phrases[key])) and all(word.id in lines for word in below):
            lines[key] = ""
    return lines


def _line(before: Hierarchy, after: Hierarchy, aspect: Aspect) -> str:
    if aspect == SEVERAL_ROOTS:
        return f"several roots: {'allowed' if after.sentence.roots_allowed else 'not allowed'}"
    subject = _name(aspect.node, before, after)
    if aspect.name == PRESENCE:
        return f"{subject}: {'new' if aspect.node in after.nodes else 'removed'}"
    return f"{subject}: {aspect.name} {_shown(before, aspect)} → {_shown(after, aspect)}"


def _shown(tree: Hierarchy, aspect: Aspect) -> str:
    if aspect.name in _EDGES:
        edges = _edges(tree.sentence, aspect)
        return ", ".join(f"{e.label} of {_name(e.parent, tree)}" for e in edges) or "none"
    node = tree.nodes[aspect.node]
    match aspect.name, node:
        case "parent", _:
            return _name(node.parent, tree) if node.parent else "the root"
        case "manual head", Phrase(head=head):
            return _name(head, tree) if head else "none"
        case "made-up id", _:
            return "open" if node.id in tree.sentence.renamed else "kept"
        case title, _ if title in OVERRIDES:
            value = node.attributes.get(OVERRIDES[title], "by rule")
            return _name(value, tree) if OVERRIDES[title] == overrides.HEAD else value
        case "attributes" | "morphology", _:
            own = morphology.features(node) if isinstance(node, Token) else {}
            attributes = _values(node, aspect.name)["attributes"] | own
            pairs = " ".join(f"{name}={value}" for name, value in attributes.items())
            return pairs or getattr(node, "morph", NO_VALUE)
    return getattr(node, aspect.name) or NO_VALUE


def _name(key: str, *trees: Hierarchy) -> str:
    return next((tree.describe(tree.nodes[key]) for tree in trees if key in tree.nodes), key)


def _by_id(sentence: Sentence) -> dict[str, Node]:
    return {node.id: node for node in sentence.nodes()}


def _by_child(edges: Iterable[Edge]) -> defaultdict[str, list[Edge]]:
    found = defaultdict(list)
    for edge in sorted(edges):
        found[edge.child].append(edge)
    return found


def _edges(sentence: Sentence, aspect: Aspect) -> list[Edge]:
    return [edge for edge in getattr(sentence, _EDGES[aspect.name]) if edge.child == aspect.node]


def _ends(edge: Edge) -> tuple[str, str]:
    return edge.parent, edge.child


def _values(node: Node, name: str) -> dict[str, Any]:
    if name in OVERRIDES:
        return {name: node.attributes.get(OVERRIDES[name])}
    if name == "morphology" and isinstance(node, Token):
        return {"morph": node.morph, "attributes": overrides.other_attributes(node)}
    return {field: getattr(node, field) for field in _FIELDS[type(node)][name]}


def _with_values(node: Node, name: str, values: dict[str, Any]) -> Node:
    if name in OVERRIDES and isinstance(node, Token):
        return overrides.with_override(node, OVERRIDES[name], values[name])
    if name == "morphology" and isinstance(node, Token):
        values = values | {"attributes": values["attributes"] | overrides.overrides(node)}
    return replace(node, **values)


def _without(gone: dict[str, str | None], node: Node) -> Node:
    """The children of a phrase that is gone move up."""
    if isinstance(node, Phrase) and node.head in gone:
        node = replace(node, head=None, head_only_resolving=False)
    if isinstance(node, Token):
        node = overrides.with_head_renamed(node, dict.fromkeys(gone))
    return replace(node, parent=surviving(node.parent, gone))


def _in_order(tokens: list[Token], sentence: Sentence, source: Sentence) -> tuple[Token, ...]:
    """A word from `source` follows the word that it follows there."""
    ranks = {token.id: (rank, 0) for rank, token in enumerate(sentence.tokens)}
    last = -1, 0
    for token in source.tokens:
        last = ranks.setdefault(token.id, (last[0], last[1] + 1))
    return tuple(sorted(tokens, key=lambda token: ranks[token.id]))
