"""The ways in which a sentence's graph can fail to be a tree."""

from collections.abc import Iterator

from conversion.converter.draft import Draft
from conversion.converter.result import Failure
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import Edge, Node, symbol

_Damage = tuple[Failure, list[str | None]]


def report_broken_graph(draft: Draft) -> set[str | None]:
    """Returns the phrases whose children are in doubt, so that no head is sought for them."""
    doubtful: set[str | None] = set()
    for failure, phrases in _damage(draft):
        draft.failures.append(failure)
        doubtful.update(phrases)
    return doubtful


def _damage(draft: Draft) -> Iterator[_Damage]:
    tree, sentence = draft.hierarchy, draft.sentence
    if not draft.tokens:
        yield _broken(None, "The sentence has no words", "no token to convert", "a word"), []
    for phrase in tree.cut:
        found = f"{tree.describe(phrase)} below itself"
        yield _broken(phrase, "The graph has a cycle", found, "a tree"), [phrase.id, phrase.parent]
    for edge in sentence.stray_edges:
        yield _stray_edge(tree, edge)
    for node_id in sentence.renamed:
        node = tree.nodes[node_id]
        found = f"{tree.describe(node)}, here called {node.id}"
        title = "A node's id is missing or taken"
        yield _broken(node, title, found, "an id of its own"), [node.parent, node.id]
    if all(tree.children.values()):  # no phrase is empty
        return
    with_children = {edge.parent for edge in sentence.stray_edges} | {p.parent for p in tree.cut}
    for phrase in sentence.phrases:
        if not tree.children[phrase.id] and phrase.id not in with_children:
            title, found = f"{phrase.category} has no children", f"the empty phrase {phrase.id}"
            yield _broken(phrase, title, found, "at least one child"), [phrase.id]


def _stray_edge(tree: Hierarchy, edge: Edge) -> _Damage:
    parent, child = tree.phrases.get(edge.parent), tree.nodes.get(edge.child)
    if parent and child:
        parents = [tree.describe(p) for p in (tree.phrases.get(child.parent or ""), parent) if p]
        title, found = f"{tree.describe(child)} has two parents", " and ".join(parents)
        return _broken(child, title, found, "one parent"), [parent.id, child.parent]
    missing = edge.parent if child else edge.child
    found = f"an edge {edge.label} that names “{missing}”, which is no such node in this sentence"
    failure = _broken(parent or child, "An edge leads to nothing", found, "a node at both ends")
    return failure, [edge.parent]


def _broken(node: Node | None, title: str, found: str, wanted: str) -> Failure:
    node_id, category = (node.id, symbol(node)) if node else (None, "")
    return Failure("broken-graph", node_id, category, title, found, wanted)
