"""The two sides of a score, from CoNLL or from converted trees."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import Literal

from msgspec.structs import replace

from conversion.converter import Dependencies, convert
from conversion.evaluation.inputs import conll_sentences
from conversion.evaluation.scoring.ud import converted_to_ud, is_ud, scored_in_ud
from conversion.formats.base import Record
from conversion.formats.conll.dialects import form_cells
from conversion.formats.conll.reader import ConllFile
from conversion.formats.conll.table import Origin, TokenTable, head_cells
from conversion.formats.inputs import InputFile, runs
from conversion.formats.reading import read_record
from conversion.parallel import batched, map_batches
from conversion.progress import SILENT, Progress
from conversion.schemes.rules import RuleSet, Target
from conversion.trees.sentence import Sentence

Columns = Literal["predicted", "gold"]
"""CoNLL-2009 has two of each. The mate tools write the first, and eval09.pl reads the second."""
COLUMNS: dict[Columns, str] = {
    "predicted": "PPOS, PHEAD and PDEPREL",
    "gold": "POS, HEAD and DEPREL",
}
_PREDICTED = "PLEMMA", "PPOS", "PFEAT", "PHEAD", "PDEPREL"
_SENTENCES_THAT_SHOW_THE_TARGET = 200
IN_UD = (
    "Scored in Universal Dependencies, as its official scorer does: on words, with UPOS as the "
    "tag, and without the relations' subtypes."
)


def target_of(files: Sequence[InputFile]) -> Target:
    """What trees must be converted to, to be compared with the CoNLL among these files."""
    tables = chain.from_iterable(f.sentences() for f in files if isinstance(f, ConllFile))
    return "ud" if is_ud(list(islice(tables, _SENTENCES_THAT_SHOW_THE_TARGET))) else "tiger"


def read_gold(
    files: Sequence[InputFile], rules: RuleSet, progress: Progress, target: Target = "tiger"
) -> Iterator[TokenTable]:
    """One parser's output may serve as the gold standard for another's."""
    predicted = not _any_has(files, "HEAD") and _any_has(files, "PHEAD")
    return _read(files, rules, progress, "predicted" if predicted else None, target)


def output_columns(
    files: Sequence[InputFile], chosen: Columns | None, progress: Progress
) -> Columns | None:
    """Which columns of CoNLL-2009 to score, and None for other formats.

    Parsers leave the gold ones as they were, so those are scored only if none is predicted.
    """
    if not _conll09(files):
        return None
    columns = chosen or ("predicted" if _any_has(files, *_PREDICTED) else "gold")
    progress.note(f"Scored the {columns} columns of CoNLL-2009: {COLUMNS[columns]}.")
    return columns


def read_output(
    files: Sequence[InputFile], rules: RuleSet, columns: Columns | None, target: Target = "tiger"
) -> Iterator[TokenTable]:
    return _read(files, rules, SILENT, columns, target)


def parse_of(sentence: Sentence, rules: RuleSet, target: Target) -> TokenTable:
    if target == "ud":
        return converted_to_ud(sentence, rules)
    result = convert(sentence, rules)
    return converted_table(sentence, result.dependencies, fails=bool(result.failures))


def converted_table(sentence: Sentence, arcs: Dependencies, *, fails: bool) -> TokenTable:
    columns: dict[str, Sequence[str]] = {
        "FORM": form_cells(arcs.tokens(sentence)),
        "XPOS": arcs.tags,
        "HEAD": head_cells(arcs.heads),
        "DEPREL": arcs.labels,
    }
    return TokenTable(sentence.id, columns, fails=fails)


def _conll09(files: Sequence[InputFile]) -> list[ConllFile]:
    return [f for f in files if isinstance(f, ConllFile) and "PPOS" in next(f.sentences()).columns]


def _any_has(files: Sequence[InputFile], *names: str) -> bool:
    return any(table.has(*names) for file in _conll09(files) for table in file.sentences())


def _read(
    files: Sequence[InputFile],
    rules: RuleSet,
    progress: Progress,
    columns: Columns | None,
    target: Target,
) -> Iterator[TokenTable]:
    for run in runs(files, progress, "Converting"):
        if isinstance(run, ConllFile):
            for table in conll_sentences(run, progress):
                part = _scored_part(table, columns)
                yield scored_in_ud(table, part) if target == "ud" else part
        else:
            converted = map_batches(partial(_convert, rules, target), batched(run))
            yield from chain.from_iterable(converted)


def _scored_part(table: TokenTable, columns: Columns | None) -> TokenTable:
    is_predicted = columns == "predicted" and "PPOS" in table.columns
    tags, heads, labels = (
        ("PPOS", "PHEAD", "PDEPREL") if is_predicted else ("XPOS", "HEAD", "DEPREL")
    )
    return table.narrowed(
        XPOS=table.column(tags) if columns else table.tags,
        UPOS=table.column("UPOS"),
        HEAD=table.column(heads),
        DEPREL=table.column(labels),
    )


def _convert(rules: RuleSet, target: Target, records: list[Record]) -> list[TokenTable]:
    tables = []
    for record in records:
        table = parse_of(read_record(record), rules, target)
        tables.append(replace(table, origin=Origin(record.file, record.line)))
    return tables
