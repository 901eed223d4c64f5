"""From #BOS to #EOS as a Sentence. `#BOS 1` is s1, with the nodes s1_1 and s1_500."""

import re
from collections.abc import Generator, Iterator
from typing import IO

from conversion.errors import InputError
from conversion.formats.base import Losses, Record, shortened, split_at
from conversion.formats.export.lines import (
    FORMAT_LINE,
    LINE,
    UNDECLARED,
    Row,
    notes,
    opening,
    read_rows,
    split_comment,
    without_notes,
)
from conversion.trees import overrides
from conversion.trees.assembly import assemble
from conversion.trees.sentence import VIRTUAL_ROOT, Edge, Phrase, Sentence, Token

_START = re.compile(r"(?:\A|[\r\n])[ \t]*#(?:BOS|BOT|FORMAT)[ \t]")
_BOUNDARY = re.compile(r"#(BOS|EOS)(?![^ \t\r\n])[^\r\n]*")
_TABLE_EDGE = re.compile(r"#(BOT|EOT)\b")
BOS_FIELDS = "editor and date fields of #BOS lines"


def recognises(head: str) -> bool:
    return _START.search(head) is not None


def split(stream: IO[str], file: str) -> Generator[Record, None, str]:
    declared = UNDECLARED

    def version_after(lead: str, line: int) -> str:
        nonlocal declared
        _check_between(lead, file, line)
        if "#FORMAT" in lead:
            declared = [declared, *FORMAT_LINE.findall(lead)][-1]
        return declared

    rest, line = yield from split_at(_sentence_spans, version_after, stream, file, "export")
    _check_between(rest, file, line)
    return rest


def read(record: Record) -> Sentence:
    name = sentence_id(record)
    rows = read_rows(record)
    ids = node_ids(rows, name)
    virtual = {row.fields[0][1:] for row in rows if is_virtual_root(row)}
    words = [node for row, node in zip(rows, ids, strict=True) if not row.is_phrase]
    tokens, phrases, secondary = [], [], []
    for row, node in zip(rows, ids, strict=True):
        noted = notes(row.comment)
        form, lemma = row.fields[0], row.fields[1] if row.has_lemma else noted.get("lemma")
        tag, morph, label, above, *others = row.fields[1 + row.has_lemma :]
        parent = None if above in virtual or not above.strip("0") else f"{name}_{above}"
        if others:
            pairs = zip(others[::2], others[1::2], strict=True)
            secondary += [Edge(f"{name}_{other}", node, its_label) for its_label, other in pairs]
        if not row.is_phrase:
            decided = noted and _overrides(noted, words)
            tokens.append(Token(node, form, tag, parent, label, lemma, morph, decided))
        elif not is_virtual_root(row):
            head = _word(words, noted.get("head") or noted.get("head-resolving"))
            limited = head is not None and "head" not in noted
            phrases.append(Phrase(node, tag, parent, label, {}, head, limited))
    roots_allowed = notes(opening(record.text)[1]).get("roots") == "several"
    return assemble(name, tokens, phrases, secondary, roots_allowed=roots_allowed)


def sentence_id(record: Record) -> str:
    return number_and_id(record.text, str(record.number))[1]


def number_and_id(sentence: str, default: str = "") -> tuple[str, str]:
    """What follows #BOS, and the id that it gives unless a comment has another."""
    fields, comment = opening(sentence)
    number = fields[1] if len(fields) > 1 else default
    return number, notes(comment).get("id") or id_of(number)


def id_of(number: str) -> str:
    return f"s{number}" if number.isdigit() else number


def node_ids(rows: list[Row], name: str) -> list[str]:
    """In a sentence of 500 words or more, a word gives way to the phrase with its number."""
    numbers = {row.fields[0][1:] for row in rows if row.is_phrase}
    ids, position = [], 0
    for row in rows:
        if row.is_phrase:
            ids.append(f"{name}_{row.fields[0][1:]}")
        else:
            position += 1
            ids.append(f"{name}_w{position}" if str(position) in numbers else f"{name}_{position}")
    return ids


def is_virtual_root(row: Row) -> bool:
    return row.is_phrase and row.fields[1 + row.has_lemma] == VIRTUAL_ROOT


def count_extras(record: Record, losses: Losses) -> None:
    losses[BOS_FIELDS] += len(opening(record.text)[0]) > 2
    losses["comments"] += len(comments(record))


def comments(record: Record) -> list[str]:
    """Each ends in the word or the phrase whose line it stood in."""
    found = []
    for line in LINE.findall(record.text) if "%%" in record.text else ():
        columns, comment = split_comment(f" {line}")
        if own := without_notes(comment).strip():
            is_row = columns.strip() and not columns.lstrip().startswith(("#BOS", "#EOS"))
            found.append(f"{own} ({columns.split()[0]})" if is_row else own)
    return found


def _overrides(noted: dict[str, str], words: list[str]) -> dict[str, str]:
    found = noted | {overrides.HEAD: _word(words, noted.get(overrides.HEAD))}
    return {name: value for name in overrides.TITLES if (value := found.get(name))}


def _word(words: list[str], position: str | None) -> str | None:
    return {str(n): word for n, word in enumerate(words, 1)}.get(position) if position else None


def _sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    start = None
    for boundary in _BOUNDARY.finditer(text):
        before = text[max(boundary.start() - 80, 0) : boundary.start()].rstrip(" \t\ufeff")
        if before and before[-1] not in "\r\n":
            continue
        if boundary[1] == "BOS":
            start = boundary.start() if start is None else start
        elif start is not None:
            yield start, boundary.end()
            start = None


def _check_between(text: str, file: str, first_line: int) -> None:
    """Words outside a sentence would be lost without a word. A table may lack its #EOT."""
    if text.isspace():
        return
    in_table = False
    for number, line in enumerate(LINE.findall(text), first_line):
        line = line.strip(" \t\r\n\ufeff\x1a")
        if line.startswith("#BOS"):
            raise InputError("the file ends before this sentence's #EOS", file, number)
        if edge := _TABLE_EDGE.match(line):
            in_table = edge[1] == "BOT"
        elif line.startswith("#EOS") or (
            line and not in_table and not line.startswith(("%%", "#FORMAT"))
        ):
            cause = f"{shortened(line)} is outside any sentence; is a #BOS line missing?"
            raise InputError(cause, file, number)
