"""Cuts a bracket file into its trees, and the lines that parsers write where they have none."""

import re
from collections.abc import Generator, Iterator
from typing import IO

from conversion.errors import InputError
from conversion.formats.base import Record, count_lines, shortened, split_at
from conversion.formats.brackets.dialects import PLAIN, Dialect, dialect_of

POSITIONED = re.compile(r"(\d{1,9})=(.*)", re.ASCII)
# BitPar's, with the words, and that of Stanford's parser.
NO_PARSE = re.compile(
    r'No parse for:[ \t]*+"?(?P<words>[^\r\n]*?)"?[ \t]*+(?![^\r\n])|SENTENCE_SKIPPED_OR_UNPARSABLE'
)
_COMMENT = r"(?:%%|#|;|//|\*x\*|(?:log)?(?:vit)?prob=)[^\r\n]*+"
_BETWEEN = re.compile(rf"(?:[\s\ufeff\x1a]++|{_COMMENT})*+")
_TREE_START = re.compile(r"\(\s*(?:\(|(?:V?ROOT)?\)|[^\s()]+\s*\(|[^\s()]+\s+[^\s()]+\s*\))")
_AFTER_TAB = re.compile(r"\t(?!\s*\((?:\(|[^\s()]))[^\r\n]*")


def recognises(head: str) -> bool:
    start = _skip(head, 0)
    return bool(_TREE_START.match(head, start) or NO_PARSE.match(head, start))


def recognises_positions(head: str) -> bool:
    if not recognises(head):
        return False
    pieces = PLAIN.pieces.finditer(head, _skip(head, 0))
    return POSITIONED.fullmatch(next((p["word"] for p in pieces if p["word"]), "")) is not None


def split(tree_format: str, stream: IO[str], file: str) -> Generator[Record, None, str]:
    dialect = PLAIN if tree_format == "discbracket" else None

    def spans(text: str) -> Iterator[tuple[int, int]]:
        nonlocal dialect
        dialect = dialect or dialect_of(text)
        return _tree_spans(text, dialect)

    def context(lead: str, line: int) -> str:
        return (dialect or PLAIN).name

    trailer, line = yield from split_at(spans, context, stream, file, tree_format)
    if (at := _skip(trailer, 0)) < len(trailer):
        if trailer[at] == "(":
            cause = "the tree that begins here lacks a closing bracket"
        elif trailer[at] == ")":
            cause = "a closing bracket too many"
        else:
            cause = f"expected a tree, but found {shortened(trailer[at:])}"
        raise InputError(cause, file, line + count_lines(trailer[:at]))
    return trailer


def tree_end(text: str, start: int, dialect: Dialect) -> int | None:
    if not text.startswith("(", start):
        return found.end() if (found := NO_PARSE.match(text, start)) else None
    depth = 0
    for piece in dialect.pieces.finditer(text, start):
        if (kind := piece.lastgroup) == "open":
            depth += 1
        elif kind == "close":
            depth -= 1
        if not depth:
            return piece.end()
    return None


def _tree_spans(text: str, dialect: Dialect) -> Iterator[tuple[int, int]]:
    start = _skip(text, 0)
    while end := tree_end(text, start, dialect):
        if rest := _AFTER_TAB.match(text, end):
            end = rest.end()
        yield start, end
        start = _skip(text, end)


def _skip(text: str, start: int) -> int:
    between = _BETWEEN.match(text, start)
    return between.end() if between else start
