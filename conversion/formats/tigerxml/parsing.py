"""The one configuration of lxml: nothing in a document can make it open a file or a URL."""

import re
import threading
from collections.abc import Callable
from typing import Any

from lxml import etree

from conversion.errors import InputError
from conversion.formats.base import Record

SAFE: dict[str, Any] = {"resolve_entities": "internal", "load_dtd": False, "no_network": True}
WRAPPER = "context"


class Parser(threading.local):
    """Parses records, in each thread with a parser of its own."""

    def __init__(self, target: Callable[[], Any] = lambda: None) -> None:
        self._parser = etree.XMLParser(target=target(), **SAFE)
        self._has_target = self._parser.target is not None

    def parse(self, record: Record) -> Any:
        """The root element, or what the target's `close` returns."""
        text = f"{record.context}{record.text}</{WRAPPER}>" if record.context else record.text
        try:
            result = etree.fromstring(text.encode(), self._parser)
        except etree.XMLSyntaxError as error:
            raise malformed(error, record.file, record.line - 1) from None
        if self._has_target and self._parser.error_log:  # an undeclared name was only logged
            sentence_element(record)
        return result


_PARSER = Parser()


def sentence_element(record: Record) -> etree._Element:
    element: etree._Element = _PARSER.parse(record)
    return element[0] if record.context else element


def local_name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


def malformed(error: etree.XMLSyntaxError, file: str, lines_before: int) -> InputError:
    # lxml counts the lines in its message from the start of the piece that it was given.
    cause = re.sub(r",? line \d+(, column \d+)?", "", error.msg).strip()
    return InputError(f"malformed XML: {cause}", file, lines_before + (error.lineno or 1))
