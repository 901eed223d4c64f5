"""An edited sentence as its original <s> element, changed only where the tree differs."""

from collections import defaultdict

from msgspec.structs import replace

from conversion.formats.base import Losses, Record
from conversion.formats.tigerxml.decisions import HEADS, OVERRIDES, respell_former, set_roots
from conversion.formats.tigerxml.ids import ids_in, with_ids
from conversion.formats.tigerxml.layers import remove_references
from conversion.formats.tigerxml.markup import Element, spelled_elements
from conversion.formats.tigerxml.reader import read, sentence_id
from conversion.formats.tigerxml.writer import is_discontinuous, node_values, virtual_root_id
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import NO_VALUE, VIRTUAL_ROOT, Node, Phrase, Sentence, Token

# One node's edges, each as the id at its other end (None: the virtual root) and its label.
_Links = list[tuple[str | None, str]]
_DECISIONS = (*HEADS, *OVERRIDES.values())  # a node has these only while it needs them


def patch(record: Record, original: Sentence, sentence: Sentence, losses: Losses) -> str:
    if original.id != sentence_id(record):
        record = _in_ids_of(original, record)
    element = spelled_elements(record)
    respell_former(element)
    graph = _Graph(_part(element, "graph"), original, sentence)
    graph.patch()
    set_roots(element, allowed=sentence.roots_allowed)
    gone = {node.id for node in original.nodes()} - graph.nodes.keys()
    losses["references of other layers to removed nodes"] += remove_references(element, gone)
    return str(element)


def _in_ids_of(sentence: Sentence, record: Record) -> Record:
    """Also the ids of other layers change, as the first part of the sentence keeps those."""
    old = read(record)
    ids = {id_: f"{sentence.id}_{id_.removeprefix(f'{old.id}_')}" for id_ in ids_in(record.text)}
    ids |= {a.id: b.id for a, b in zip(old.nodes(), sentence.nodes(), strict=True)}
    element = spelled_elements(replace(record, text=with_ids(record.text, ids)))
    element.set("id", sentence.id)
    return replace(record, text=str(element))


class _Graph:
    def __init__(self, element: Element, original: Sentence, sentence: Sentence) -> None:
        self.element, self.original, self.sentence = element, original, sentence
        self.nodes = {node.id: node for node in sentence.nodes()}
        nonterminals = list(element.descendants("nt"))
        self.virtual_roots = [nt for nt in nonterminals if nt.values.get("cat") == VIRTUAL_ROOT]
        written = [
            *element.descendants("t"),
            *(n for n in nonterminals if n not in self.virtual_roots),
        ]
        self.elements = {n.id: e for n, e in zip(original.nodes(), written, strict=True)}

    def patch(self) -> None:
        self._patch_nodes()
        self._patch_edges()
        self._patch_secondary_edges()
        for node, element in self.elements.items():
            if node not in self.nodes:
                element.remove()
        self._patch_root()
        if (crossing := is_discontinuous(self.sentence)) != is_discontinuous(self.original):
            self.element.set("discontinuous", "true" if crossing else None)

    def _patch_nodes(self) -> None:
        old = {node.id: node for node in self.original.nodes()}
        previous: dict[type, Element] = {}
        for node in self.sentence.nodes():
            if node.id not in old:
                self.elements[node.id] = self._add(node, previous.get(type(node)))
            elif node != old[node.id] or node.id in self.original.renamed:
                _set_values(self.elements[node.id], old[node.id], node)
            previous[type(node)] = self.elements[node.id]

    def _add(self, node: Node, previous: Element | None) -> Element:
        """A new word gets the attributes that its neighbours have, as the header declares them."""
        values = node_values(node)
        if isinstance(node, Token):
            model = previous or next(self.element.descendants("t"), None)
            names = model.values if model else ()
            usual = [name for name in names if "{" not in name and name not in _DECISIONS]
            if "morph" not in usual and node.morph == NO_VALUE:
                del values["morph"]
            values = dict.fromkeys(usual, NO_VALUE) | values
        name, group = ("t", "terminals") if isinstance(node, Token) else ("nt", "nonterminals")
        element = Element(name, values)
        ((previous and previous.parent) or _part(self.element, group)).insert(element, previous)
        return element

    def _patch_edges(self) -> None:
        before, after = _parents(self.original), _parents(self.sentence)
        written: defaultdict[str, list[Element]] = defaultdict(list)
        for edge in self.element.descendants("edge"):
            written[edge.values.get("idref", "")].append(edge)
        # With repeated ids, an edge may stand under another element than the node it leaves.
        children = [
            child
            for child in {**after, **before}
            if before.get(child) != after.get(child) or self.original.renamed
        ]
        labelled = any(p is None and label != NO_VALUE for c in children for p, label in after[c])
        if labelled and not self.virtual_roots:
            self._add_virtual_root()
            children += [
                n.id for n in self.sentence.nodes() if not n.parent and n.id not in children
            ]
        for child in children:
            wanted = [
                (self.elements[parent] if parent else self.virtual_roots[0], child, label)
                for parent, label in after[child]
                if parent in self.elements or (parent is None and self.virtual_roots)
            ]
            _reconcile("edge", written[child], wanted)

    def _patch_secondary_edges(self) -> None:
        if (
            self.sentence.secondary_edges == self.original.secondary_edges
            and not self.original.renamed
        ):
            return
        written: defaultdict[Element | None, list[Element]] = defaultdict(list)
        for edge in self.element.descendants("secedge"):
            written[edge.parent].append(edge)
        wanted: defaultdict[str, _Links] = defaultdict(list)
        for shared in self.sentence.secondary_edges:
            wanted[shared.child].append((shared.parent, shared.label))
        others = {root.values.get("id", ""): root for root in self.virtual_roots}
        for node, element in (others | self.elements).items():
            links = [(element, parent or "", label) for parent, label in wanted[node]]
            _reconcile("secedge", written[element], links)

    def _add_virtual_root(self) -> None:
        """Only its edges can hold the label of a node that has no parent."""
        root = Element("nt", {"id": virtual_root_id(self.sentence), "cat": VIRTUAL_ROOT})
        _part(self.element, "nonterminals").append(root)
        self.element.set("root", root.values["id"])
        self.virtual_roots.append(root)

    def _patch_root(self) -> None:
        """graph@root stays as written, unless an edit removed its node or put it under another."""
        named = self.element.values.get("root")
        was, now = self.original.find(named), self.sentence.find(named)
        if was and (now is None or (now.parent and not was.parent)):
            tree = Hierarchy(self.sentence)
            top = max(
                tree.children[None],
                key=lambda n: (len(tree.positions[n.id]), type(n) is Phrase),
                default=None,
            )
            self.element.set("root", top.id if top else None)


def _set_values(element: Element, old: Node, new: Node) -> None:
    before, after = node_values(old), node_values(new)
    element.set("id", new.id)
    for name in OVERRIDES.keys() & element.values:  # a script wrote it as a Token names it
        element.set(OVERRIDES[name], before.get(OVERRIDES[name]))
        element.set(name, None)
    for name in {**before, **after}:
        if before.get(name) != after.get(name):
            element.set(name, after.get(name, None if name in _DECISIONS else NO_VALUE))


def _parents(sentence: Sentence) -> defaultdict[str, _Links]:
    links: defaultdict[str, _Links] = defaultdict(list)
    for node in sentence.nodes():
        links[node.id].append((node.parent, node.label))
    for edge in sentence.stray_edges:
        links[edge.child].append((edge.parent, edge.label))
    return links


def _reconcile(name: str, written: list[Element], wanted: list[tuple[Element, str, str]]) -> None:
    """Makes the edges `written` into those `wanted`: each in an element, with idref and label.

    An edge is relabelled or moved rather than replaced, since it may have further attributes.
    """
    spare, wanted = written.copy(), wanted.copy()
    for parts_alike in (3, 2, 0):
        for link in wanted.copy():
            if edge := next(
                (e for e in spare if _link(e)[:parts_alike] == link[:parts_alike]), None
            ):
                spare.remove(edge)
                wanted.remove(link)
                _place(edge, *link)
    for edge in spare:
        edge.remove()
    for holder, other, label in wanted:
        _place(Element(name, {"label": label, "idref": other}), holder, other, label)


def _link(edge: Element) -> tuple[Element | None, str, str]:
    return edge.parent, edge.values.get("idref", ""), edge.values.get("label", NO_VALUE)


def _place(edge: Element, holder: Element, other: str, label: str) -> None:
    if _link(edge)[1:] != (other, label):
        edge.set("idref", other)
        edge.set("label", label)
    if edge.parent is not holder:
        edge.remove()
        # The schema wants a phrase's edges before its secondary edges.
        holder.insert(edge, next(reversed(holder.children("edge", edge.name)), None))


def _part(element: Element, name: str) -> Element:
    if not element.children(name):
        element.append(Element(name, {}))
    return element.children(name)[0]
