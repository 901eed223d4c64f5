"""Making a release: export every format at one moment, and keep the bytes."""

import io
import tempfile
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from typing import IO

from django.contrib.auth.models import User
from django.db import IntegrityError
from django.utils import timezone

from conversion.errors import InputError
from conversion.files.spooling import spooled
from conversion.formats import DEPENDENCY_FORMATS
from conversion.parallel import same_workers
from conversion.progress import Notes, Progress
from treebrowser.corpora.change_sets.applying import whole
from treebrowser.corpora.models import Corpus
from treebrowser.exchange.choosing import Choice, LeftOut
from treebrowser.exchange.dependency_exports import (
    DependencyExport,
    Exportable,
    converted_sentences,
)
from treebrowser.exchange.exporting import (
    FORMATS,
    ExportOptions,
    export,
    formats_of,
)
from treebrowser.exchange.models import Release
from treebrowser.exchange.releases import storage
from treebrowser.exchange.releases.contents import write_contents
from treebrowser.exchange.releases.manifest import Export, Manifest, Omission, describe
from treebrowser.jobs.publishing import drafting, publish
from treebrowser.ui.downloads import safe_file_name

MAX_NAME_LENGTH = 60
_SECONDS_BETWEEN_LOOKS = 0.2


def checked_release_name(corpus: Corpus, name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise InputError(f"a release needs a name of 1 to {MAX_NAME_LENGTH} printable characters")
    if corpus.releases.filter(name=name).exists():
        raise _name_taken(name)
    return name


def make_release(
    corpus: Corpus,
    name: str,
    author: User | None,
    progress: Progress,
    *,
    reviewed_only: bool,
    with_proposed: bool = False,
) -> Release:
    """All or nothing; people go on editing meanwhile."""
    name, choice = checked_release_name(corpus, name), Choice(reviewed_only, with_proposed)
    with ExitStack() as stack:
        outputs = {
            to: _Output(known.title, stack.enter_context(tempfile.TemporaryFile()), progress)
            for to, known in formats_of(corpus).items()
        }
        of_arcs = {to: output for to, output in outputs.items() if to in DEPENDENCY_FORMATS}
        of_trees = {to: output for to, output in outputs.items() if to not in of_arcs}
        contents = stack.enter_context(tempfile.TemporaryFile())
        with whole(corpus, progress):
            manifest = describe(corpus, name, timezone.now(), choice)
            left_out, ud = stack.enter_context(_writing_dependencies(corpus, choice, of_arcs))
            with same_workers():
                for to, output in of_trees.items():
                    options = ExportOptions(to, reviewed_only, with_proposed=with_proposed)
                    export(corpus, options, output.content, output)
            write_contents(corpus, {s.key: s.reason for s in left_out}, contents, choice, progress)
        manifest.left_out = [Omission(s.name, s.reason) for s in left_out]
        release = stack.enter_context(drafting(_row_for(corpus, manifest, author)))
        storage.store(release, storage.CONTENTS, "the list of sentences", contents, progress)
        trees = _store(release, of_trees, progress)
        progress.start("Exporting: dependencies")
        while wait([ud], _SECONDS_BETWEEN_LOOKS).not_done:
            progress.advance(0)
        manifest.also_left_out_of_ud = [Omission(s.name, s.reason) for s in ud.result()]
        manifest.exports = _store(release, of_arcs, progress) + trees
        content, file = io.BytesIO(manifest.as_json()), f"{_stem(release)}.manifest.json"
        storage.store(release, storage.MANIFEST, file, content, progress)
        try:
            publish(release)
        except IntegrityError:
            raise _name_taken(name) from None
        return release


class _Output(Progress):
    """One export as it is written. What it notes of losses goes into the manifest."""

    def __init__(self, title: str, content: IO[bytes], progress: Progress) -> None:
        self._title, self.content, self._progress = title, content, progress
        self.losses = Notes()

    def note(self, message: str) -> None:
        self.losses.note(message)

    def start(self, step: str, total: float | None = None) -> None:
        self._progress.start(f"{step}: {self._title}", total)

    def advance(self, units: float = 1) -> None:
        self._progress.advance(units)


@contextmanager
def _writing_dependencies(
    corpus: Corpus, choice: Choice, outputs: dict[str, _Output]
) -> Iterator[tuple[list[LeftOut], Future[list[LeftOut]]]]:
    """Yields what all these formats leave out, and what only UD will.

    Another thread writes them, so that no core idles while this one reads and stores the trees.
    That thread cannot see this one's snapshot, so its sentences wait in a file. After an error the
    file closes, which ends the thread.
    """
    left_out: list[LeftOut] = []

    def exportable() -> Iterator[Exportable]:
        for row in converted_sentences(corpus, choice):
            if isinstance(row, LeftOut):
                left_out.append(row)
            else:
                yield row

    files = {to: (output.content, output.losses) for to, output in outputs.items()}
    with ThreadPoolExecutor(1) as thread, spooled(exportable()) as sentences:
        yield left_out, thread.submit(DependencyExport.of(corpus).write, sentences, files)


def _store(release: Release, outputs: dict[str, _Output], progress: Progress) -> list[Export]:
    exports: list[Export] = []
    for to, output in outputs.items():
        name = _stem(release) + FORMATS[to].extension
        if any(other.name == name for other in exports):  # dependency formats share extensions
            name = f"{_stem(release)}.{to}{FORMATS[to].extension}"
        blob = storage.store(release, to, name, output.content, progress).content
        exports.append(Export(to, name, blob.size, blob.checksum, output.losses.notes))
    return exports


def _stem(release: Release) -> str:
    return safe_file_name(f"{release.corpus.name}-{release.name}")


def _row_for(corpus: Corpus, manifest: Manifest, author: User | None) -> Release:
    return Release(
        corpus=corpus,
        name=manifest.release,
        author=author,
        created=manifest.created,
        rules=corpus.rule_version,
        sentences=manifest.sentences,
        left_out=len(manifest.left_out),
    )


def _name_taken(name: str) -> InputError:
    return InputError(f"there is already a release named {name!r}; choose another name")
