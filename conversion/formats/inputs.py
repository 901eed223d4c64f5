"""Opening files that may hold either trees or CoNLL."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from conversion.errors import InputError
from conversion.files.sources import Source, check_size, find_sources, first_names
from conversion.formats.base import Record
from conversion.formats.conll.reader import ConllFile, is_conll
from conversion.formats.reading import TreeFile, advice_for, all_records, recognise
from conversion.limits import MAX_TOKENS
from conversion.progress import Progress

InputFile = ConllFile | TreeFile


def open_path(path: Path, encoding: str | None, progress: Progress) -> list[InputFile]:
    return open_sources(find_sources([path]), encoding, progress)


def open_sources(
    sources: Sequence[Source],
    encoding: str | None,
    progress: Progress,
    most_tokens: int = MAX_TOKENS,
) -> list[InputFile]:
    """Other files in a folder or an archive are passed over, with a note."""
    files, size = list[InputFile](), 0
    for source in sources:
        if is_conll(source):
            check_size(source.size, source.name)
            files.append(ConllFile(source, encoding, most_tokens))
        elif file := recognise(source, encoding):
            check_size(size := size + source.hidden_size, source.name)
            files.append(file)
        elif source.named:
            cause = advice_for(source) or "this is neither CoNLL nor one of the tree formats"
            raise InputError(cause, source.name, 1)
        else:
            reason = advice_for(source) or "it is neither CoNLL nor a tree format"
            progress.note(f"{source.name}: passed over, as {reason}")
    if not files:
        raise InputError("found no file of CoNLL or of trees", first_names(sources))
    return files


def runs(
    files: Sequence[InputFile], progress: Progress, step: str
) -> Iterator[ConllFile | Iterator[Record]]:
    """Each CoNLL file, and the records of neighbouring tree files, to be read on all cores."""
    tree_files = [file for file in files if isinstance(file, TreeFile)]
    for _, group in groupby(files, type):
        alike = list(group)
        yield from (file for file in alike if isinstance(file, ConllFile))
        if trees := [file for file in alike if isinstance(file, TreeFile)]:
            yield all_records(trees, progress, step, among=tree_files)
