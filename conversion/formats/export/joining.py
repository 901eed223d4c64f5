"""One file out of several: with one #FORMAT line, one layout, and no number twice."""

import re

from conversion.formats.base import BOM, Losses, Record
from conversion.formats.export.lines import (
    LINE,
    UNDECLARED,
    Row,
    notes,
    read_rows,
    renoted,
    with_notes,
    with_number,
)
from conversion.formats.export.reader import id_of, number_and_id
from conversion.formats.textframe import TextFrame
from conversion.formats.uniqueness import MADE_UNIQUE, UniqueIds
from conversion.trees.sentence import NO_VALUE

_PLAIN_FIRST_ROW = re.compile(r"[^\r\n]*+\r?\n([^\s%#]++(?:\t++\S++){4,})\r?\n")


class ExportFrame(TextFrame):
    """The tables at the start serve for all. Later ones are kept as comments."""

    def __init__(self, name: str, losses: Losses) -> None:
        super().__init__(name, losses)
        self._ids = UniqueIds()
        self._stand_ins = UniqueIds()  # the numbers of sentences whose id is in a comment
        self._highest = 0
        self._versions: set[int] = set()

    def lead(self, text: str | None, file: str, first_in_file: bool) -> str:
        return super().lead(text and self._between(text), file, first_in_file)

    def note(self, sentence: str) -> None:
        number, name = number_and_id(sentence)
        self._ids.add([name])
        if name != id_of(number):
            self._stand_ins.add([number])
        if number.isascii() and number.isdigit() and len(number) < 19:
            self._highest = max(self._highest, int(number))
        self._versions.add(_version(sentence))

    def trailer(self, text: str) -> str:
        return super().trailer(self._between(text))

    def header(self) -> str:
        return f"#FORMAT {max(self._versions, default=4)}\n"

    def fitted(self, sentence: str) -> str:
        if len(self._versions) > 1 and _version(sentence) == 3:
            sentence = _with_lemma_column(sentence)
        return self._numbered_uniquely(sentence)

    def _between(self, text: str) -> str:
        if text.isspace():
            return text
        lines = LINE.findall(text.removeprefix(BOM))
        lines = [line for line in lines if not line.lstrip().startswith("#FORMAT")]
        if self._versions and any(map(_is_table, lines)):
            self._losses["file headers, which became comments"] += 1
            lines = [f"%% {line}" if _is_table(line) else line for line in lines]
        return "".join(lines)

    def _numbered_uniquely(self, sentence: str) -> str:
        number, name = number_and_id(sentence)
        unique = self._ids.meet(name)
        self._losses[MADE_UNIQUE] += unique != name
        if name == id_of(number):
            keeps_number, noted = bool(number) and unique == name, {}
        else:
            is_free = self._stand_ins.meet(number) == number and id_of(number) not in self._ids
            keeps_number, noted = is_free, {"id": unique}
        if keeps_number and unique == name:
            return sentence
        if not keeps_number:
            self._highest += 1
            number = str(self._highest)
        first, *rows, last, _ = LINE.findall(sentence)
        first = with_number(renoted(first, **noted), number)
        return "".join([first, *rows, with_number(last, number)])


def _record(sentence: str) -> Record:
    return Record("", "export", 0, 1, "", sentence, UNDECLARED)


def _is_table(line: str) -> bool:
    return line.lstrip()[:2] not in ("", "%%")


def _version(sentence: str) -> int:
    if plain := _PLAIN_FIRST_ROW.match(sentence):  # much quicker than reading all rows
        return 3 + Row(0, plain[1].split(), "").has_lemma
    return 3 + any(row.has_lemma for row in read_rows(_record(sentence)))


def _with_lemma_column(sentence: str) -> str:
    lines = LINE.findall(sentence)
    for row in read_rows(_record(sentence)):
        noted, line = notes(row.comment), lines[row.index]
        lemma = re.sub(r"\s", "_", noted.pop("lemma", NO_VALUE))
        columns = "\t".join([row.fields[0], lemma, *row.fields[1:]])
        lines[row.index] = (
            columns + with_notes(row.comment, noted) + line[len(line.rstrip("\r\n")) :]
        )
    return "".join(lines)
