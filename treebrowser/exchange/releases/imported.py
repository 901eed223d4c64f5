"""The trees that a reviewed-only release holds in place of those whose edits were not approved."""

import tempfile
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from conversion.formats.base import Record
from conversion.formats.reading import read_record, tree_files_at
from conversion.parallel import batched
from conversion.trees.sentence import Sentence
from treebrowser.corpora import blobs
from treebrowser.corpora.history import History
from treebrowser.corpora.models import StoredSentence
from treebrowser.exchange.models import Release
from treebrowser.exchange.releases import storage
from treebrowser.exchange.releases.contents import Line, lines_of

_FORMAT = "tigerxml"  # it holds any tree


def imported_trees(release: Release, lines: Collection[Line]) -> Iterator[tuple[Line, Sentence]]:
    """The corpus still has each, unless an update, a split or a join has replaced it."""
    replaced = {}
    for line, sentence in with_sentences(lines):
        history = History.of(sentence)
        if history.first_on_original <= line.version and history.has_extent_of(line.version):
            yield line, sentence.original
        else:
            replaced[line.key] = line
    if replaced:
        yield from _as_exported(release, replaced)


def with_sentences(lines: Collection[Line]) -> Iterator[tuple[Line, StoredSentence]]:
    for batch in batched(lines):
        sentences = StoredSentence.objects.in_bulk([line.key for line in batch])
        yield from ((line, sentences[line.key]) for line in batch)


def _as_exported(release: Release, wanted: dict[int, Line]) -> Iterator[tuple[Line, Sentence]]:
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "release.xml")).open("wb") as out:
            blobs.copy(storage.file_of(release, _FORMAT).content, out)
        (file,) = tree_files_at([path])
        records, own = file.records(), list[Record]()
        for line in (line for line in lines_of(release) if not line.withheld):
            own = list(islice(records, line.trees)) or own
            if line.key in wanted:
                yield wanted[line.key], read_record(own[0])
