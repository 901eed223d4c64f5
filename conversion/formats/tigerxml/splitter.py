"""Cuts a document at its <s> elements, so that they can be read in parallel and kept verbatim.

This only finds boundaries. lxml parses every piece: each sentence, and the markup around them.
"""

import re
from collections.abc import Generator, Iterator
from typing import IO
from urllib.parse import unquote

from lxml import etree
from msgspec.structs import replace

from conversion.errors import InputError
from conversion.formats.base import Record, count_lines, split_at
from conversion.formats.tigerxml.markup import quoted
from conversion.formats.tigerxml.parsing import SAFE, WRAPPER, local_name, malformed

PROLOG = re.compile(r"(?:\s++|<!--.*?-->|<\?.*?\?>|<!DOCTYPE[^\[>]*+(?:\[.*?]\s*)?>)*+", re.DOTALL)
_ROOT = re.compile(PROLOG.pattern + r"<(?:corpus|subcorpus|body|s)(?:[\s>/]|\Z)", re.DOTALL)
_GRAPH = re.compile(r"<graph\b[^<]*<terminals\b")
_EXTERNAL = re.compile(
    r"""<!--.*?-->|<subcorpus\s[^<>]*?\bexternal\s*=\s*(["'])(.*?)\1""", re.DOTALL
)
_AS_REFERENCES = {ord(character): f"&#{ord(character)};" for character in '&%"\r\n'}
# An unclosed comment, CDATA section or instruction runs to the end of what has been read.
_BOUNDARY = re.compile(
    r"""<(?: s (?P<open> (?:\s(?:[^<>"']++|"[^<"]*+"|'[^<']*+')*+|/)?> ) | /s (?P<close>\s*>)
          | !--.*?(?:-->|\Z) | !\[CDATA\[.*?(?:]]>|\Z) | \?.*?(?:\?>|\Z) )""",
    re.DOTALL | re.VERBOSE,
)


def recognises(head: str) -> bool:
    return bool(_ROOT.match(head) or (head.lstrip().startswith("<") and _GRAPH.search(head)))


def is_root(first: Record) -> bool:
    return PROLOG.fullmatch(first.lead) is not None


def declared_encoding(head: bytes) -> str:
    root = first_element(head)
    return "utf-8" if root is None else root.getroottree().docinfo.encoding


def first_element(head: bytes) -> etree._Element | None:
    """None unless the bytes begin as an XML document does."""
    parser: etree.XMLParser[etree._Element] = etree.XMLParser(recover=True, **SAFE)
    try:
        return etree.fromstring(head, parser)
    except etree.XMLSyntaxError:
        return None


def start_tag(record: Record) -> Record:
    """The record as an empty element."""
    tag = next(_BOUNDARY.finditer(record.text))[0]
    return replace(record, text=tag if tag.endswith("/>") else f"{tag}</s>")


def split(stream: IO[str], file: str) -> Generator[Record, None, str]:
    around = Surroundings(file)
    rest, line = yield from split_at(
        _sentence_spans, around.context_after, stream, file, "tigerxml"
    )
    around.close(rest, line)
    return rest


def _sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    depth = start = 0
    for boundary in _BOUNDARY.finditer(text):
        if boundary.lastgroup == "open":
            start = start if depth else boundary.start()
            depth += not boundary[0].endswith("/>")
        elif boundary.lastgroup == "close" and depth:
            depth -= 1
        else:
            continue
        if not depth:
            yield start, boundary.end()


class Surroundings:
    """Checks the markup around the sentences, and knows the declarations that they may rely on."""

    def __init__(self, file: str) -> None:
        self.file = file
        self._context, self._has_sentence = "", False
        self._parser = etree.XMLPullParser(("start",), encoding="utf-8", **SAFE)
        self._lines_fed = self._lines_skipped = 0

    def context_after(self, lead: str, line: int) -> str:
        """That of a sentence which follows this text."""
        if not self._has_sentence or lead.strip():
            self.feed(f"{lead}<s/>", line)
            self._has_sentence = True
        return self._context

    def feed(self, text: str, line: int) -> None:
        self._lines_skipped = line - 1 - self._lines_fed
        self._lines_fed += text.count("\n")
        try:
            self._parser.feed(text.encode())
        except etree.XMLSyntaxError as error:
            raise malformed(error, self.file, self._lines_skipped) from None
        # An undeclared entity or prefix does not stop this parser.
        for entry in self._parser.feed_error_log.filter_from_errors():
            cause = f"malformed XML: {entry.message.strip()}"
            raise InputError(cause, self.file, self._lines_skipped + entry.line)
        for _, element in self._parser.read_events():
            name = local_name(element)
            if name == "s":
                self._context = _context(element)
                while (previous := element.getprevious()) is not None and (
                    parent := element.getparent()
                ) is not None:
                    parent.remove(previous)
            elif name == "graph" and next(element.iterancestors("{*}s"), None) is None:
                line = self._lines_skipped + (element.sourceline or 1)
                raise InputError("this <graph> is outside any <s>", self.file, line)

    def close(self, trailer: str, line: int) -> None:
        self.feed(trailer, line)
        try:
            self._parser.close()
        except etree.XMLSyntaxError:
            cause = "malformed XML: the file ends before its elements do; was it cut off?"
            raise InputError(cause, self.file, line + count_lines(trailer.rstrip())) from None


def _context(element: etree._Element) -> str:
    """One line that opens a document with the same entities and namespace prefixes."""
    dtd = element.getroottree().docinfo.internalDTD
    entities = "".join(
        f'<!ENTITY {entity.name} "{entity.content.translate(_AS_REFERENCES)}">'
        for entity in (dtd.iterentities() if dtd is not None else ())
        if entity.content is not None and entity.system_url is None
    )
    prefixes = "".join(f" xmlns:{p}={quoted(uri)}" for p, uri in element.nsmap.items() if p)
    doctype = f"<!DOCTYPE {WRAPPER} [{entities}]>" if entities else ""
    return f"{doctype}<{WRAPPER}{prefixes}>" if doctype or prefixes else ""


def external_files(text: str) -> list[str]:
    """The files that subcorpora in this markup are kept in. We never open them on its word."""
    found = (tag[2] for tag in _EXTERNAL.finditer(text) if tag[2]) if "external" in text else ()
    return [re.split(r"[/\\:]", unquote(address))[-1] for address in found]
