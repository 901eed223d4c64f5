"""Files of trees and files of CoNLL, read alike."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path

from conversion.errors import InputError
from conversion.evaluation.words import UNTAGGED, in_stts, tree_words
from conversion.files.sources import Source, check_size, find_sources
from conversion.formats.base import Record
from conversion.formats.conll.reader import ConllFile, is_conll
from conversion.formats.conll.table import TokenTable
from conversion.formats.conll.universal import STTS
from conversion.formats.reading import TreeFile, all_records, read_record, recognise
from conversion.parallel import batched, map_batches
from conversion.progress import Progress

InputFile = ConllFile | TreeFile
_KNOWN_TAGS = STTS | UNTAGGED


def open_path(path: Path, encoding: str | None, progress: Progress) -> list[InputFile]:
    return open_sources(find_sources([path]), str(path), encoding, progress)


def open_sources(
    sources: Sequence[Source], name: str, encoding: str | None, progress: Progress
) -> list[InputFile]:
    """Other files in a folder or an archive are passed over, with a note."""
    files: list[InputFile] = []
    for source in sources:
        if is_conll(source):
            check_size(source.size, source.name)
            files.append(ConllFile(source, encoding))
        elif file := recognise(source, encoding):
            files.append(file)
        elif source.named:
            raise InputError("this is neither CoNLL nor one of the tree formats", source.name, 1)
        else:
            progress.note(f"{source.name}: passed over, as it is neither CoNLL nor a tree format")
    if not files:
        raise InputError("found no file of CoNLL or of trees", name)
    return files


def conll_sentences(file: ConllFile, progress: Progress) -> Iterator[TokenTable]:
    progress.start(f"Reading {file.name}", file.source.size)
    return file.sentences(progress)


def conll_words(file: ConllFile, progress: Progress) -> Iterator[TokenTable]:
    balance = 0  # of the sentences with STTS tags, or none, over those with others
    for table in map(in_stts, conll_sentences(file, progress)):
        balance += 1 if _KNOWN_TAGS.issuperset(table.tags) else -1
        yield table
    if balance < 0:
        progress.note(f"{file.name}: tags that are neither STTS nor universal are not understood")


def read_texts(files: Sequence[InputFile], progress: Progress) -> Iterator[TokenTable]:
    for run in runs(files):
        if isinstance(run, ConllFile):
            yield from conll_words(run, progress)
        else:
            batches = batched(all_records(run, progress, "Reading trees"))
            yield from chain.from_iterable(map_batches(_tree_texts, batches))


def runs(files: Sequence[InputFile]) -> Iterator[ConllFile | list[TreeFile]]:
    """Each CoNLL file alone, and neighbouring tree files together, to be read on all cores."""
    for _, group in groupby(files, type):
        alike = list(group)
        yield from (file for file in alike if isinstance(file, ConllFile))
        if trees := [file for file in alike if isinstance(file, TreeFile)]:
            yield trees


def _tree_texts(records: list[Record]) -> list[TokenTable]:
    return [tree_words(read_record(record)) for record in records]
