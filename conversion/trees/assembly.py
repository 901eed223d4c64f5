"""How every reader turns the nodes and edges that it found into a valid Sentence."""

from collections.abc import Iterable
from itertools import count

from msgspec.structs import replace

from conversion import limits
from conversion.errors import InputError
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import Edge, Node, Phrase, Sentence, Token


def assemble(
    sentence_id: str,
    tokens: list[Token],
    phrases: list[Phrase],
    secondary_edges: Iterable[Edge] = (),
    stray_edges: Iterable[Edge] = (),
    roots_allowed: bool = False,
) -> Sentence:
    """Nodes may repeat ids or name parents that do not exist: that makes a broken graph."""
    stray = list(stray_edges)
    renamed: list[str] = []
    if not _are_sound(tokens, phrases):
        nodes, renamed = _with_unique_ids([*tokens, *phrases], sentence_id)
        nodes = _without_missing_parents(nodes, stray)
        tokens = [node for node in nodes if isinstance(node, Token)]
        phrases = [node for node in nodes if isinstance(node, Phrase)]
    sentence = Sentence(
        sentence_id,
        tuple(tokens),
        tuple(phrases),
        tuple(sorted(secondary_edges)),
        tuple(sorted(stray)),
        tuple(renamed),
        roots_allowed,
    )
    if cause := past_limits(sentence):
        raise InputError(f"sentence {sentence_id[:60]} {cause}")
    return sentence


def past_limits(sentence: Sentence) -> str | None:
    if (length := len(sentence.id)) > limits.MAX_VALUE_CHARACTERS:
        return f"has an id of {length:,} characters; the limit is {limits.MAX_VALUE_CHARACTERS}"
    if len(sentence.tokens) > limits.MAX_TOKENS:
        return f"has {len(sentence.tokens):,} tokens; the limit is {limits.MAX_TOKENS:,}"
    if len(sentence.phrases) > limits.MAX_PHRASES:
        return f"has {len(sentence.phrases):,} phrases; the limit is {limits.MAX_PHRASES:,}"
    if len(sentence.phrases) > limits.MAX_DEPTH and (depth := _depth(sentence)) > limits.MAX_DEPTH:
        return f"has phrases {depth:,} deep; the limit is {limits.MAX_DEPTH}"
    return None


def _are_sound(tokens: list[Token], phrases: list[Phrase]) -> bool:
    """Whether each has an id of its own, and a parent that exists."""
    ids: set[str | None] = {None, *[phrase.id for phrase in phrases]}
    if not ids.issuperset([t.parent for t in tokens] + [p.parent for p in phrases]):
        return False
    ids.update([token.id for token in tokens])
    return len(ids) > len(tokens) + len(phrases) and "" not in ids


def _depth(sentence: Sentence) -> int:
    depths: dict[str | None, int] = {}
    for phrase in reversed(Hierarchy(sentence).bottom_up):
        depths[phrase.id] = depths.get(phrase.parent, 0) + 1
    return max(depths.values())


def _with_unique_ids(nodes: list[Node], sentence_id: str) -> tuple[list[Node], list[str]]:
    written = {node.id for node in nodes}
    spare = (name for n in count(1) if (name := f"{sentence_id}_x{n}") not in written)
    seen, unique, renamed = {""}, [], []
    for node in nodes:
        if node.id in seen:
            node = replace(node, id=next(spare))
            renamed.append(node.id)
        seen.add(node.id)
        unique.append(node)
    return unique, renamed


def _without_missing_parents(nodes: list[Node], stray: list[Edge]) -> list[Node]:
    phrase_ids = {node.id for node in nodes if isinstance(node, Phrase)}
    attached = []
    for node in nodes:
        if node.parent is not None and node.parent not in phrase_ids:
            stray.append(Edge(node.parent, node.id, node.label))
            node = replace(node, parent=None)
        attached.append(node)
    return attached
