"""The lines of a text that has no format, and so nothing that would show a wrong encoding."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import count
from typing import IO

from conversion.errors import InputError
from conversion.files.sources import Source
from conversion.files.text import open_text
from conversion.formats.base import BOM
from conversion.limits import MAX_VALUE_CHARACTERS

CHARACTERS_AT_ONCE = 2**14
_NOT_TEXT = {
    r"\A%PDF-": "a PDF file; copy its text into a plain text file",
    r"\A\{\\rtf": "an RTF file; save it as plain text",
    r"\A\s*<(?:\?xml|!doctype|html)": "XML or HTML; save it as plain text",
    r"\A\0?(?:[^\0]\0){4}": "UTF-16 without a byte-order mark; save it as UTF-8",
    r"[\x00-\x08]": "no text; give plain text, CoNLL or brackets",
}
# What Windows-1252 makes of these encodings' ä, ö, ü and ß: fŸr, w„re.
_GARBLED = {
    "mac-roman": re.compile(r"Ÿ|[a-z]Š|[a-z]š[a-z]|[aeiou]§"),
    "cp850": re.compile(r"[a-zA-Z][„”][a-z]"),
}
_UMLAUT = re.compile("[äöü]")
_LONG_WORD = re.compile(rf"(?<!\S)\S{{{MAX_VALUE_CHARACTERS + 1}}}")


def read_lines(source: Source, encoding: str | None) -> Iterator[tuple[int, str]]:
    """Numbered, and with their line ends. A very long line comes in parts, cut between words."""
    with open_text(source, encoding) as stream:
        head = stream.read(CHARACTERS_AT_ONCE)
        for sign, kind in _NOT_TEXT.items():
            if re.search(sign, head, re.I):
                raise InputError(f"this is {kind}", source.name, 1)
        if not encoding and stream.encoding == "cp1252":
            _refuse_garbled(_lines(stream, source.name), source.name)
        yield from _lines(stream, source.name)


def _refuse_garbled(lines: Iterator[tuple[int, str]], file: str) -> None:
    """A single real umlaut shows that the encoding is right, and that Hašek is a name."""
    error = None
    for number, line in lines:
        if _UMLAUT.search(line):
            return
        if not error and (name := next((n for n in _GARBLED if _GARBLED[n].search(line)), None)):
            cause = f"the umlauts are garbled; save as UTF-8, or name the encoding, likely {name}"
            error = InputError(cause, file, number)
    if error:
        raise error


def _lines(stream: IO[str], file: str) -> Iterator[tuple[int, str]]:
    stream.seek(0)
    for number in count(1):
        line = ""
        while not line.endswith("\n"):
            if not (line := stream.readline(CHARACTERS_AT_ONCE)):
                return
            for _ in range(MAX_VALUE_CHARACTERS + 1):
                if not line[-1].isspace():
                    line += stream.read(1) or "\n"
            if _LONG_WORD.search(line):
                cause = f"a word has over {MAX_VALUE_CHARACTERS} characters, the limit"
                raise InputError(cause, file, number)
            yield number, unicodedata.normalize("NFC", line.removeprefix(BOM))
