"""Coordination, and the roots of a sentence that has several."""

from conversion.ud.ellipsis import share_auxiliaries
from conversion.ud.rules import Context, kinds
from conversion.ud.spacing import DASHES
from conversion.ud.units import Unit, attach, attach_as, labelled, settle

_BETWEEN_SENTENCES = frozenset((";", ":", ".", "!", "?", *DASHES))


def convert_coordination(children: list[Unit], chosen: Unit, words: list[Unit]) -> Unit:
    conjuncts = labelled(children, "CJ") or [chosen]
    first, last = conjuncts[0], conjuncts[-1]
    for conjunct in conjuncts[:-1]:
        if "TRUNC" in conjunct.classes:
            _complete(conjunct, last)
    if last.kind in kinds("clausal"):
        share_auxiliaries(conjuncts, words)
        if first.kind == "fragment" or "lost-auxiliary" in first.classes:
            first.kind = last.kind
    elif first.kind == "name" and last is not first:
        first.kind = "noun"  # a list of names is in apposition, and no part of one name
    is_clausal = first.kind in kinds("clausal")
    context: Context = "clause" if is_clausal else "nominal"
    if first.kind in ("adjective", "adverb"):
        context = "adjective"

    head, latest, conjunctions = first, first, list[Unit]()
    for child in children:
        if child in conjuncts:
            if child is not first:
                settle(child, context)
                if is_clausal and not conjunctions and _opens_sentence(child, words):
                    attach_as("juxtaposed", child, first)
                    head = child
                else:
                    attach_as("conjunct", child, head)
            for conjunction in conjunctions:
                attach(conjunction, child, context)
            latest, conjunctions = child, []
        elif child.label != "CD":
            attach(child, first, context)
        elif "et-cetera" in child.classes and child.index > last.index:
            attach_as("conjunct", child, head)
        else:
            conjunctions.append(child)
    for conjunction in conjunctions:
        attach(conjunction, latest, context)
    return first


def join_roots(roots: list[Unit]) -> Unit:
    """The first that says something is the root."""
    content = (r for r in roots if r.kind in kinds("content") and r.kind != "interjection")
    first = next(content, roots[0])
    for root in roots:
        settle(root)
        if root is not first:
            attach_as("further-root", root, first)
    return first


def _complete(truncated: Unit, whole: Unit) -> None:
    """In "ein- und ausgehen", both conjuncts are verbs."""
    if whole.upos in ("ADJ", "ADV", "VERB", "PROPN", "NUM"):
        truncated.upos = whole.upos
        if truncated.kind == "noun":
            truncated.kind = whole.kind


def _opens_sentence(clause: Unit, words: list[Unit]) -> bool:
    if clause.has("cc"):
        return False
    index = clause.span()[0] - 1
    marks = set()
    while index >= 0 and words[index].upos == "PUNCT":
        marks.add(words[index].entry.form)
        index -= 1
    return "," not in marks and not marks.isdisjoint(_BETWEEN_SENTENCES)
