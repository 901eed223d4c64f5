"""The lines of one sentence: #BOS, a row for each word and phrase, and #EOS."""

import re
from urllib.parse import quote, unquote

from msgspec import Struct

from conversion.errors import InputError
from conversion.formats.base import Record, shortened

FIRST_PHRASE = 500
# A record's context is the version that its file declares.
FORMAT_LINE = re.compile(r"(?<![^\r\n\ufeff])[ \t]*+#FORMAT[ \t]++([34])\b[^\r\n]*+(?:\r\n?|\n)?")
UNDECLARED = "?"
LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_MARK_AND_NUMBER = re.compile(r"(#[BE]OS)(?:([ \t]+)(?!%%)\S+)?")
_COMMENT = re.compile(r"[ \t]%%")
_SPACE = re.compile(r"[ \t]+")
_TABS = re.compile(r"(?<! ) *+\t[ \t]*")
_WIDE = re.compile(r"\t[ \t]*+| [ \t]++")
_PHRASE = re.compile(r"#(?:[5-9]\d\d|[1-9]\d{3,8})", re.ASCII)
# What the columns have no room for goes into the line's comment, which other tools skip.
_NOTE = re.compile(r" ?treebrowser:([a-z_-]+)=(\S*)")


class Row(Struct, gc=False):
    index: int  # of its line, within the record
    fields: list[str]
    comment: str
    is_phrase: bool = False

    @property
    def has_lemma(self) -> bool:
        """Secondary edges come in pairs, so version 4's extra column makes the number even."""
        return len(self.fields) % 2 == 0

    @property
    def links(self) -> list[str]:
        """Label and parent, then those of each secondary edge."""
        return self.fields[3 + self.has_lemma :]


def split_comment(line: str) -> tuple[str, str]:
    if "%%" in line and (found := _COMMENT.search(line)):
        return line[: found.start()], line[found.start() :]
    return line, ""


def opening(sentence: str) -> tuple[list[str], str]:
    """The fields and the comment of its #BOS line."""
    columns, comment = split_comment(sentence.partition("\n")[0].partition("\r")[0])
    return columns.split(), comment


def notes(comment: str) -> dict[str, str]:
    return {name: unquote(value) for name, value in _NOTE.findall(comment)} if comment else {}


def with_number(line: str, number: str) -> str:
    """Takes a #BOS or #EOS line."""
    return _MARK_AND_NUMBER.sub(lambda old: old[1] + (old[2] or " ") + number, line, count=1)


def renoted(line: str, **changes: str | None) -> str:
    """None removes a note."""
    columns, comment = split_comment(body := line.rstrip("\r\n"))
    noted = {name: v for name, v in (notes(comment) | changes).items() if v is not None}
    return columns + with_notes(comment, noted) + line[len(body) :]


def with_notes(comment: str, values: dict[str, str]) -> str:
    if values == notes(comment):
        return comment
    own = without_notes(comment)
    added = "".join(f" treebrowser:{name}={quote(value)}" for name, value in values.items())
    return (own or "\t%%") + added if added else own


def without_notes(comment: str) -> str:
    own = _NOTE.sub("", comment)
    return "" if own.strip() == "%%" else own


def read_rows(record: Record) -> list[Row]:
    rows, readings = [], []
    for index, line in enumerate(LINE.findall(record.text)[1:-2], 1):
        line = line.strip(" \t\r\n")
        if line and not line.startswith("%%"):
            columns, comment = split_comment(line)
            readings.append(_readings(columns, record.line + index, record.context))
            rows.append(Row(index, readings[-1][0], comment))
    if sum(map(len, readings)) > len(rows):
        _choose_readings(rows, readings, record.context)
    _check_one_version(rows, record)
    # A word such as #2024 looks like a phrase, but comes before them and is no one's parent.
    parents = {row.links[1] for row in rows}
    after_words = False
    for row in rows:
        if (name := row.fields[0])[0] == "#" and _PHRASE.fullmatch(name):
            row.is_phrase = after_words = (
                after_words or name[1:] in parents or len(name) == len("#500")
            )
    return rows


def _readings(columns: str, line: int, context: str) -> list[list[str]]:
    """The ways to split a row, the likeliest first. Between tabs, a word may hold spaces."""
    columns = columns.rstrip(" \t")
    if columns.startswith(("#BOS ", "#BOS\t")):
        raise InputError("a new sentence begins, but the one before has no #EOS", line=line)
    separators = (_WIDE, _TABS, _SPACE) if context else (_TABS, _SPACE)
    found = []
    for separator in separators if " " in columns else (_SPACE,):
        fields = separator.split(columns)
        numbers = "".join(fields[5 - len(fields) % 2 :: 2])
        if len(fields) >= 5 and numbers.isascii() and numbers.isdigit():
            found.append(fields)
    if not found:
        wanted = "word, lemma (version 4), tag, morphology, label and the parent's number"
        raise InputError(f"expected {wanted}, but found {shortened(columns)}", line=line)
    # Version 0.1.0 stored records without a context, and took the first reading.
    return sorted(found, key=_has_misplaced_space) if context and found[1:] else found[:1]


def _has_misplaced_space(fields: list[str]) -> bool:
    """Only a word and its lemma can hold one."""
    is_word = not _PHRASE.match(fields[0])
    return " " in "".join(fields[2 - len(fields) % 2 :] if is_word else fields)


def _choose_readings(rows: list[Row], readings: list[list[list[str]]], declared: str) -> None:
    """Where tabs and spaces are mixed, the version says whether a space ends a column."""
    sure = [
        row.has_lemma
        for row, ways in zip(rows, readings, strict=True)
        if len({len(way) % 2 for way in ways}) == 1
    ]
    if sure or declared != UNDECLARED:
        has_lemma = 2 * sum(sure) > len(sure) if sure else declared == "4"
    else:
        has_lemma = any(row.has_lemma for row in rows)
    for row, ways in zip(rows, readings, strict=True):
        row.fields = max((w for w in ways if len(w) % 2 != has_lemma), key=len, default=row.fields)


def _check_one_version(rows: list[Row], record: Record) -> None:
    with_lemma = sum(row.has_lemma for row in rows)
    if 0 < with_lemma < len(rows):
        odd = next(row for row in rows if row.has_lemma == (2 * with_lemma < len(rows)))
        cause = f"this line has {len(odd.fields)} columns, which does not fit the other lines"
        raise InputError(cause, line=record.line + odd.index)
