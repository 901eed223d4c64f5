"""A tagger's output: on each line a word, its tag and perhaps its lemma, or else word/TAG."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from conversion.errors import InputError
from conversion.files.sources import Source
from conversion.formats.base import shortened
from conversion.formats.conll.reader import cells
from conversion.formats.conll.table import ABSENT, Origin, TokenTable
from conversion.formats.conll.universal import STTS, UNIVERSAL_TAGS
from conversion.limits import MAX_TOKENS
from conversion.parallel import batched
from conversion.proposing.reading.lines import read_lines
from conversion.schemes.scheme import Scheme

_LINES_THAT_SHOW_THE_FORMAT = 200
_BOUNDARY = re.compile(r"|</?s\b[^<>]*>")
_NO_TOKEN = re.compile(
    r"<[^<>\t]+>|# [^\t]*[a-z][^\t]*"  # markup and comments, which taggers pass through
    r"|(?i:(?:word|wort|token|form)\s+(?:tag|pos|stts|wortart)(?:\s+lemma)?)"  # a header
)
_INLINE = re.compile(r"(\S+)[/_]([A-Z]+|\$[,.(])")
_NO_LEMMA = re.compile(r"<unknown>|@\w+@")  # TreeTagger's, as in @card@
_FULL_STOPS = {".", "!", "?"}
_CLOSING = {")", "]", "''", "”"}
_QUOTES = {'"', "„", "“", "”", "»", "«"}


class _Row(NamedTuple):
    line: int
    cells: Sequence[str]


def is_tagged(source: Source, encoding: str | None, scheme: Scheme) -> bool:
    """By its tags, since prose may have lines of two words too."""
    known = STTS.union(UNIVERSAL_TAGS, scheme.tags)
    rows = filter(None, islice(_rows(source, encoding), _LINES_THAT_SHOW_THE_FORMAT))
    fitting = [len(row.cells) in (2, 3) and row.cells[1] in known for row in rows]
    return 2 * sum(fitting) > len(fitting)


def tagged_tables(source: Source, encoding: str | None) -> Iterator[TokenTable]:
    """Where nothing else marks the sentences, as in TreeTagger's output, their full stops do."""
    is_marked = len(list(islice(_stretches(source, encoding), 2))) > 1
    for stretch in _stretches(source, encoding):
        for rows in batched(stretch, MAX_TOKENS) if is_marked else _cut_at_full_stops(stretch):
            yield _table(rows, source.name)


def _stretches(source: Source, encoding: str | None) -> Iterator[Iterator[_Row]]:
    runs = groupby(_rows(source, encoding), lambda row: row is not None)
    return (filter(None, rows) for are_tokens, rows in runs if are_tokens)


def _rows(source: Source, encoding: str | None) -> Iterator[_Row | None]:
    """None at a sentence boundary."""
    head = islice(read_lines(source, encoding), _LINES_THAT_SHOW_THE_FORMAT)
    lines_are_sentences = any(len(_inline_tokens(text)) > 1 for _, text in head)
    lines_seen = 0
    for number, text in read_lines(source, encoding):
        begins, ends, lines_seen = number > lines_seen, text.endswith("\n"), number
        if _BOUNDARY.fullmatch(line := text.strip()):
            yield None
        elif inline := _inline_tokens(line):
            is_sentence = lines_are_sentences or len(inline) > 1
            yield from [None] * (is_sentence and begins)
            yield from (_Row(number, token) for token in inline)
            yield from [None] * (is_sentence and ends)
        elif not _NO_TOKEN.fullmatch(line):
            yield _Row(number, cells(line))


def _inline_tokens(line: str) -> list[Sequence[str]]:
    """Each word with its tag, if the line holds nothing else."""
    found = list(map(_INLINE.fullmatch, line.split()))
    return [token.groups() for token in found if token] if all(found) else []


def _cut_at_full_stops(rows: Iterable[_Row]) -> Iterator[list[_Row]]:
    """A closing bracket or quotation mark after the full stop stays with its sentence."""
    sentence: list[_Row] = []
    has_stopped = is_quoted = False
    for row in rows:
        form = row.cells[0]
        closes = form in _CLOSING or (is_quoted and form in _QUOTES)
        goes_on = closes or form in _FULL_STOPS or form == ","
        if (has_stopped and not goes_on) or len(sentence) == MAX_TOKENS:
            yield sentence
            sentence = []
        sentence.append(row)
        has_stopped = form in _FULL_STOPS or (has_stopped and closes)
        is_quoted ^= form in _QUOTES
    yield sentence


def _table(rows: Sequence[_Row], file: str) -> TokenTable:
    for line, row in rows:
        if len(row) not in (2, 3) or row[1] != row[1].upper():
            cause = f"{shortened(' '.join(row))} is not a word with its tag, and perhaps its lemma"
            raise InputError(cause, file, line)
    forms, tags, lemmas = zip(*((*row.cells, ABSENT)[:3] for row in rows), strict=True)
    known = [ABSENT if _NO_LEMMA.fullmatch(lemma) else lemma for lemma in lemmas]
    origin = Origin(file, rows[0].line, [row.line - rows[0].line for row in rows])
    return TokenTable("", {"FORM": forms, "LEMMA": known, "XPOS": tags}, origin)
