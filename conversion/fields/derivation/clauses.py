"""Which nodes of a TIGER-style tree are clauses, and which words form their brackets."""

from collections.abc import Callable
from dataclasses import dataclass, field

from conversion.fields.derivation.layout import Layout, is_finite
from conversion.trees.sentence import TOP_NAMES, Node, Phrase, Token, symbol

COORDINATIONS = {"CS", "CVP", "CVZ", "CO"}
_ABOVE_MAIN_CLAUSES = {*COORDINATIONS, "DL", *TOP_NAMES}
_VERB_PHRASES = {"VP", "CVP", "VZ", "CVZ"}
_ZU_INFINITIVES = {"VZ", "CVZ", "VVIZU"}
_OPENING_TAGS = {"PRELS", "PRELAT", "PWS", "PWAT", "PWAV", "KOUS"}
_INTRODUCING_LABELS = {"JU", "DM"}


@dataclass(eq=False)
class Clause:
    """An S, a VP or a lone finite verb, with the VPs whose verbs join its right bracket."""

    node: Node
    head: int | None = None  # the finite verb
    verbs: set[int] = field(default_factory=set)  # other verbs, "zu" and separated particles
    coordinators: set[int] = field(default_factory=set)  # between its coordinated VPs
    constituents: list[Node] = field(default_factory=list)  # all else, by first word
    opener: Node | None = None  # a complementiser, or a relative or interrogative phrase
    second: int | None = None  # the finite verb, if it is the left bracket
    anchor: int = 0  # the word whose place says which field holds the clause


def find_clauses(layout: Layout) -> list[Clause]:
    """Each before those below it, and conjuncts from left to right."""
    clauses: dict[str, Clause] = {}
    stack = [node for node in reversed(layout.tree.children[None]) if node.id in layout.below]
    while stack:
        node = stack.pop()
        below = layout.children.get(node.id, [])
        stands_alone = node.label == "CJ" or node.parent is None
        if symbol(node) in ("S", "VP") or (stands_alone and is_finite(symbol(node))):
            clause = _clause(layout, node, clauses)
            below = clause.constituents
            if clause.head is not None or clause.verbs or _is_elliptical(layout, clause, clauses):
                clauses[node.id] = clause
        stack += [n for n in reversed(below) if type(n) is Phrase or n.label == "CJ"]
    return list(clauses.values())


def is_embedded(layout: Layout, node: Node) -> bool:
    return any(above.category not in _ABOVE_MAIN_CLAUSES for above in layout.tree.ancestors(node))


def _is_elliptical(layout: Layout, clause: Clause, earlier: dict[str, Clause]) -> bool:
    """With no verb, only an opener or a full clause as first conjunct shows it to be a clause."""
    if clause.opener and is_embedded(layout, clause.node):
        return True
    return _first_conjunct(layout, clause.node) in earlier


def _first_conjunct(layout: Layout, node: Node) -> str:
    sisters = layout.children[node.parent] if node.label == "CJ" and node.parent else []
    return next((sister.id for sister in sisters if sister.label == "CJ"), node.id)


def _clause(layout: Layout, node: Node, earlier: dict[str, Clause]) -> Clause:
    clause = Clause(node, _finite_verb(layout, node))
    _gather(layout, clause, lambda _: True)
    clause.opener = _opener(layout, clause)
    if clause.head is not None and not _is_verb_last(layout, clause, clause.head, earlier):
        clause.second, clause.opener = clause.head, None
    # Only now is it known where the brackets are, and so which complements stand apart.
    _gather(layout, clause, lambda complement: _is_coherent(layout, clause, complement))
    own = clause.verbs if clause.head is None else [clause.head]
    clause.anchor = min(own, default=layout.first(clause.opener or node))
    return clause


def _finite_verb(layout: Layout, node: Node) -> int | None:
    """The head of an S counts whatever its tag, so that a wrong tag shows in the left bracket."""
    if isinstance(node, Token):
        return layout.first(node)
    heads = [c for c in layout.children[node.id] if c.label == "HD" and isinstance(c, Token)]
    finite = [head for head in heads if is_finite(head.tag)]
    return layout.first((finite or heads)[0]) if heads and node.category == "S" else None


def _gather(layout: Layout, clause: Clause, joins: Callable[[Phrase], bool]) -> None:
    """Sorts out the children of the clause, and of each verbal complement that `joins` it."""
    clause.verbs, clause.coordinators, clause.constituents = set(), set(), []
    parents = [clause.node]
    for parent in parents:  # grows as it is read
        complements = []
        for child in layout.children.get(parent.id, []):
            word = layout.first(child)
            if isinstance(child, Phrase):
                if child.category in _VERB_PHRASES and child.label in ("HD", "CJ"):
                    parents.append(child)
                elif child.category == "VZ" or (
                    child.category in _VERB_PHRASES and child.label in ("OC", "PD")
                ):
                    complements.append(child)
                else:
                    clause.constituents.append(child)
            elif child.label == "CD":
                clause.coordinators.add(word)
            elif word != clause.head:
                fronted = clause.second is not None and word < clause.second
                if _is_bracket_word(child, parent) and not fronted:
                    clause.verbs.add(word)
                else:
                    clause.constituents.append(child)
        for complement in complements:
            (parents if joins(complement) else clause.constituents).append(complement)
    clause.constituents.sort(key=layout.first)


def _is_bracket_word(word: Token, parent: Node) -> bool:
    if word.label == "SVP" or word.tag == "PTKZU" or (word.label == "HD" and symbol(parent) != "S"):
        return True
    return word.label in ("HD", "OC", "PD", "CJ") and word.tag.startswith("V")


def _is_coherent(layout: Layout, clause: Clause, complement: Phrase) -> bool:
    """Does the complement share the clause's fields, rather than have its own?"""
    children = layout.children[complement.id]
    head = next((child for child in children if child.label in ("HD", "CJ")), None)
    if isinstance(head, Phrase) and head.category == "VP":
        return _is_coherent(layout, clause, head)
    if head is None:
        return True
    verb = layout.first(head)
    if clause.second is not None and verb < clause.second:
        return False
    if symbol(head) not in _ZU_INFINITIVES:
        return True
    governors = [*clause.verbs, clause.head if clause.second is None else None]
    extraposed = any(governor is not None and governor < verb for governor in governors)
    set_off = len(children) > 1 and layout.first(complement) in layout.pauses
    return not (extraposed or set_off or any(child.label == "CP" for child in children))


def _before(layout: Layout, clause: Clause, word: int) -> list[Node]:
    early = [node for node in clause.constituents if layout.first(node) < word]
    return [node for node in early if node.label not in _INTRODUCING_LABELS]


def _opener(layout: Layout, clause: Clause) -> Node | None:
    early = _before(layout, clause, len(layout.words) if clause.head is None else clause.head)
    if complementisers := [node for node in early if node.label == "CP"]:
        return complementisers[-1]
    if not early:
        return None
    first, label = early[0], clause.node.label
    proportional = label in ("CC", "MO") and layout.words[layout.first(first)].form.lower() == "je"
    opens = label == "RC" or first.label == "CM" or proportional or _has_opening_word(layout, first)
    return first if opens else None


def _has_opening_word(layout: Layout, node: Node) -> bool:
    """Is there a word such as "dessen" or "wie" in the phrase, outside its own clauses?"""
    stack = [node]
    while stack:
        if symbol(node := stack.pop()) in _OPENING_TAGS:
            return True
        if symbol(node) not in ("S", "CS", "VP"):
            stack += layout.children.get(node.id, [])
    return False


def _is_verb_last(layout: Layout, clause: Clause, head: int, earlier: dict[str, Clause]) -> bool:
    node, opener, before = clause.node, clause.opener, _before(layout, clause, head)
    follows = any(layout.first(constituent) == head + 1 for constituent in clause.constituents)
    goes_on = follows and head + 1 not in layout.pauses
    if opener and opener.label in ("CP", "CM"):
        return not (goes_on and before == [opener])  # as in "als wäre er krank"
    if opener:
        if node.label == "RC" or before != [opener] or head - 1 in clause.verbs:
            return True
        # "Wer kommt" asks where it stands alone, and is a subordinate clause inside another.
        return not goes_on and max(clause.verbs, default=0) <= head and is_embedded(layout, node)
    if (first := earlier.get(_first_conjunct(layout, node))) and first.opener:
        return not (goes_on and len(before) <= 1)
    ends = head == layout.below[node.id][-1] or head + 1 in layout.pauses
    return (
        ends
        and len(before) > 1
        and layout.pauses.keys().isdisjoint([head, layout.first(before[-1])])
    )
