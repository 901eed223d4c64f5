"""The <annotation> of a header. Indexers refuse a feature or a value that it does not declare."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from conversion.formats.base import Record, line_end
from conversion.formats.tigerxml.markup import Element, attribute_values, spelled_elements
from conversion.formats.tigerxml.parsing import local_name, sentence_element
from conversion.schemes.merging import Declared
from conversion.schemes.scheme import Kind
from conversion.trees.sentence import NO_VALUE

# Where it is used (T, NT, edgelabel or secedgelabel), the feature's name, and a value.
Use = tuple[str, str, str | None]

_DOMAINS = {"t": "T", "nt": "NT", "edge": "edgelabel", "secedge": "secedgelabel"}
_LABELS = ("edgelabel", "secedgelabel")
_KINDS: dict[str, Kind] = {
    "pos": "tags",
    "cat": "categories",
    "edgelabel": "labels",
    "secedgelabel": "labels",
}
_USUAL_ORDER = ("word", "lemma", "pos", "morph")
_LISTED = ("pos", "cat")  # in a declaration of our own; other features take any value
_META = ("name", "author", "date", "description", "format", "history")  # in the schema's order
_LONGEST_NAME = 20  # that the schema allows
_HEAD = re.compile(r"<!--.*?-->|(<head(?:\s[^<>]*)?(?:/>|(?<!/)>.*?</head\s*>))", re.DOTALL)
_TEXTS, _MOST_WAITING = ("word", "lemma"), 2**13
_ONE_OF_A_KIND = re.compile(r' (?:idref|id|word|lemma)="[^"]*+"(?: (?:word|lemma)="[^"]*+")*+')
_TAG = re.compile(r"""(t|nt|edge|secedge)(?=[\s/>])((?:[^>"']++|"[^"]*+"|'[^']*+')*+)""")


class Usage:
    """What sentences use, from their text. Without ids and words, few of their tags differ."""

    def __init__(self, *sentences: str) -> None:
        self._used: set[Use] = set()
        self._tags: set[str] = set()  # not taken apart yet
        for sentence in sentences:
            self.add(sentence)

    def add(self, sentence: str) -> None:
        self._tags.update(_ONE_OF_A_KIND.sub("", sentence).split("<"))
        self._used.update(("T", name, None) for name in _TEXTS if f" {name}=" in sentence)
        if len(self._tags) > _MOST_WAITING:
            self.all()

    def all(self) -> set[Use]:
        while self._tags:
            if tag := _TAG.match(self._tags.pop()):
                self._used.update(_uses_of_tag(tag[1], tag[2]))
        return self._used


def declared_in(header: str, context: str) -> set[Use]:
    found: set[Use] = set()
    for annotation in head.children("annotation") if (head := _head(header, context)) else []:
        for part in annotation.children("feature", *_LABELS):
            domain = part.values.get("domain", part.name)
            names = [None, *(value.values.get("name") for value in part.children("value"))]
            for own in ("T", "NT") if domain == "FREC" else [domain]:
                found.update((own, part.values.get("name", ""), name) for name in names)
    return found


def declared_values(header: str, context: str) -> Declared:
    """The tags, categories and labels, with their descriptions."""
    span = _head_span(header)
    return _described(header[slice(*span)], context) if span else {}


def declaring(header: str, context: str, used: set[Use], *, used_is_all: bool) -> str:
    """The header, with what it lacks. Only from all that is used can a whole list be made."""
    head, span = _head(header, context), _head_span(header)
    if not (head and span and used) or "external" in head.values:
        return header
    if not (used_is_all or any(head.descendants("feature"))):
        return header
    for meta in head.children("meta") if used_is_all else []:
        meta.sort(_META)
    if not head.children("annotation"):
        head.append(Element("annotation", {}))
    annotation = head.children("annotation")[0]
    values = defaultdict[tuple[str, str], set[str | None]](set)
    for domain, name, value in used:
        values[domain, name].add(value)
    if used_is_all:
        values["edgelabel", ""].add(NO_VALUE)  # TreeAligner gives it to the roots
    for domain, name in sorted(values, key=_rank):
        is_new = (part := _find(annotation, domain, name)) is None
        part = part or _add(annotation, domain, name)
        is_ours = domain in _LABELS or (is_new and name in _LISTED)
        if part.children("value") or (is_ours and used_is_all) or domain == "secedgelabel":
            _list(part, filter(None, values[domain, name]))
    return header[: span[0]] + str(head) + header[span[1] :]


def empty_head(header: str) -> str:
    """What to put before <body>, unless the header has a head."""
    end = line_end(header)
    return "" if _head_span(header) else f"<head>{end}  <annotation/>{end}</head>{end}"


class DeclaredEdits:
    """For a file that is written as it was read: declares what the edits bring in."""

    def __init__(self) -> None:
        self._new: set[Use] = set()

    def note(self, before: str, after: str) -> None:
        self._new |= Usage(after).all() - Usage(before).all()

    def header(self, first: Record) -> str:
        if not self._new:
            return first.lead
        return declaring(first.lead, first.context, self._new, used_is_all=False)


@lru_cache(maxsize=2**14)
def _uses_of_tag(element: str, attributes: str) -> frozenset[Use]:
    domain = _DOMAINS[element]
    values = attribute_values(attributes)
    if domain in _LABELS:
        return frozenset([(domain, "", values.get("label", NO_VALUE))])
    names = [n for n in values if n not in ("id", "xmlns") and ":" not in n]
    return frozenset((domain, name, values[name]) for name in names if len(name) <= _LONGEST_NAME)


@lru_cache(maxsize=16)  # the files of a corpus often share their head
def _described(head: str, context: str) -> Declared:
    found: Declared = {}
    element = sentence_element(Record("", "tigerxml", 0, 1, "", head, context))
    for part in element.iterfind("{*}annotation/*"):
        name = part.get("name", "") if local_name(part) == "feature" else local_name(part)
        values = {v.get("name", ""): "".join(v.itertext()) for v in part.iterfind("{*}value")}
        if (kind := _KINDS.get(name)) and (name != "secedgelabel" or found.get(kind)):
            found[kind] = values | found.get(kind, {})
    return found


def _head_span(header: str) -> tuple[int, int] | None:
    return next((found.span() for found in _HEAD.finditer(header) if found[1]), None)


def _head(header: str, context: str) -> Element | None:
    if not (span := _head_span(header)):
        return None
    return spelled_elements(Record("", "tigerxml", 0, 1, "", header[slice(*span)], context))


def _rank(key: tuple[str, str]) -> tuple[int, int, str]:
    domain, name = key
    usual = _USUAL_ORDER.index(name) if name in _USUAL_ORDER else len(_USUAL_ORDER)
    return list(_DOMAINS.values()).index(domain), usual, name


def _find(annotation: Element, domain: str, name: str) -> Element | None:
    if domain in _LABELS:
        return next(iter(annotation.children(domain)), None)
    found = next((f for f in annotation.children("feature") if f.values.get("name") == name), None)
    if found and found.values.get("domain") != domain:
        found.set("domain", "FREC")
    return found


def _add(annotation: Element, domain: str, name: str) -> Element:
    """The schema wants features, edge labels and secondary edge labels in that order."""
    is_feature = domain not in _LABELS
    part = (
        Element("feature", {"name": name, "domain": domain}) if is_feature else Element(domain, {})
    )
    earlier = annotation.children("feature", *([] if is_feature else ["edgelabel"]))
    annotation.insert(part, earlier[-1] if earlier else None)
    return part


def _list(part: Element, values: Iterable[str]) -> None:
    listed = {value.values.get("name") for value in part.children("value")}
    for value in sorted(set(values) - listed):
        part.append(Element("value", {"name": value}))
