"""Trees to files: the one writer behind `convert` and the export of a stored corpus.

A sentence in the format that it came in is its record's text, patched where it was edited.
"""

import marshal
import shutil
import tempfile
import zipfile
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count, groupby, islice
from pathlib import PurePosixPath
from typing import IO, NamedTuple, Protocol

from msgspec import Struct, msgpack
from msgspec.structs import replace

from conversion.formats import TREE_FORMATS, TREE_WRITERS
from conversion.formats.base import Amendments, Frame, Losses, Record, TreeFormat
from conversion.formats.reading import read_record
from conversion.parallel import batched, map_batches
from conversion.trees.sentence import Sentence


class FileRead(Protocol):
    """A file that the sentences came from. Its trailer is asked for after its last sentence."""

    @property
    def name(self) -> str: ...
    @property
    def format(self) -> TreeFormat: ...
    @property
    def encoding(self) -> str: ...
    @property
    def trailer(self) -> str: ...
    @property
    def is_spliced(self) -> bool:
        """It has sentences of several versions, so it is written as joined files are."""


class Entry(Struct, frozen=True, gc=False):
    file: int  # an index into the files, ascending
    record: Record
    edited: Sentence | None = None
    checked: bool = False  # the record has been read before, so it is known to be well-formed
    renamed: Sentence | None = None  # the record's tree in the ids of a sentence split off from it
    stored: bytes = b""  # the record's tree as MessagePack, which is ten times as quick to read

    def imported(self) -> Sentence:
        return (
            msgpack.decode(self.stored, type=Sentence) if self.stored else read_record(self.record)
        )


class _Written(NamedTuple):
    file: int
    record: Record
    text: str


def write_trees(
    files: Sequence[FileRead],
    entries: Iterable[Entry],
    to: str,
    name: str,
    out: IO[bytes],
    *,
    on_all_cores: bool = True,
) -> Losses:
    """All in one file, for the corpus `name`. Returns what the format `to` could not hold."""
    losses = Losses()
    written = _written(entries, to, losses, joined=len(files) > 1, on_all_cores=on_all_cores)
    _write_document(dict(enumerate(files)), written, to, name, out, losses)
    return +losses


def write_sentences(sentences: Iterable[Sentence], to: str, name: str, out: IO[bytes]) -> Losses:
    """Trees that have no record to keep."""
    losses, writer = Losses(), TREE_WRITERS[to]
    frame = writer.frame(name, losses)
    parts = (
        (frame.lead(None, name, number == 1), writer.render(sentence, number, losses))
        for number, sentence in enumerate(sentences, 1)
    )
    _write_framed(frame, parts, out)
    return +losses


def write_archive(
    files: Sequence[FileRead], entries: Iterable[Entry], to: str, out: IO[bytes]
) -> Losses:
    """A zip archive with one file for each file that was read."""
    losses = Losses()
    groups = _by_file(range(len(files)), _written(entries, to, losses, joined=False))
    with zipfile.ZipFile(out, "w") as archive:
        for (index, written), name in zip(groups, _member_names(files, to), strict=True):
            member = zipfile.ZipInfo(name)  # with no date, the same data gives the same bytes
            member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
            with archive.open(member, "w", force_zip64=True) as stream:
                corpus = PurePosixPath(name).stem
                _write_document({index: files[index]}, written, to, corpus, stream, losses)
    return +losses


def describe_losses(losses: Losses, to: str) -> list[str]:
    title = TREE_FORMATS[to].title
    return [f"Not kept in {title}: {what} ({n:,})" for what, n in sorted(losses.items())]


def _write_document(
    files: dict[int, FileRead],
    written: Iterator[_Written],
    to: str,
    name: str,
    out: IO[bytes],
    losses: Losses,
) -> None:
    file, *others = files.values()
    opening = list(islice(written, 2))
    written = chain(opening, written)
    if others or file.is_spliced or file.format.name != to or _has_outgrown(opening, to):
        frame = TREE_WRITERS[to].frame(name, losses)
        _write_framed(frame, _joined(files, written, to, frame, losses), out)
    elif amendments := TREE_WRITERS[to].amendments:
        _write_amended(file, written, amendments(), out)
    elif file.encoding.startswith("utf"):
        out.writelines(text.encode(file.encoding) for text in _as_read(file, written))
    else:
        _write_if_encodable(_as_read(file, written), file.encoding, out, losses)


def _has_outgrown(opening: list[_Written], to: str) -> bool:
    """Whether a sentence that was a whole document has been split."""
    is_split = len(opening) == 2 and opening[0].record.text == opening[1].record.text
    return is_split and TREE_WRITERS[to].stands_alone(opening[0].record)


def _as_read(file: FileRead, written: Iterator[_Written]) -> Iterator[str]:
    yield from (sentence.record.lead + sentence.text for sentence in written)
    yield file.trailer


def _write_amended(
    file: FileRead, written: Iterator[_Written], amendments: Amendments, out: IO[bytes]
) -> None:
    """The header depends on all the edits, so the sentences wait for it in a temporary file."""
    first = None
    with tempfile.TemporaryFile() as spool:
        for _, record, text in written:
            if text != record.text:
                amendments.note(record.text, text)
            spool.write(_encoded((record.lead if first else "") + text, file))
            first = first or record
            if first.format != file.format.name:  # kept from another version; only its lead fits
                first = replace(record, lead=first.lead)
        out.write(_encoded(amendments.header(first) if first else "", file))
        spool.seek(0)
        shutil.copyfileobj(spool, out)
    out.write(_encoded(file.trailer, file))


def _encoded(text: str, file: FileRead) -> bytes:
    return text.encode(file.encoding, "xmlcharrefreplace")


def _write_framed(frame: Frame, parts: Iterable[tuple[str, str]], out: IO[bytes]) -> None:
    """The header and the ids depend on all the sentences, so these wait in a temporary file."""
    length = 0
    with tempfile.TemporaryFile() as spool:
        for lead, text in parts:
            if text:
                frame.note(text)
            marshal.dump((lead, text), spool)
            length += 1
        end = frame.end()
        out.write(frame.header().encode())
        spool.seek(0)
        for lead, text in (marshal.load(spool) for _ in range(length)):
            out.write((lead + (text and frame.fitted(text))).encode())
    out.write(end.encode())


def _joined(
    files: dict[int, FileRead], written: Iterator[_Written], to: str, frame: Frame, losses: Losses
) -> Iterator[tuple[str, str]]:
    """Each sentence after its lead. The text after a file's last sentence comes with none."""
    for index, sentences in _by_file(files, written):
        native, number = files[index].format.name == to, 0
        for number, (_, record, text) in enumerate(sentences, 1):
            if not native and record.lead.strip("\ufeff \t\r\n"):
                losses["file headers" if number == 1 else "text between sentences"] += 1
            yield frame.lead(record.lead if native else None, record.file, number == 1), text
        if not number:
            losses["files without sentences"] += 1
        elif native:
            yield frame.trailer(files[index].trailer), ""


def _write_if_encodable(
    texts: Iterator[str], encoding: str, out: IO[bytes], losses: Losses
) -> None:
    """An edit may bring in a character that the file's encoding lacks. Then it becomes UTF-8."""
    fits = True
    with tempfile.TemporaryFile() as as_read, tempfile.TemporaryFile() as as_utf8:
        for text in texts:
            as_utf8.write(text.encode())
            try:
                as_read.write(text.encode(encoding))
            except UnicodeEncodeError:
                fits = False
        losses["file encodings, which became UTF-8 to hold an edit"] += not fits
        chosen = as_read if fits else as_utf8
        chosen.seek(0)
        shutil.copyfileobj(chosen, out)


def _by_file(
    indexes: Iterable[int], written: Iterator[_Written]
) -> Iterator[tuple[int, Iterator[_Written]]]:
    """Like groupby, but a file without sentences has its turn too."""
    groups = groupby(written, lambda sentence: sentence.file)
    group = next(groups, None)
    for index in indexes:
        if group and group[0] == index:
            yield group
            group = next(groups, None)
        else:
            yield index, iter(())


def _written(
    entries: Iterable[Entry], to: str, losses: Losses, joined: bool, on_all_cores: bool = True
) -> Iterator[_Written]:
    """Each sentence's text. Only those that need reading or changing go to other processes."""
    waiting: deque[list[Entry]] = deque()

    def work() -> Iterator[list[tuple[int, Entry] | None]]:
        files = groupby(entries, lambda entry: 0 if joined else entry.file)
        for batch in batched(pair for _, group in files for pair in enumerate(group, 1)):
            waiting.append([entry for _, entry in batch])
            yield [None if _is_ready(pair[1], to, joined) else pair for pair in batch]

    write = partial(_write_batch, to, joined)
    for texts, batch_losses in map_batches(write, work()) if on_all_cores else map(write, work()):
        losses.update(batch_losses)
        for entry, text in zip(waiting.popleft(), texts, strict=True):
            yield _Written(entry.file, entry.record, text or entry.record.text)


def _is_ready(entry: Entry, to: str, joined: bool) -> bool:
    as_read = entry.record.format == to and entry.edited is None
    return as_read and entry.checked and not (joined and TREE_WRITERS[to].is_attached(entry.record))


def _write_batch(
    to: str, joined: bool, batch: list[tuple[int, Entry] | None]
) -> tuple[list[str | None], Losses]:
    losses = Losses()
    return [work and _write_sentence(*work, to, joined, losses) for work in batch], losses


def _write_sentence(position: int, entry: Entry, to: str, joined: bool, losses: Losses) -> str:
    writer, record = TREE_WRITERS[to], entry.record
    if record.format == to:
        original = entry.renamed or entry.imported()
        record = writer.detach(record) if joined else record
        if entry.edited is None or (entry.edited == original and not entry.renamed):
            return record.text
        if _can_be_patched(original, entry.edited):
            return writer.patch(record, original, entry.edited, losses)
    text = writer.render(entry.edited or entry.imported(), position, losses)
    TREE_FORMATS[record.format].count_extras(record, losses)
    return text


def _can_be_patched(original: Sentence, sentence: Sentence) -> bool:
    """Edits never reorder words or give a word's id to a phrase. Another upstream version may."""
    shared = {node.id for node in original.nodes()} & {node.id for node in sentence.nodes()}
    before, after = ([t.id for t in tree.tokens if t.id in shared] for tree in (original, sentence))
    return before == after


def _member_names(files: Sequence[FileRead], to: str) -> Iterator[str]:
    """Each file's own, made unique and unable to lead out of the folder it is unpacked in."""
    taken = set()
    for file in files:
        *folders, name = file.name.replace("\\", "/").replace(":", "_").split("/")
        folders = [folder.removesuffix(".zip") for folder in folders if folder.strip(".")]
        path = PurePosixPath(*folders, name.removesuffix(".gz").lstrip(".") or "trees")
        if file.format.name != to:
            path = path.with_suffix(TREE_FORMATS[to].extensions[0])
        candidates = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
        unique = next(str(other) for other in candidates if str(other).lower() not in taken)
        taken.add(unique.lower())
        yield unique
