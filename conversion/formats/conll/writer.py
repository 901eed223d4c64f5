"""Token tables as text. No value can be empty, or break its line or its column."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain

from conversion.files.text import is_one_line, one_line
from conversion.formats.conll.reader import cells
from conversion.formats.conll.table import ABSENT, TokenTable

_BETWEEN_TABS, _BETWEEN_SPACES = re.compile(r"[^\t ](?:[^\t]*[^\t ])?"), re.compile(r"\S+")


def format_table(table: TokenTable) -> str:
    """Its lines, without a blank one after them. A table from a file keeps its layout there."""
    if not (lines := list(table.origin.lines)):
        return format_columns(tuple(table.columns), table.columns)
    rows = zip(*table.columns.values(), strict=True)
    tokens = dict(zip(table.origin.token_lines, rows, strict=True))
    for number, line in enumerate(lines):
        if number in tokens:
            lines[number] = in_layout_of(line, tokens[number])
        elif not line.lstrip().startswith("#"):  # it needs a cell in each new column too
            row = cells(line)
            lines[number] = in_layout_of(line, row + [ABSENT] * (len(table.columns) - len(row)))
    return "\n".join(lines) + "\n"


def in_layout_of(line: str, row: Sequence[str]) -> str:
    """The row with the tabs or spaces of that line, if both have as many cells."""
    if (tabbed := "\t".join(row)) == line:
        return line
    gaps = (_BETWEEN_TABS if "\t" in line.strip() else _BETWEEN_SPACES).split(line)
    if len(gaps) != len(row) + 1:
        return tabbed
    return "".join(chain.from_iterable(zip(gaps, [*row, ""], strict=True)))


def filled(names: tuple[str, ...], **given: Sequence[str]) -> dict[str, Sequence[str]]:
    """The columns of a dialect, in its order. ID numbers the tokens, and the others are empty."""
    return _empty_columns(names, len(given["FORM"])) | given


def format_columns(names: tuple[str, ...], given: Mapping[str, Sequence[str]]) -> str:
    """The lines of the table that `filled` would make of them."""
    order, form = _blank_form(names, tuple(given), len(given["FORM"]))
    pieces, width = form.copy(), 2 * len(order)
    for gap, name in order:
        pieces[gap::width] = given[name]
    values = pieces[1::2]
    if not (all(values) and is_one_line("".join(values))):  # quicker than a look at each
        pieces[1::2] = [one_line(value) or ABSENT for value in values]
    return "".join(pieces)


def comment(name: str, value: str) -> str:
    return f"# {name} = {one_line(value)}\n"


@lru_cache(maxsize=256)
def _empty_columns(names: tuple[str, ...], length: int) -> dict[str, Sequence[str]]:
    numbers = tuple(map(str, range(1, length + 1)))
    return {name: numbers if name == "ID" else (ABSENT,) * length for name in names}


@lru_cache(maxsize=512)
def _blank_form(
    names: tuple[str, ...], given: tuple[str, ...], length: int
) -> tuple[list[tuple[int, str]], list[str]]:
    """The first gap for each given name, and the text in pieces, every second one a gap."""
    columns = _empty_columns(names, length) | dict.fromkeys(given, ("\0",) * length)
    text = "".join("\t".join(row) + "\n" for row in zip(*columns.values(), strict=True))
    order = [name for name in names if name in given]
    return [(2 * order.index(name) + 1, name) for name in given], re.split("(\0)", text)
