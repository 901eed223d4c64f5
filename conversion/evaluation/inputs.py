"""The words and tags of files, whether those hold trees or CoNLL."""

from collections.abc import Iterator, Sequence
from itertools import chain

from conversion.evaluation.words import UNTAGGED, in_stts, tree_words
from conversion.formats.base import Record
from conversion.formats.conll.reader import ConllFile
from conversion.formats.conll.table import TokenTable
from conversion.formats.conll.universal import STTS
from conversion.formats.inputs import InputFile, runs
from conversion.formats.reading import read_record
from conversion.parallel import batched, map_batches
from conversion.progress import Progress

_KNOWN_TAGS = STTS | UNTAGGED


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
    for run in runs(files, progress, "Reading trees"):
        if isinstance(run, ConllFile):
            yield from conll_words(run, progress)
        else:
            yield from chain.from_iterable(map_batches(_tree_texts, batched(run)))


def _tree_texts(records: list[Record]) -> list[TokenTable]:
    return [tree_words(read_record(record)) for record in records]
