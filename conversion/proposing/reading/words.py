"""The words of a table's text, where its rows are something else."""

from collections.abc import Sequence

from msgspec.structs import replace

from conversion.formats.conll.reader import multiword_tokens
from conversion.formats.conll.table import ABSENT, TokenTable, head_cells

_SPACE_TAGS = ("_SP", "SPACE")  # spaCy makes a token of any further white space


def without_spaces(table: TokenTable) -> TokenTable:
    """What hangs from one gets its head."""
    rows = zip(table.forms, table.tags, strict=True)
    spaces = {n for n, (form, tag) in enumerate(rows, 1) if tag in _SPACE_TAGS and _is_blank(form)}
    if not spaces:
        return table
    kept = [n for n in range(1, len(table.forms) + 1) if n not in spaces]
    numbers: dict[int | None, int] = {old: new for new, old in enumerate([0, *kept])}
    heads = (table.heads[n - 1] for n in kept)
    heads = (table.heads[head - 1] if head and head in spaces else head for head in heads)
    return _rows(table, kept).with_columns(HEAD=head_cells(list(map(numbers.get, heads))))


def with_contractions(table: TokenTable) -> TokenTable:
    """CoNLL-U has “im” as “in” and “dem”, and the treebanks as one word. Heads keep the two."""
    if table.has("HEAD") or not (multiword := multiword_tokens(table)):
        return table
    forms, numbers = (
        {token.first: token.form for token in multiword},
        range(1, len(table.forms) + 1),
    )
    kept = [n for n in numbers if not any(t.first < n <= t.last for t in multiword)]
    columns: dict[str, Sequence[str]] = {
        name: [
            (forms[n] if name == "FORM" else ABSENT) if n in forms else value
            for n, value in enumerate(values, 1)
        ]
        for name, values in table.columns.items()
        if name not in ("ID", "LEMMA")  # a contraction has its preposition's lemma
    }
    return _rows(table.with_columns(**columns), kept)


def _is_blank(form: str) -> bool:
    return form == ABSENT or form.isspace()


def _rows(table: TokenTable, numbers: Sequence[int]) -> TokenTable:
    columns = {name: [values[n - 1] for n in numbers] for name, values in table.columns.items()}
    return replace(table, columns=dict(columns))
