"""As much of Prolog's syntax as facts need: atoms, integers, lists, pairs and compound terms."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from conversion.errors import InputError
from conversion.formats.base import count_lines, shortened


class Compound(NamedTuple):
    name: str  # "-" for a pair such as case-nom
    arguments: list["Term"]


Term = int | str | list["Term"] | Compound

_OnComment = Callable[[str, int], None]  # takes its text and its line

_MOST_NESTED = 8
_TOKEN = re.compile(
    r"""(?P<skip>[\s\x1a\ufeff]+ | /\*.*?\*/) | (?P<unclosed>/\*.*) | (?P<comment>%[^\r\n]*)
      | (?P<quoted>'(?:[^'\\\r\n]|''|\\x[0-9a-fA-F]+\\|\\[^\r\n])*+')
      | (?P<integer>-?[0-9]{1,18}(?!\w)) | (?P<name>\w+ | --+ | [*$]) | (?P<symbol>:- | .)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"''|\\x([0-9a-fA-F]{1,5})\\|\\(.)")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"', "`": "`"}
_BARE = re.compile(r"[a-z][a-zA-Z0-9_]*|--")
# In Latin-1 these pairs, such as Ã¼, would make the file pass for UTF-8.
_LIKE_UTF_8 = re.compile("(?<=[\xc2-\xf4])[\x80-\xbf]")


class _Token(NamedTuple):
    kind: str
    text: str
    line: int


def read_terms(
    pieces: Iterable[str], file: str, on_comment: _OnComment = lambda comment, line: None
) -> Iterator[tuple[Term, int]]:
    """Each clause with its line, from a text in pieces of whole lines."""
    parser = _Parser(_tokens(pieces, on_comment), file)
    while parser.next.kind != "end":
        line = parser.next.line
        if parser.take(":-"):  # a directive, which only Prolog needs
            while parser.next.kind != "end" and not parser.take("."):
                parser.advance()
        else:
            term = parser.term(0)
            parser.expect(".", "a full stop")
            yield term, line


def write_term(term: Term) -> str:
    if isinstance(term, Compound):
        parts = [write_term(argument) for argument in term.arguments]
        return "-".join(parts) if term.name == "-" else f"{term.name}({','.join(parts)})"
    if isinstance(term, list):
        return f"[{','.join(map(write_term, term))}]"
    if isinstance(term, int) or _BARE.fullmatch(term):
        return str(term)
    escaped = term.replace("\\", "\\\\").replace("'", "\\'")
    escaped = _LIKE_UTF_8.sub(lambda found: _by_number(found[0]), escaped)
    return "'" + "".join(c if c.isprintable() else _by_number(c) for c in escaped) + "'"


def _by_number(character: str) -> str:
    return f"\\x{ord(character):x}\\"


class _Parser:
    def __init__(self, tokens: Iterator[_Token], file: str) -> None:
        self._tokens, self._file = tokens, file
        self.next = self._last = next(tokens)

    def advance(self) -> _Token:
        self._last, self.next = self.next, next(self._tokens, self.next)
        return self._last

    def take(self, symbol: str) -> bool:
        return self.next[:2] == ("symbol", symbol) and bool(self.advance())

    def expect(self, symbol: str, wanted: str) -> None:
        if not self.take(symbol):
            raise self._unexpected(wanted, self._last.line)

    def term(self, depth: int) -> Term:
        if depth > _MOST_NESTED:
            raise InputError("the terms are nested too deeply", self._file, self.next.line)
        left = self._operand(depth)
        if self.take("-"):
            return Compound("-", [left, self.term(depth + 1)])
        if self.next.kind == "integer" and self.next.text[0] == "-":  # person-3
            return Compound("-", [left, -int(self.advance().text)])
        return left

    def _operand(self, depth: int) -> Term:
        if self.take("["):
            return [] if self.take("]") else self._arguments("]", depth)
        if self.next.kind == "integer":
            return int(self.advance().text)
        if self.next.kind == "quoted":
            return _ESCAPE.sub(_unescaped, self.advance().text[1:-1])
        if self.take("-"):
            return "-"
        if self.next.kind != "name":
            raise self._unexpected("a value" if depth else "a fact", self.next.line)
        name = self.advance().text
        return Compound(name, self._arguments(")", depth)) if self.take("(") else name

    def _arguments(self, closing: str, depth: int) -> list[Term]:
        arguments = [self.term(depth + 1)]
        while self.take(","):
            arguments.append(self.term(depth + 1))
        self.expect(closing, f"a comma or {closing}")
        return arguments

    def _unexpected(self, wanted: str, line: int) -> InputError:
        found = "the end of the file" if self.next.kind == "end" else shortened(self.next.text)
        if self.next.text == "'":
            found = "a quote that is never closed"
        return InputError(f"expected {wanted}, but found {found}", self._file, line)


def _tokens(pieces: Iterable[str], on_comment: _OnComment) -> Iterator[_Token]:
    line, opened = 1, 0  # the line of a /* that the last piece left open
    for piece in pieces:
        begun, opened = opened, 0
        for token in _TOKEN.finditer(f"/* {piece}" if begun else piece):
            if (kind := token.lastgroup or "") == "skip":
                line += count_lines(token[0])
            elif kind == "unclosed":
                opened = line if token.start() or not begun else begun
                line += count_lines(token[0])
            elif kind == "comment":
                on_comment(token[0], line)
            else:
                yield _Token(kind, token[0], line)
    if opened:
        yield _Token("symbol", "/", opened)
    yield _Token("end", "", opened or line)


def _unescaped(escape: re.Match[str]) -> str:
    if escape[1] and not 0xD800 <= int(escape[1], 16) <= 0xDFFF:
        return chr(int(escape[1], 16))
    return "'" if escape[0] == "''" else _ESCAPED.get(escape[2], escape[0])
