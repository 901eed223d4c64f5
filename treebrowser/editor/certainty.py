"""Where to look first in a proposed tree."""

from conversion.trees.sentence import Node, symbol
from treebrowser.corpora.models import StoredSentence

_SURE = 0.8
_MOST_OUTLINED = 6  # outlines on half of a tree would point nowhere


def unsure_nodes(sentence: StoredSentence) -> list[str]:
    """The least sure first. Editing a node ends the parser's say in it."""
    if not (sentence.proposed and (parse := sentence.parse)):
        return []
    as_proposed = set(map(_annotation, sentence.original.nodes()))
    ids = {node.id for node in sentence.tree.nodes() if _annotation(node) in as_proposed}
    lowest = sorted(parse.certainty.items(), key=lambda pair: pair[1])[:_MOST_OUTLINED]
    return [node for node, certainty in lowest if certainty < _SURE and node in ids]


def _annotation(node: Node) -> tuple[str, str, str, str | None]:
    return node.id, symbol(node), node.label, node.parent
