"""One <s> element as a Sentence."""

from msgspec import Struct

from conversion.formats.base import Record
from conversion.formats.tigerxml.decisions import (
    FORMER_HEADS,
    FORMER_ROOTS,
    HEAD,
    HEAD_RESOLVING,
    OVERRIDES,
    ROOTS,
    SEVERAL,
)
from conversion.formats.tigerxml.parsing import Parser, sentence_element
from conversion.formats.tigerxml.splitter import start_tag
from conversion.trees.assembly import assemble
from conversion.trees.sentence import NO_VALUE, VIRTUAL_ROOT, Edge, Phrase, Sentence, Token

_UNATTACHED = (None, NO_VALUE)
_AS_IN_A_TOKEN = {written: name for name, written in OVERRIDES.items()}
_Values = dict[str, str]


class _Graph(Struct, gc=False):
    sentence: _Values | None = None  # the attributes of <s>
    terminals: list[_Values] = []
    nonterminals: list[_Values] = []
    attachments: dict[str, tuple[str | None, str]] = {}  # each child's parent and label
    stray: list[Edge] = []
    secondary: list[Edge] = []
    roots_allowed: bool = False


class _Target:
    """Gathers what the sentence's first <graph> holds; other layers may use the same names.

    lxml calls it for each element, which is faster than walking the elements that it would build.
    """

    def __init__(self) -> None:
        self._begin()

    def _begin(self) -> None:
        self._found = _Graph()
        self._open: list[_Values] = []
        self._graph: _Values | None = None
        self._inside = False
        self._parent: str | None = None

    def start(self, name: str, values: _Values) -> None:
        if not self._inside:
            values = self._start_outside(name.rpartition("}")[2], values or {})
        elif name == "edge":
            child, link = values.get("idref", ""), (self._parent, values.get("label", NO_VALUE))
            if self._found.attachments.setdefault(child, link) is not link:
                self._attach_again(child, *link)
        elif name == "t":
            self._found.terminals.append(values or {})
        elif name == "nt":
            if values.get("cat") == VIRTUAL_ROOT:
                self._parent = None
                self._found.roots_allowed |= values.get(ROOTS) == SEVERAL
            else:
                self._parent = values.get("id", "")
                self._found.nonterminals.append(values or {})
        elif name == "secedge":
            ends = values.get("idref", ""), self._open[-1].get("id", "")
            self._found.secondary.append(Edge(*ends, values.get("label", NO_VALUE)))
        elif "}" in name:  # in a namespace
            self.start(name.rpartition("}")[2], values)
            return
        self._open.append(values)

    def _start_outside(self, name: str, values: _Values) -> _Values:
        if self._found.sentence is None and name == "s":
            self._found.sentence = values
        elif self._graph is None and name == "graph" and self._open[-1] is self._found.sentence:
            self._graph, self._inside = values, True
        return values

    def _attach_again(self, child: str, parent: str | None, label: str) -> None:
        if self._found.attachments[child][0] is None:
            self._found.attachments[child] = parent, label
        elif parent is not None:
            self._found.stray.append(Edge(parent, child, label))

    def end(self, _: str) -> None:
        if self._open.pop() is self._graph:
            self._inside = False

    def close(self) -> _Graph:
        found = self._found
        self._begin()
        return found


_PARSER = Parser(_Target)


def read(record: Record) -> Sentence:
    graph: _Graph = _PARSER.parse(record)
    attachments, own = graph.attachments, graph.sentence or {}
    roots_allowed = graph.roots_allowed or own.get(FORMER_ROOTS) == SEVERAL
    tokens = []
    for values in graph.terminals:
        node_id = values.pop("id", "")
        parent, label = attachments.pop(node_id, _UNATTACHED)
        form, tag = values.pop("word", ""), values.pop("pos", NO_VALUE)
        lemma, morph = values.pop("lemma", None), values.pop("morph", NO_VALUE)
        others = {}
        for name, value in values.items():
            if value != NO_VALUE:
                others[_AS_IN_A_TOKEN.get(name, name)] = value
        if ROOTS in others:
            roots_allowed |= others.pop(ROOTS) == SEVERAL
        tokens.append(Token(node_id, form, tag, parent, label, lemma, morph, others))
    phrases = []
    for values in graph.nonterminals:
        node_id, category = values.pop("id", ""), values.pop("cat", NO_VALUE)
        parent, label = attachments.pop(node_id, _UNATTACHED)
        head = limited = None
        if values:
            roots_allowed |= values.pop(ROOTS, None) == SEVERAL
            values = {FORMER_HEADS.get(name, name): value for name, value in values.items()}
            head, limited = values.pop(HEAD, None), values.pop(HEAD_RESOLVING, None)
        only_resolving = bool(limited and not head)
        head = head or limited or None
        phrases.append(Phrase(node_id, category, parent, label, values, head, only_resolving))
    for child, (parent, label) in attachments.items():  # these lead to nothing
        graph.stray.append(Edge(parent or "", child, label))
    name = own.get("id") or f"s{record.number}"
    return assemble(name, tokens, phrases, graph.secondary, graph.stray, roots_allowed)


def sentence_id(record: Record) -> str:
    return sentence_element(start_tag(record)).get("id") or f"s{record.number}"
