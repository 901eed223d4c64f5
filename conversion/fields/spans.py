"""The two views of a sentence's fields: a path for each token, and labelled spans."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from operator import add
from typing import NamedTuple

from conversion.formats.conll.table import BIO_AFFIX, TOPF, TokenTable

FieldPath = tuple[str, ...]
"""The fields that hold a token, outermost first, such as ("NF", "MF")."""
Analysis = Sequence[FieldPath]
"""A path for each token."""

FIELD_NAMES = {
    "KOORD": "coordinator",
    "LV": "left dislocation",
    "VF": "pre-field",
    "LK": "left bracket",
    "MF": "middle field",
    "RK": "right bracket",
    "NF": "post-field",
    "FRAG": "fragment",
}
_ANOTHER = "′"  # in a path, it tells a field from a neighbour with the same label: RK, RK′, RK


class Field(NamedTuple):
    """A field over the tokens `first` to `last`, both included. The outermost have depth 0."""

    label: str
    first: int
    last: int
    depth: int

    @property
    def name(self) -> str:
        return FIELD_NAMES.get(self.label, self.label)


def spans_of(paths: Sequence[FieldPath]) -> list[Field]:
    """The fields that paths describe, outermost first and then from left to right."""
    fields = []
    for depth in range(max(map(len, paths), default=0)):
        first = 0
        for prefix, run in groupby(path[: depth + 1] for path in paths):
            end = first + len(list(run))
            if len(prefix) > depth:
                fields.append(Field(prefix[depth].rstrip(_ANOTHER), first, end - 1, depth))
            first = end
    return fields


def written_paths(sentence: TokenTable) -> Analysis:
    """Its paths, with the fields kept apart that only BIO prefixes part, as in B-RK B-RK."""
    paths: list[FieldPath] = []
    parted, before = Counter[FieldPath](), FieldPath()
    for cell, path in zip(sentence.column(TOPF), sentence.paths, strict=True):
        for depth, affix in enumerate(BIO_AFFIX.findall(cell.upper()), 1):
            if affix.strip("-_") in "BSU" and path[:depth] == before[:depth]:
                parted[path[:depth]] += 1
        marks = (_ANOTHER * (parted[path[: depth + 1]] % 2) for depth in range(len(path)))
        paths.append(tuple(map(add, path, marks)) if parted else path)
        before = path
    return paths


def common_path(left: FieldPath, right: FieldPath) -> FieldPath:
    """The fields that two paths share."""
    for depth, (one, other) in enumerate(zip(left, right, strict=False)):
        if one != other:
            return left[:depth]
    return min(left, right, key=len)


def bracketed(forms: Sequence[str], paths: Analysis) -> str:
    """Reads "[VF Er] [LK kommt] ."."""
    items = []
    for form, before, path, after in zip(
        forms, [(), *paths], paths, [*paths[1:], ()], strict=False
    ):
        opened = path[len(common_path(before, path)) :]
        closed = len(path) - len(common_path(path, after))
        items += [*(f"[{label.rstrip(_ANOTHER)}" for label in opened), form + "]" * closed]
    return " ".join(items)
