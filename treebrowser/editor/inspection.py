"""What the page's script needs to know of each node, so that it has no tree logic of its own."""

from msgspec import Struct

from conversion.converter import Choice, Conversion
from conversion.edits import AllowRoots, DropEdge, Edit, KeepNewId
from conversion.schemes.rules import RuleSet
from conversion.trees import morphology
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import Node, Phrase, Token, symbol


class NodeFacts(Struct, omit_defaults=True):
    kind: str
    name: str
    symbol: str
    label: str
    parent: str | None
    secondary: list[tuple[str, str]] = []  # parent and label
    head: str | None = None  # the word that stands for it
    form: str = ""
    lemma: str = ""
    morph: str = ""
    children: list[str] = []
    reason: str = ""
    manual: bool = False


def node_facts(tree: Hierarchy, conversion: Conversion, rules: RuleSet) -> dict[str, NodeFacts]:
    """Words in order, then phrases from the bottom up."""
    facts = {}
    nodes: list[Node] = [*tree.sentence.tokens, *tree.bottom_up]
    for node in nodes:
        parent = above.id if (above := tree.parent(node)) else None
        kind = "word" if isinstance(node, Token) else "phrase"
        known = NodeFacts(kind, tree.describe(node), symbol(node), node.label, parent)
        if isinstance(node, Token):
            known.head, known.form = node.id, node.form
            known.lemma, known.morph = node.lemma or "", morphology.written(node)
        else:
            choice = conversion.choices.get(node.id)
            known.children = [child.id for child in tree.children[node.id]]
            known.head = choice.word if choice and choice.word not in tree.phrases else None
            known.reason, known.manual = _reason(tree, node, choice, rules), bool(node.head)
        facts[node.id] = known
    for edge in tree.sentence.secondary_edges:
        if edge.child in facts:
            facts[edge.child].secondary.append((edge.parent, edge.label))
    return facts


def remedies(tree: Hierarchy, conversion: Conversion) -> list[tuple[str, list[Edit]]]:
    """The edits that selecting a node cannot reach, each under a title."""
    sentence, found = tree.sentence, list[tuple[str, list[Edit]]]()

    def name(node_id: str) -> str:
        return (
            tree.describe(tree.nodes[node_id]) if node_id in tree.nodes else node_id or "the root"
        )

    for edge in sentence.stray_edges:
        child = tree.nodes.get(edge.child)
        parents = [edge.parent]
        if child and child.parent and edge.parent in tree.phrases:  # either may be the wrong one
            parents.append(child.parent)
        for parent in dict.fromkeys(parents):
            title = f"Drop the edge from {name(parent)} to {name(edge.child)}"
            found.append((title, [DropEdge(edge.child, parent)]))
    found += [(f"Keep the id {node}", [KeepNewId(node)]) for node in sentence.renamed]
    if any(failure.code == "several-roots" for failure in conversion.failures):
        found.append(("Allow several roots here", [AllowRoots()]))
    elif sentence.roots_allowed:
        found.append(("Require one root again", [AllowRoots(value=False)]))
    return found


def _reason(tree: Hierarchy, phrase: Phrase, choice: Choice | None, rules: RuleSet) -> str:
    if choice is None:
        grouping = phrase.plain_category in rules.transparent or (
            phrase.parent is None and rules.is_virtual_root(phrase.category)
        )
        return (
            "It only groups; its children count as its parent's." if grouping else "It has no head."
        )
    if choice.by == "ellipsis":
        return "Nothing in it is labelled HD, so it is elliptical and has an empty head."
    word = tree.nodes.get(choice.word or "")
    head = (
        tree.describe(word) if isinstance(word, Token) else "a phrase that has no word as its head"
    )
    if choice.rule is None:
        return f"Its head is {head}, chosen by hand."
    return f"Its head is {head}, by rule {choice.rule + 1}: {rules.rules[choice.rule]}."
