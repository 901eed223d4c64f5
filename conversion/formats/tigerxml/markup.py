"""A sentence's elements with their spelling, so that one can change while the rest keep theirs.

lxml does the parsing. Its own output would alter quotes, spaces, line ends and references.
"""

import re
from collections.abc import Iterator
from html import unescape

from lxml import etree

from conversion.formats.base import Record, line_end
from conversion.formats.tigerxml.parsing import local_name, sentence_element

_PIECE = re.compile(
    r"""<!--.*?--> | <!\[CDATA\[.*?]]> | <\?.*?\?> | [^<]+
      | (?P<close></[^>]*>) | (?P<open><(?:[^>"']|"[^"]*"|'[^']*')*+>)""",
    re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([ \t\r\n]+)([^\s=]+)(\s*=\s*)("[^"]*"|'[^']*')""")
_TAG_END = re.compile(r"\s*/?>\Z")
_NEEDS_CARE = re.compile('[&<>"\x00-\x1f\ufffe\uffff]')
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Not xml.sax.saxutils: importing it loads HTTP and TLS into every worker process.
_REFERENCES = str.maketrans(
    {
        "&": "&amp;",
        "<": "&lt;",
        ">": "&gt;",
        '"': "&quot;",
        "\t": "&#9;",
        "\n": "&#10;",
        "\r": "&#13;",
    }
)


class Element:
    def __init__(self, name: str, values: dict[str, str], start: str = "") -> None:
        self.name, self.values = name, values
        self.start = start or f"<{name}{attributes(values)}/>"
        self.end = ""
        self.content: list[Element | str] = []
        self.parent: Element | None = None

    def __str__(self) -> str:
        # lxml refuses elements more than 256 deep, which bounds this recursion.
        return self.start + "".join([str(item) for item in self.content]) + self.end

    def children(self, *names: str) -> list["Element"]:
        found = [item for item in self.content if isinstance(item, Element)]
        return [child for child in found if not names or child.name in names]

    def descendants(self, *names: str) -> Iterator["Element"]:
        stack = self.content[::-1]
        while stack:
            if isinstance(item := stack.pop(), Element):
                stack += item.content[::-1]
                if not names or item.name in names:
                    yield item

    def set(self, name: str, value: str | None) -> None:
        """None removes the attribute."""
        if self.values.get(name) == value:
            return
        written = next((a for a in _ATTRIBUTE.finditer(self.start) if a[2] == name), None)
        if value is None:
            del self.values[name]
            new = ""
        else:
            self.values[name] = value
            new = (
                written[0][: -len(written[4])] + quoted(value)
                if written
                else f" {name}={quoted(value)}"
            )
        if written:
            self.start = self.start[: written.start()] + new + self.start[written.end() :]
        else:
            self.start = _TAG_END.sub(lambda end: new + end[0], self.start, count=1)

    def remove(self) -> None:
        """Takes its line with it."""
        if self.parent:
            content = self.parent.content
            at = content.index(self)
            del content[at - bool(self._space_before()) : at + 1]
            self.parent = None

    def insert(self, child: "Element", after: "Element | None") -> None:
        """On a line of its own, indented as its sisters are. With no `after` it comes first."""
        if not self.end:
            self.start, self.end = _TAG_END.sub(">", self.start), f"</{self.name}>"
            self.content = [self._space_before()]
        model = after or next(iter(self.children()), None)
        space = model._space_before() if model else self._space_inside()
        at = self.content.index(after) + 1 if after else 0
        self.content[at:at] = [space, child]
        child.parent = self

    def append(self, child: "Element") -> None:
        self.insert(child, next(reversed(self.children()), None))

    def sort(self, names: tuple[str, ...]) -> None:
        """Puts the children that have these names into their order."""
        listed = self.children(*names)
        in_order = iter(sorted(listed, key=lambda child: names.index(child.name)))
        self.content = [next(in_order) if item in listed else item for item in self.content]

    def _space_before(self) -> str:
        at = self.parent.content.index(self) if self.parent else 0
        before = self.parent.content[at - 1] if self.parent and at else ""
        return before if isinstance(before, str) and before.isspace() else ""

    def _space_inside(self) -> str:
        own, outer = self._space_before(), self.parent._space_before() if self.parent else ""
        indent, outer_indent = (re.split("[\r\n]", space)[-1] for space in (own, outer))
        return own and line_end(own) + indent + indent.removeprefix(outer_indent)


def spelled_elements(record: Record) -> Element:
    parsed = sentence_element(record)
    elements = list(parsed.iter(etree.Element))
    pieces = list(_PIECE.finditer(record.text))
    if len(elements) != sum(piece.lastgroup == "open" for piece in pieces):  # entities with markup
        pieces = list(_PIECE.finditer(etree.tostring(parsed, encoding="unicode")))
    above, remaining = [Element("", {})], iter(elements)
    for piece in pieces:
        if piece.lastgroup == "open":
            source = next(remaining)
            element = Element(local_name(source), dict(source.items()), piece[0])
            element.parent = above[-1]
            above[-1].content.append(element)
            if not piece[0].endswith("/>"):
                above.append(element)
        elif piece.lastgroup == "close":
            above.pop().end = piece[0]
        else:
            above[-1].content.append(piece[0])
    return above[0].children()[0]


def attribute_values(start_tag: str) -> dict[str, str]:
    return {name: unescape(value[1:-1]) for _, name, _, value in _ATTRIBUTE.findall(start_tag)}


def attributes(values: dict[str, str]) -> str:
    return "".join([f" {name}={quoted(value)}" for name, value in values.items()])


def quoted(value: str) -> str:
    if not value.isalnum() and _NEEDS_CARE.search(value):
        value = _NOT_IN_XML.sub("\ufffd", value).translate(_REFERENCES)
    return f'"{value}"'


def unwritable(text: str) -> int:
    """How many characters of this text XML has no way to write."""
    return len(_NOT_IN_XML.findall(text))
