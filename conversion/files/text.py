"""Bytes to text, for the formats that do not declare their encoding."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from conversion.errors import InputError
from conversion.files.sources import Source

LINE_BREAKS = "\x85\u2028\u2029"  # beyond the control characters, some programs end a line at these
_BREAK = re.compile(f"[\0-\x1f{LINE_BREAKS}]")
# Left free to choose, the library takes German for Big5 or cp1250.
_CANDIDATES = ["utf_8", "utf_16", "cp1252"]
# It refuses garbled text. At its default of 0.2 it takes tags such as $( for that, too.
_MOST_NOISE = 1.0
_BLOCK, _BLOCKS_SEARCHED = 2**16, 2**12
# What Latin-1 shows as Ã¤, Â§ or â€ž, with the bytes up to the next ASCII one.
_TELLING = re.compile(rb"[\xc2\xc3\xc5\xcc-\xd1\xe0-\xf4][\x80-\xbf][\x80-\xff]*")
# Stands for bytes that do not decode. U+FFFD would not do, as real files have it.
_FLAG, _FLAG_ERRORS = "\udfff", "treebrowser-flag"
codecs.register_error(_FLAG_ERRORS, lambda error: (_FLAG, getattr(error, "end", 0)))


def detect_encoding(stream: IO[bytes]) -> str:
    """Where none fits, reading the text as UTF-8 will find the line to blame."""
    from charset_normalizer import from_bytes  # slow to import, and XML never needs it

    matches = from_bytes(
        _sample(stream), threshold=_MOST_NOISE, cp_isolation=_CANDIDATES, preemptive_behaviour=False
    )
    return min((match.encoding for match in matches), key=_CANDIDATES.index, default="utf_8")


@contextmanager
def open_text(source: Source, encoding: str | None) -> Iterator[io.TextIOWrapper]:
    with source.open() as stream, as_text(stream, source.name, encoding) as text:
        yield text


@contextmanager
def as_text(stream: IO[bytes], file: str, encoding: str | None) -> Iterator[io.TextIOWrapper]:
    """With \\n for every kind of line end, and without a byte-order mark."""
    encoding = encoding or detect_encoding(stream)
    stream.seek(0)
    is_utf8 = codecs.lookup(encoding).name == "utf-8"
    text = io.TextIOWrapper(stream, "utf-8-sig" if is_utf8 else encoding)
    try:
        yield text
    except UnicodeError:
        stream.seek(0)
        raise undecodable(stream, file, encoding) from None


def decode(data: bytes, file: str, encoding: str | None = None) -> str:
    """The text without its byte-order mark."""
    encoding = encoding or detect_encoding(io.BytesIO(data))
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise undecodable(io.BytesIO(data), file, encoding) from None


def undecodable(stream: IO[bytes], file: str, encoding: str, remedy: str = "") -> InputError:
    """Names the first line that is not in the encoding."""
    line, text = 1, io.TextIOWrapper(stream, encoding, _FLAG_ERRORS)
    with suppress(UnicodeError):  # UTF-16 without a byte-order mark cannot even begin
        while (block := text.read(_BLOCK)) and _FLAG not in block:
            line += block.count("\n")
        line += block.partition(_FLAG)[0].count("\n")
    remedy = remedy or "save all of the file in one encoding, or name its encoding"
    return InputError(f"this is not {codecs.lookup(encoding).name} text; {remedy}", file, line)


def one_line(text: str) -> str:
    return (text if text.isprintable() else _BREAK.sub(" ", text)).strip()


def is_one_line(text: str) -> bool:
    """And without a tab or another control character."""
    return text.isprintable() or not _BREAK.search(text)


def _sample(stream: IO[bytes]) -> bytes:
    """The part that best tells the encodings apart, as the library reads only 2 KB of any text.

    Shown all of a UTF-8 file with one stray byte, it mostly takes the file for Latin-1.
    """
    sample = b""
    for _ in range(_BLOCKS_SEARCHED):
        block = stream.read(_BLOCK) + stream.readline(_BLOCK)
        if not block.isascii():
            if telling := _TELLING.search(block):
                return telling[0] + b" " * 64  # or one character would be all noise
            sample = sample or block
        elif not block:
            break
    return sample[:-1] if len(sample) % 2 and sample.endswith(b"\n") else sample  # whole, if UTF-16
