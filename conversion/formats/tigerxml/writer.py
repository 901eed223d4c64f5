"""A Sentence of another format as an <s> element, laid out as in TIGER's own files."""

from collections import defaultdict

from conversion.formats.base import Losses
from conversion.formats.tigerxml.decisions import HEAD, HEAD_RESOLVING, OVERRIDES, ROOTS, SEVERAL
from conversion.formats.tigerxml.ids import ids_in, with_ids, xml_id
from conversion.formats.tigerxml.markup import attributes, quoted, unwritable
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.overrides import other_attributes, overrides
from conversion.trees.sentence import VIRTUAL_ROOT, Edge, Node, Sentence, Token

DANGLING = "secondary edges to nothing"


def render(sentence: Sentence, position: int, losses: Losses) -> str:
    text = _element(sentence, losses)
    if xml_id(sentence.id) == sentence.id:
        return text
    losses["sentence ids that are no XML names, which were respelled"] += 1
    return with_ids(text, {old: xml_id(old) for old in ids_in(text)})


def _element(sentence: Sentence, losses: Losses) -> str:
    if not sentence.tokens and not sentence.phrases:
        return f"<s id={quoted(sentence.id)}/>"  # the schema allows no graph without words
    root = virtual_root_id(sentence)
    inside: defaultdict[str, list[str]] = defaultdict(list)
    edges = [Edge(node.parent or root, node.id, node.label) for node in sentence.nodes()]
    for edge in (*edges, *sentence.stray_edges):
        inside[edge.parent].append(_edge("edge", edge.label, edge.child))
    dangling = sentence.dangling_edges()
    losses[DANGLING] += len(dangling)
    for edge in [edge for edge in sentence.secondary_edges if edge not in dangling]:
        inside[edge.child].append(_edge("secedge", edge.label, edge.parent))
    crossing = ' discontinuous="true"' if is_discontinuous(sentence) else ""
    nodes = [node_values(node) for node in sentence.nodes()]
    if sentence.roots_allowed:
        nodes[0][ROOTS] = SEVERAL
    words, phrases = nodes[: len(sentence.tokens)], nodes[len(sentence.tokens) :]
    lines = [f"<s id={quoted(sentence.id)}>", f"  <graph root={quoted(root)}{crossing}>"]
    lines.append("    <terminals>")
    lines += [_node("t", word, inside.pop(word["id"], []), losses) for word in words]
    lines += ["    </terminals>", "    <nonterminals>"]
    lines += [_node("nt", phrase, inside.pop(phrase["id"], []), losses) for phrase in phrases]
    lines.append(_node("nt", {"id": root, "cat": VIRTUAL_ROOT}, inside.pop(root, []), losses))
    losses["edges of broken graphs"] += sum(map(len, inside.values()))
    return "\n".join([*lines, "    </nonterminals>", "  </graph>", "</s>"])


def node_values(node: Node) -> dict[str, str]:
    """The attributes of its <t> or <nt>."""
    if isinstance(node, Token):
        lemma = {} if node.lemma is None else {"lemma": node.lemma}
        own = {"id": node.id, "word": node.form, **lemma, "pos": node.tag, "morph": node.morph}
        decided = {OVERRIDES[name]: value for name, value in overrides(node).items()}
        return own | other_attributes(node) | decided
    head = {HEAD_RESOLVING if node.head_only_resolving else HEAD: node.head} if node.head else {}
    return {"id": node.id, "cat": node.category, **node.attributes, **head}


def virtual_root_id(sentence: Sentence) -> str:
    name = f"{sentence.id}_VROOT"
    while sentence.find(name):
        name += "_"
    return name


def _node(name: str, values: dict[str, str], edges: list[str], losses: Losses) -> str:
    start = f"      <{name}{attributes(values)}"
    if "\ufffd" in start:
        losses["control characters"] += unwritable("".join(values.values()))
    return "\n".join([f"{start}>", *edges, f"      </{name}>"]) if edges else f"{start} />"


def _edge(name: str, label: str, other: str) -> str:
    return f"        <{name} label={quoted(label)} idref={quoted(other)} />"


def is_discontinuous(sentence: Sentence) -> bool:
    spans = Hierarchy(sentence).positions.values()
    return any(span and span[-1] - span[0] >= len(span) for span in spans)
