"""Fields in files: read from a TopF column or derived from trees, and written as CoNLL-U Plus."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, zip_longest
from typing import IO

from msgspec import json

from conversion.errors import InputError
from conversion.fields.derivation.tables import derived_table
from conversion.fields.spans import Analysis, written_paths
from conversion.files.sources import Source
from conversion.formats.base import Record, shortened
from conversion.formats.conll.reader import DECLARATION, ConllFile
from conversion.formats.conll.table import TOPF, Origin, TokenTable
from conversion.formats.conll.writer import comment, format_table
from conversion.formats.inputs import open_sources
from conversion.formats.reading import TreeFile, all_records, read_record
from conversion.limits import MAX_TOKENS_WITH_FIELDS
from conversion.parallel import batched, map_batches
from conversion.plurals import counted
from conversion.progress import SILENT, Progress
from conversion.schemes.scheme import Scheme
from conversion.trees.punctuation import is_stts_punctuation

_ANY = Scheme()
_HEADER = "global.columns"


def read_tables(
    sources: Sequence[Source], encoding: str | None, progress: Progress, step: str = "Reading"
) -> Iterator[TokenTable]:
    """Those of the files with columns, and then those of the trees, whose fields are derived."""
    files = open_sources(sources, encoding, progress, MAX_TOKENS_WITH_FIELDS)
    for file in files:
        if isinstance(file, ConllFile):
            progress.start(step, file.source.size)
            yield from file.sentences(progress)
    # All together, since one of them may hold a subcorpus of another.
    if trees := [file for file in files if isinstance(file, TreeFile)]:
        yield from derive(trees, progress, step=step)


def read_fields(
    sources: Sequence[Source], encoding: str | None = None, progress: Progress = SILENT
) -> list[TokenTable]:
    """Sentences whose fields are known, for training and scoring."""
    sentences = []
    for table in read_tables(sources, encoding, progress):
        if TOPF not in table.columns:
            raise InputError(f"`# {_HEADER}` must name a {TOPF} column", table.origin.file, 1)
        sentence = parser_input(table).with_columns(**{TOPF: table.columns[TOPF]})
        _ = sentence.paths  # refuses a cell that is no path, while its line is known
        sentences.append(sentence)
    return sentences


def parser_input(table: TokenTable) -> TokenTable:
    """The columns that the parsers read, with punctuation tagged as STTS does."""
    tags = [
        "$(" if coarse == "PUNCT" and not is_stts_punctuation(tag) else tag.upper()
        for tag, coarse in zip(table.column("XPOS", "PPOS"), table.column("UPOS"), strict=True)
    ]
    return table.narrowed(LEMMA=table.lemmas, XPOS=tags, DEPREL=table.column("DEPREL"))


def predictions(gold: Sequence[TokenTable], system: Sequence[TokenTable]) -> list[Analysis]:
    """The fields in `system`, which must have the same sentences and tokens as `gold`."""
    for wanted, found in zip(gold, system, strict=False):
        for token, (one, other) in enumerate(zip_longest(wanted.forms, found.forms)):
            if one != other:
                has, lacks = (shortened(form) if form else "the end" for form in (other, one))
                cause = f"found {has}, but gold sentence “{wanted.id}” has {lacks}"
                raise found.error(cause, token)
    if len(gold) != len(system):
        cause = f"found {counted(len(system), 'sentence')}, but gold has {len(gold):,}"
        raise InputError(cause, system[-1].origin.file if system else "")
    return list(map(written_paths, system))


def derive(
    files: Sequence[TreeFile],
    progress: Progress,
    scheme: Scheme = _ANY,
    step: str = "Deriving fields",
) -> Iterator[TokenTable]:
    records = all_records(files, progress, step)
    return chain.from_iterable(map_batches(partial(_derive, scheme), batched(records)))


def write_tables(tables: Iterable[TokenTable], out: IO[bytes]) -> int:
    """As one file of CoNLL-U Plus. Returns their number."""
    declared: list[str] = []
    count = 0
    for table in tables:
        if not declared:
            declared = list(table.columns)
            out.write(comment(_HEADER, " ".join(declared)).encode())
        elif list(table.columns) != declared:
            raise table.error("the columns differ from those of the sentences before")
        above = table.origin.lead if table.origin.lines else comment("sent_id", table.id)
        lines = (above + format_table(table)).split("\n")
        kept = [line for line in lines if line.strip() and not DECLARATION.match(line)]
        out.write("\n".join([*kept, "", ""]).encode())
        count += 1
    return count


def write_analyses(best: Iterable[tuple[TokenTable, Iterable[Analysis]]], out: IO[bytes]) -> int:
    """As a line of JSON for each sentence. Returns their number."""
    count = 0
    for count, (sentence, analyses) in enumerate(best, 1):  # noqa: B007
        out.write(json.encode({"sentence": sentence.id, "analyses": list(analyses)}) + b"\n")
    return count


def _derive(scheme: Scheme, records: list[Record]) -> list[TokenTable]:
    tables = (
        derived_table(scheme.with_stts_punctuation(read_record(r)), Origin(r.file, r.line))
        for r in records
    )
    return [table for table in tables if table.forms]
