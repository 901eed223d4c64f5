"""Reads token tables as other tools write them, a sentence at a time."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple, NoReturn

from conversion.errors import InputError
from conversion.files.sources import Source
from conversion.files.text import open_text
from conversion.formats.base import shortened
from conversion.formats.conll.table import (
    ABSENT,
    CONLL09_COLUMNS,
    CONLLU_COLUMNS,
    TOPF,
    Origin,
    TokenTable,
)
from conversion.limits import MAX_SENTENCE_CHARACTERS, MAX_TOKENS, MAX_VALUE_CHARACTERS
from conversion.progress import SILENT, Progress

_CORENLP_COLUMNS = ("ID", "FORM", "LEMMA", "XPOS", "NER", "HEAD", "DEPREL")
_CORENLP_WITHOUT_NAMES = tuple(name for name in _CORENLP_COLUMNS if name != "NER")
_MARMOT_COLUMNS = CONLL09_COLUMNS[:8]
_NARROWEST = 6  # CoNLL-X's test files end before HEAD
_WIDEST = 14 + MAX_TOKENS  # CoNLL-2009 has a further column for each predicate
_USUAL_WIDTHS = "CoNLL-X and CoNLL-U have 10, CoNLL-2009 at least 14, and CoreNLP 7"
_DECLARED_WIDTH = "global.columns names another number"

# NEGRA's export format begins with # too, and may go on with a number.
_COMMENT = r"#(?!(?:BOS|BOT|FORMAT)\s)[^\r\n]*+"
_FIRST_TOKEN = re.compile(rf"(?:[ \t]*+(?:{_COMMENT})?[\r\n])*+[ \t]*(?:\S+_)?\d[\d.-]*[ \t]+\S")
_FIRST_COMMENT = re.compile(r"\s*#[ \t]*(?:global\.columns|sent_id|text|newdoc|newpar)\b")
# A comment with a line break in it hides the first token from the pattern above.
_LATER_TOKEN = re.compile(rf"\s*{_COMMENT}(?s:.*?)[\r\n]1(?:-\d+)?(?:\t[^\t\r\n]*+){{9}}")
DECLARATION = re.compile(r"^#\s*global\.columns\s*=(.*)", re.M)
_SENTENCE_ID = re.compile(r"#\s*sent_id\s*[=\s]\s*(\S.*)")
_NOT_BLANK, _BLANK_LINE = re.compile(r"\S"), re.compile(r"\n[^\S\n]*+\n")
_BEGINNING = re.compile(r"(?:[^\S\n]*+#.*+\n)*+[^\S\n]*+[^#\s]")
_BLOCK = 2**20
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")
_RANGE = re.compile(r"\s*(\d{1,9})-(\d{1,9})\s")
_OTHER_ROW = re.compile(rf"{_RANGE_OR_EMPTY_NODE.pattern}\t")
_IDS = [str(number) for number in range(1, MAX_TOKENS + 1)]
_IDS_AFTER_LINE_ENDS = ["1", *(f"\n{number}" for number in _IDS[1:])]

_Rows = tuple[Sequence[int], list[str]]  # where the tokens' lines are, and all their cells


class ConllFile:
    """Each sentence's lead and lines, then `trailer`, are the file's text, in NFC with \\n ends."""

    def __init__(
        self, source: Source, encoding: str | None = None, most_tokens: int = MAX_TOKENS
    ) -> None:
        self.source, self.name, self.encoding = source, source.name, encoding
        self.most_tokens = most_tokens  # in a sentence
        self.newline = "\n"  # known once reading has begun
        self.trailer = ""  # known once it has ended

    def sentences(self, progress: Progress = SILENT) -> Iterator[TokenTable]:
        """Advances `progress` by characters."""
        declared: tuple[str, ...] = ()
        number = 0
        for lead, text, first in self._blocks():
            if not number:
                declared = _declared_columns(lead + text, self.name) or declared
            lines = text[:-1].split("\n")
            token_lines, values = _clean_rows(lines) or self._any_rows(lines, first)
            if not values:  # multiword tokens or empty nodes alone
                raise InputError("the sentence has no token with the ID 1", self.name, first)
            width = len(values) // len(token_lines)
            names = declared or _usual_names(values[:width])
            if len(names) != width:
                cause = f"found {width} columns; {_DECLARED_WIDTH if declared else _USUAL_WIDTHS}"
                raise InputError(cause, self.name, first + token_lines[0])
            columns: dict[str, Sequence[str]] = {
                name: values[at::width] for at, name in enumerate(names)
            }
            number += 1
            name = _sentence_id(lines[: token_lines[0]], values[0]) or str(number)
            if len(name) > MAX_VALUE_CHARACTERS:
                cause = f"the sentence's id has over {MAX_VALUE_CHARACTERS} characters, the limit"
                raise InputError(cause, self.name, first)
            yield TokenTable(name, columns, Origin(self.name, first, token_lines, lines, lead))
            progress.advance(len(lead) + len(text))
        if not number:
            raise InputError("the file has no sentences", self.name, 1)

    def _blocks(self) -> Iterator[tuple[str, str, int]]:
        """What precedes each sentence, its text, and the number of its first line."""
        buffer, line, more = "", 1, True
        with open_text(self.source, self.encoding) as stream:
            while more:
                more = bool(block := stream.read(_BLOCK))
                buffer += block or "\n\n"  # which ends the last sentence
                if isinstance(stream.newlines, str):
                    self.newline = stream.newlines
                done = 0
                for start, end in _sentence_spans(buffer):
                    lead, text = buffer[done:start], buffer[start:end]
                    first = line + lead.count("\n")
                    yield lead, unicodedata.normalize("NFC", text), first
                    done, line = end, first + text.count("\n")
                buffer = buffer[done:]
                if len(buffer) > MAX_SENTENCE_CHARACTERS:
                    self._refuse_endless(buffer, line)
        self.trailer = buffer[:-2]

    def _refuse_endless(self, text: str, line: int) -> NoReturn:
        """Mostly the blank lines are missing, which the first rows can tell."""
        begun = text.lstrip()
        line += text.count("\n", 0, len(text) - len(begun)) if begun else 0
        *lines, _ = begun.split("\n", 2 * self.most_tokens)
        self._any_rows(list(takewhile(str.strip, lines)), line)
        cause = f"no sentence ends within {MAX_SENTENCE_CHARACTERS:,} characters, the limit"
        raise InputError(cause, self.name, line)

    def _any_rows(self, lines: list[str], line: int) -> _Rows:
        token_lines: list[int] = []
        values: list[str] = []
        width = 0
        for index, row in enumerate(map(cells, lines)):
            if row[0][0] == "#" or _RANGE_OR_EMPTY_NODE.fullmatch(row[0]):
                continue
            number, width = len(token_lines) + 1, width or len(row)
            if (written := row[0].rpartition("_")[2]) != str(number):
                cause = f"ID is {shortened(row[0])}, not {number}"
                if written == "1":
                    cause += "; is a blank line missing?"
                elif index and number == 1 and not written.isdecimal():
                    cause += "; does the comment above have a line break?"
            elif len(row) != width:
                cause = f"found {len(row)} columns, not {width}"
            elif number > self.most_tokens:
                cause = f"the sentence has over {self.most_tokens:,} tokens, the limit"
            else:
                token_lines.append(index)
                values += row
                continue
            raise InputError(cause, self.name, line + index)
        return token_lines, values


def is_conll(source: Source) -> bool:
    with source.open() as stream:
        markup = stream.read(2**16).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")
    head = markup.decode("latin-1")
    return any(pattern.match(head) for pattern in (_FIRST_TOKEN, _FIRST_COMMENT, _LATER_TOKEN))


def cells(line: str) -> list[str]:
    """Tabs separate them. Only in a line without any do spaces, as CoNLL-2009 allows."""
    if "\t" not in (line := line.strip()):
        return line.split()
    return [cell.strip(" ") or ABSENT for cell in line.split("\t")]


class MultiwordToken(NamedTuple):
    first: int  # its words, from 1
    last: int
    form: str
    line: int  # an index into the origin's lines


def multiword_tokens(table: TokenTable) -> list[MultiwordToken]:
    column, found = list(table.columns).index("FORM"), []
    for at, line in enumerate(table.origin.lines):
        if (span := _RANGE.match(line)) and (row := cells(line))[column:]:
            found.append(MultiwordToken(int(span[1]), int(span[2]), row[column], at))
    return found


def _sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each run of lines begins and ends that has more than comments, and is complete."""
    end = 0
    while (found := _NOT_BLANK.search(text, end)) and (
        gap := _BLANK_LINE.search(text, found.end())
    ):
        start, end = text.rfind("\n", 0, found.end()) + 1, gap.start() + 1
        if _BEGINNING.match(text, start, end):
            yield start, end


def _sentence_id(comments: list[str], first_id: str) -> str:
    for comment in comments:
        if found := _SENTENCE_ID.match(comment):
            return found[1].strip()
    prefix = first_id.rpartition("_")[0]  # tiger2dep's 2166_1 is in s2166
    return f"s{prefix}" if prefix.isdecimal() else prefix


def _declared_columns(text: str, file: str) -> tuple[str, ...]:
    if not (found := DECLARATION.search(text)):
        return ()
    usual = {name.upper(): name for name in (*CONLLU_COLUMNS, TOPF)}
    names = tuple(usual.get(name.upper(), name) for name in found[1].split())
    if names[:1] != ("ID",) or "FORM" not in names or len(set(names)) < len(names):
        raise InputError("global.columns must begin with ID, name FORM, and repeat none", file, 1)
    return names


def _clean_rows(lines: list[str]) -> _Rows | None:
    """Most sentences are clean, and this tells so without looking at each cell."""
    first = 0
    while lines[first][0] == "#":
        first += 1
    token_lines: Sequence[int] = range(first, len(lines))
    rows = lines[first:]
    if not rows[-1].startswith(f"{len(rows)}\t"):  # some are multiword tokens or empty nodes
        token_lines = [at for at in token_lines if not _OTHER_ROW.match(lines[at])] or token_lines
        rows = [lines[at] for at in token_lines]
    # The line ends stay on the IDs. If those fall at even steps, all rows are equally wide.
    body = "\t\n".join(rows)
    values = body.split("\t")
    width, rest = divmod(len(values), length := len(rows))
    if rest or " " in body or not all(values) or values[::width] != _IDS_AFTER_LINE_ENDS[:length]:
        return None
    values[::width] = _IDS[:length]
    return token_lines, values


def _usual_names(row: list[str]) -> tuple[str, ...]:
    """The width tells the dialect, or else where the head stands. None at all if none fits."""
    if not _NARROWEST <= (width := len(row)) <= _WIDEST:
        return ()
    names: tuple[str, ...] = CONLLU_COLUMNS
    if width == len(_CORENLP_WITHOUT_NAMES) and row[-2].isdecimal():
        names = _CORENLP_WITHOUT_NAMES
    elif width == len(_CORENLP_COLUMNS) and not row[-1].isdecimal():
        names = _CORENLP_COLUMNS
    elif width == len(_MARMOT_COLUMNS) and row[4] == row[6] == ABSENT != row[5]:
        names = _MARMOT_COLUMNS
    elif width >= len(CONLL09_COLUMNS):
        is_arc = row[6].isdecimal() and row[7] != ABSENT and not any(map(str.isdecimal, row[7:10]))
        names = CONLLU_COLUMNS if is_arc else CONLL09_COLUMNS  # the first with columns added
    return _padded(names, width)


@lru_cache(maxsize=64)
def _padded(names: tuple[str, ...], width: int) -> tuple[str, ...]:
    return (*names[:width], *(f"COLUMN{at + 1}" for at in range(len(names), width)))
