"""One document out of several files. All sentences stand in one <body>, where tools expect them."""

import re
from collections.abc import Iterator

from lxml import etree
from msgspec.structs import replace

from conversion.errors import InputError
from conversion.formats.base import BOM, Losses, Record
from conversion.formats.tigerxml.decisions import respell_former
from conversion.formats.tigerxml.declarations import Usage, Use, declared_in, declaring, empty_head
from conversion.formats.tigerxml.ids import ids_in, with_ids, xml_id
from conversion.formats.tigerxml.markup import Element, attribute_values, spelled_elements
from conversion.formats.tigerxml.parsing import sentence_element
from conversion.formats.tigerxml.splitter import PROLOG, Surroundings
from conversion.formats.tigerxml.writer import DANGLING
from conversion.formats.uniqueness import MADE_UNIQUE, UniqueIds

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>'
_OWN_DECLARATION = re.compile(r"\A<\?xml\s.*?\?>", re.DOTALL)
_COMMENT = r"<!--.*?-->"
_BODY = re.compile(rf"{_COMMENT}|(?P<open><body(?:\s[^<>]*)?>)|(?P<close></body\s*>)", re.DOTALL)
_EXTERNAL = re.compile(rf"{_COMMENT}|(<subcorpus\s[^<>]*\bexternal\s*=[^<>]*/>)", re.DOTALL)
_CORPUS = re.compile(rf"{_COMMENT}|(<corpus(?:\s[^<>]*)?>)", re.DOTALL)
_SECONDARY_EDGE = re.compile(
    rf"{_COMMENT}|(?:(?<=>)\s*+)?(?P<tag><secedge\b[^<>]*>)(?:(?<=/>)|\s*</secedge\s*>)", re.DOTALL
)
_FORMER = "treebrowser-"  # no header can declare the attributes that began so
_ENDING = "\n</body>\n</corpus>\n"
_ROOT_TAG = re.compile(r"<corpus\b[^<>]*>|</?body>|</corpus>")


class XmlFrame:
    """The first file's header serves for all, and declares what the others declare or use.

    Those of later files are kept as comments.
    """

    def __init__(self, name: str, losses: Losses) -> None:
        self._name, self._losses = name, losses
        self._header = self._ending = self._context = ""
        self._file_has_body = self._file_opened_output = False
        self._check = Surroundings(name)
        self._ids, self._usage, self._declared = UniqueIds(), Usage(), set[Use]()

    def lead(self, text: str | None, file: str, first_in_file: bool) -> str:
        comment, lead = "", "\n" if text is None else text
        if first_in_file:
            header, lead = ("", lead) if text is None else self._header_and_rest(text)
            comment = self._open(header, file)
        joined = comment + _without_external_subcorpora(lead)
        return self._checked(joined, file) if joined.strip() else joined

    def note(self, sentence: str) -> None:
        self._ids.add(ids_in(sentence))
        self._usage.add(sentence)

    def trailer(self, text: str) -> str:
        ends = [tag.start() for tag in _BODY.finditer(text) if tag.lastgroup == "close"]
        cut = ends[-1] if ends and self._file_has_body else len(text)
        inner, outer = _without_external_subcorpora(text[:cut]), text[cut:]
        if self._file_opened_output:
            self._ending = outer
        elif _ROOT_TAG.sub("", outer).strip():
            inner += _comment(outer)
        return self._checked(inner, self._name)

    def end(self) -> str:
        if not self._header:
            self._open("", self._name)
        return self._ending

    def header(self) -> str:
        header = _CORPUS.sub(lambda tag: self._with_id(tag[1]) if tag[1] else tag[0], self._header)
        body, used = header.rindex("<body"), self._usage.all() | self._declared
        header = header[:body] + empty_head(header) + header[body:] if used else header
        return declaring(header, self._context, used, used_is_all=True)

    def fitted(self, sentence: str) -> str:
        if "<secedge" in sentence:
            sentence = _SECONDARY_EDGE.sub(self._unless_dangling, sentence)
        if not self._ids.any_repeats:
            return sentence
        new = {old: unique for old, unique in self._unique_ids(sentence) if unique != old}
        self._losses[MADE_UNIQUE] += bool(new)
        return with_ids(sentence, new) if new else sentence

    def _unless_dangling(self, edge: re.Match[str]) -> str:
        """The schema refuses an edge to nothing. One to another sentence is valid, and stays."""
        if not edge["tag"] or attribute_values(edge["tag"]).get("idref", "") in self._ids:
            return edge[0]
        self._losses[DANGLING] += 1
        return ""

    def _unique_ids(self, sentence: str) -> Iterator[tuple[str, str]]:
        """Nodes follow their sentence, as s1-2_500 in s1-2, since corrections rely on that."""
        name, *nodes = ids_in(sentence) or [""]
        yield name, (unique := self._ids.meet(name))
        for old in nodes:
            follows = unique != name and old.startswith(f"{name}_")
            own = unique + old[len(name) :]
            yield old, own if follows and own not in self._ids else self._ids.meet(old)

    def _with_id(self, start_tag: str) -> str:
        values = attribute_values(start_tag)
        corpus, name = Element("corpus", values, start_tag), xml_id(values.get("id") or self._name)
        while name in self._ids:
            name += "_"
        corpus.set("id", name)
        return corpus.start

    def _header_and_rest(self, lead: str) -> tuple[str, str]:
        lead = _OWN_DECLARATION.sub("", lead.removeprefix(BOM))
        body = next((tag for tag in _BODY.finditer(lead) if tag.lastgroup == "open"), None)
        self._file_has_body = body is not None
        cut = (body or next(PROLOG.finditer(lead))).end()
        return lead[:cut], lead[cut:]

    def _open(self, header: str, file: str) -> str:
        """Returns what stands for the header where its file begins."""
        is_first = not self._header
        self._file_opened_output = is_first and self._file_has_body and "<corpus" in header
        context = Surroundings(file).context_after(header, 1) if "<head" in header else ""
        if is_first:
            own = header if self._file_opened_output else "\n<corpus>\n<body>"
            self._header, self._ending = self._checked(_DECLARATION + own, file), _ENDING
        if self._file_opened_output:
            self._context = context
        elif header.strip():
            self._declared |= declared_in(header, context)
            self._losses["file headers, which became comments"] += 1
            return f"\n{_comment(header)}"
        return ""

    def _checked(self, text: str, file: str) -> str:
        try:
            self._check.feed(text, 1)
        except InputError:
            cause = "its markup needs its own header; export one file for each file (--per-file)"
            raise InputError(cause, file) from None
        return text


def is_attached(record: Record) -> bool:
    return bool(record.context) or _FORMER in record.text


def detach(record: Record) -> Record:
    """Spells out the entities and namespaces of its file's header, if the sentence uses any."""
    if _FORMER in record.text:
        respell_former(sentence := spelled_elements(record))
        record = replace(record, text=str(sentence))
    if not record.context:
        return record
    alone = replace(record, context="")
    try:
        sentence_element(alone)
    except InputError:
        return replace(alone, text=etree.tostring(sentence_element(record), encoding="unicode"))
    return alone


def _without_external_subcorpora(text: str) -> str:
    """Their sentences are in this document now."""
    return _EXTERNAL.sub(lambda tag: _comment(tag[1]) if tag[1] else tag[0], text)


def _comment(text: str) -> str:
    return f"<!-- {re.sub('-(?=-)', '&#45;', text.strip())} -->"
