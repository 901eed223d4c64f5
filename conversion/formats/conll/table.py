"""A sentence as columns with a value for each token, whether it came from CoNLL or from a tree.

Columns go by their CoNLL-U names in every dialect. CoNLL-2009 adds its own: PPOS, PHEAD, ...
"""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from conversion.errors import InputError
from conversion.formats.base import shortened
from conversion.limits import MAX_DEPTH

ABSENT = "_"
TOPF = "TopF"
CONLLU_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
CONLL09_COLUMNS = (
    "ID", "FORM", "LEMMA", "PLEMMA", "XPOS", "PPOS", "FEATS", "PFEAT",
    "HEAD", "PHEAD", "DEPREL", "PDEPREL",
)  # fmt: skip
_EMPTY = frozenset({ABSENT, "-1"})  # the mate tools write -1 for a head that they were not given
BIO_AFFIX = re.compile(r"(?<![^-|])[BIESLU][-_]|[-_][BIESLU](?![^|])")


class Origin(Struct, frozen=True, gc=False):
    """Where a sentence stands, and how it is written there."""

    file: str = ""
    line: int = 0  # of its first line
    token_lines: Sequence[int] = ()  # counted from `line`
    lines: Sequence[str] = ()  # with comments, multiword tokens and empty nodes
    lead: str = ""  # the blank lines and stray comments before it


class TokenTable(Struct, frozen=True, dict=True):
    id: str
    columns: dict[str, Sequence[str]]  # FORM is always among them
    origin: Origin = Origin()
    fails: bool = False  # a tree that does not convert is no gold standard
    key: int = 0  # of a stored sentence

    @property
    def forms(self) -> Sequence[str]:
        return self.columns["FORM"]

    @property
    def lemmas(self) -> Sequence[str]:
        return self.column("LEMMA", "PLEMMA")

    @property
    def tags(self) -> Sequence[str]:
        return self.column("XPOS", "PPOS", "UPOS")

    @property
    def labels(self) -> Sequence[str]:
        return self.column("DEPREL", "PDEPREL")

    @cached_property
    def heads(self) -> list[int | None]:
        """From 1, and 0 for a root."""
        written, length = self.column("HEAD"), len(self.forms)
        try:
            return list(map(_possible_heads(length).__getitem__, written))
        except KeyError as error:
            cause = f"the head is {shortened(error.args[0])}, not a number from 0 to {length}"
            raise self.error(cause, written.index(error.args[0])) from None

    @cached_property
    def paths(self) -> list[tuple[str, ...]]:
        """The topological fields around each token, from the outermost in."""
        written = self.column(TOPF)
        paths = list(map(_path, written))
        for token, path in enumerate(paths):
            if "" in path or len(path) > MAX_DEPTH:
                cause = f"is not a path of up to {MAX_DEPTH} fields, such as NF-MF"
                raise self.error(f"{shortened(written[token])} {cause}", token)
        return paths

    def has(self, *names: str) -> bool:
        """Whether any of these columns has a value."""
        return not _EMPTY.issuperset(self.column(*names))

    def column(self, *names: str) -> Sequence[str]:
        """The first of these columns that has a value, or else `ABSENT` for every token."""
        for name in names:
            if not _EMPTY.issuperset(values := self.columns.get(name, ())):
                return values
        return [ABSENT] * len(self.forms)

    def with_columns(self, **columns: Sequence[str]) -> "TokenTable":
        return replace(self, columns=self.columns | columns)

    def with_paths(self, paths: Sequence[Sequence[str]]) -> "TokenTable":
        return self.with_columns(**{TOPF: ["-".join(path) or ABSENT for path in paths]})

    def narrowed(self, **columns: Sequence[str]) -> "TokenTable":
        """Only the forms and these columns, so that many sentences fit into memory."""
        origin = Origin(self.origin.file, self.origin.line, self.origin.token_lines)
        return replace(self, columns={"FORM": self.forms} | columns, origin=origin)

    def part(self, start: int, end: int) -> "TokenTable":
        columns = {name: values[start:end] for name, values in self.columns.items()}
        return TokenTable(self.id, columns)

    def error(self, cause: str, token: int = 0) -> InputError:
        file, line, offsets = self.origin.file, self.origin.line, self.origin.token_lines
        offset = offsets[min(token, len(offsets) - 1)] if offsets else 0
        return InputError(cause, file, line + offset or None)


def head_cells(heads: Sequence[int | None]) -> list[str]:
    return [ABSENT if head is None else f"{head}" for head in heads]


@lru_cache(maxsize=256)
def _possible_heads(length: int) -> dict[str, int | None]:
    return dict.fromkeys(_EMPTY) | {str(head): head for head in range(length + 1)}


@lru_cache(maxsize=4096)
def _path(cell: str) -> tuple[str, ...]:
    """NF-MF, which other tools write as I-NF|B-MF, I-NF-B-MF or NF-I|MF-B, with O for no field."""
    if cell in (ABSENT, "O"):
        return ()
    return tuple(re.split("[-|]", BIO_AFFIX.sub("", cell.upper())))
