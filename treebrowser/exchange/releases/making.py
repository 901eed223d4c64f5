"""Making a release: export every format at one moment, and keep the bytes."""

import io
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from typing import IO

from django.contrib.auth.models import User
from django.db import IntegrityError
from django.utils import timezone

from conversion.errors import InputError
from conversion.files.spooling import spooled
from conversion.formats import DEPENDENCY_FORMATS
from conversion.progress import Notes, Progress
from treebrowser.corpora.change_sets.applying import whole
from treebrowser.corpora.models import Corpus
from treebrowser.exchange.choosing import Choice, LeftOut
from treebrowser.exchange.dependency_exports import (
    FAILS_FOR_UD,
    DependencyExport,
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
        contents = stack.enter_context(tempfile.TemporaryFile())
        with whole(corpus, progress):
            manifest = describe(corpus, name, timezone.now(), choice)
            left_out = _export_all(corpus, outputs, choice, progress)
            reasons = {s.key: s.reason for s in left_out if not s.reason.startswith(FAILS_FOR_UD)}
            write_contents(corpus, reasons, contents, choice, progress)
        for key, sentence, reason in left_out:
            listed = manifest.left_out if key in reasons else manifest.also_left_out_of_ud
            listed.append(Omission(sentence, reason))
        release = stack.enter_context(drafting(_row_for(corpus, manifest, author)))
        storage.store(release, storage.CONTENTS, "the list of sentences", contents, progress)
        _store(release, manifest, outputs, progress)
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


def _export_all(
    corpus: Corpus, outputs: dict[str, _Output], choice: Choice, progress: Progress
) -> list[LeftOut]:
    """Returns what the dependency formats leave out.

    They are written in one pass by another thread, so that no core idles while this one reads the
    trees. That thread cannot see this one's snapshot, so its sentences wait in a file. After an
    error the file closes, which ends the thread.
    """
    of_arcs = {to: (o.content, o.losses) for to, o in outputs.items() if to in DEPENDENCY_FORMATS}
    with ThreadPoolExecutor(1) as thread, spooled(converted_sentences(corpus, choice)) as sentences:
        dependencies = thread.submit(DependencyExport.of(corpus).write, sentences, of_arcs)
        for to in (to for to in outputs if to not in of_arcs):
            options = ExportOptions(to, choice.reviewed_only, with_proposed=choice.with_proposed)
            export(corpus, options, outputs[to].content, outputs[to])
        progress.start("Exporting: dependencies")
        while wait([dependencies], _SECONDS_BETWEEN_LOOKS).not_done:
            progress.advance(0)
        return dependencies.result()


def _store(
    release: Release, manifest: Manifest, outputs: dict[str, _Output], progress: Progress
) -> None:
    stem = safe_file_name(f"{manifest.corpus}-{manifest.release}")
    for to, output in outputs.items():
        name = stem + FORMATS[to].extension
        if any(other.name == name for other in manifest.exports):  # formats share extensions
            name = f"{stem}.{to}{FORMATS[to].extension}"
        file = storage.store(release, to, name, output.content, progress)
        manifest.exports.append(
            Export(to, name, file.content.size, file.content.checksum, output.losses.notes)
        )
    content = io.BytesIO(manifest.as_json())
    storage.store(release, storage.MANIFEST, f"{stem}.manifest.json", content, progress)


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
