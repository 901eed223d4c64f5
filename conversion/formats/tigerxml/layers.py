"""Annotation beside the graph, such as SALSA's frames. We keep it, and know only what it names."""

import re
from collections.abc import Collection, Iterator

from lxml import etree

from conversion.formats.base import Losses, Record
from conversion.formats.tigerxml.decisions import FORMER_HEADS, FORMER_ROOTS, HEADS, ROOTS
from conversion.formats.tigerxml.markup import Element, spelled_elements
from conversion.formats.tigerxml.parsing import local_name, sentence_element
from conversion.formats.tigerxml.splitter import start_tag

_KNOWN = {
    "s": {"id", FORMER_ROOTS},
    "graph": {"root", "discontinuous"},
    "terminals": set(),
    "nonterminals": set(),
    "t": {"id", "word", "lemma", "pos", "morph", ROOTS},
    "nt": {"id", "cat", ROOTS, *HEADS, *FORMER_HEADS},
    "edge": {"label", "idref"},
    "secedge": {"label", "idref"},
}
_BEYOND_THE_GRAPH = re.compile(
    r"""<(?! / | n?t\s | (?:non)?terminals\s*/?>
          | (?:sec)?edge (?:\s+(?:label|idref)="[^"]*")* \s*/?>
          | graph (?:\s+(?:root|discontinuous)="[^"]*")* \s*> )""",
    re.VERBOSE,
)
_ONLY_AN_ID = re.compile(r'<s id="[^"]*">')
_POINTERS = ("idref", "subgraph")


def references(record: Record) -> set[str]:
    sentence = spelled_elements(record)
    ids = {node.values.get("id", "") for node in sentence.descendants("t", "nt")}
    return {node for _, _, named in _mentions(sentence, ids) for node in named}


def remove_references(sentence: Element, gone: set[str]) -> int:
    """An element that only points goes, and so in turn do those that point at it."""
    removed = 0
    while gone and (mentions := list(_mentions(sentence, gone))):
        gone = set()
        for element, name, named in mentions:
            removed += len(named)
            others = [
                word for word in element.values[name].split() if word.lstrip("#") not in named
            ]
            element.set(name, " ".join(others) or None)
            if not others and name in _POINTERS and element.name not in _KNOWN:
                gone.update(part.values.get("id", "") for part in (element, *element.descendants()))
                element.remove()
    return removed


def count_extras(record: Record, losses: Losses) -> None:
    if not _BEYOND_THE_GRAPH.search(record.text, 1) and record.text.count("<graph") < 2:
        if not _ONLY_AN_ID.match(record.text):  # the rest need not be parsed again
            losses["other attributes"] += _unknown_attributes(sentence_element(start_tag(record)))
        return
    sentence = sentence_element(record)
    losses["comments"] += sum(1 for _ in sentence.iter(etree.Comment))
    for element in sentence.iter(etree.Element):
        if (name := local_name(element)) not in _KNOWN:
            losses["elements of other layers"] += 1
        elif name not in ("t", "nt"):  # theirs are in the Sentence
            losses["other attributes"] += _unknown_attributes(element)
    losses["further graphs"] += max(len(sentence.findall("{*}graph")) - 1, 0)


def comments(record: Record) -> list[str]:
    found = sentence_element(record).iter(etree.Comment) if "<!--" in record.text else ()
    return [f"<!--{comment.text}-->" for comment in found]


def _unknown_attributes(element: etree._Element) -> int:
    return len(set(element.keys()) - _KNOWN[local_name(element)])


def _mentions(sentence: Element, ids: Collection[str]) -> Iterator[tuple[Element, str, set[str]]]:
    for element in sentence.descendants():
        known = _KNOWN.get(element.name, {"id"})
        for name, value in element.values.items():
            if name in known or name.startswith("{"):
                continue
            # Where ids are bare numbers, person="3" does not name a node.
            points = name in _POINTERS or "ref" in name
            words = {word.lstrip("#") for word in value.split() if points or not word.isdigit()}
            if named := {word for word in words if word and word in ids}:
                yield element, name, named
