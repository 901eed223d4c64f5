"""From files to sentences, whatever the format."""

import codecs
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath

from conversion.errors import InputError
from conversion.files.sources import Source, check_size, find_sources, first_names
from conversion.files.text import detect_encoding, undecodable
from conversion.formats import TREE_FORMATS
from conversion.formats.base import Record, TreeFormat, count_lines
from conversion.formats.foreign import advice_on
from conversion.formats.tigerxml.splitter import first_element
from conversion.progress import SILENT, Progress
from conversion.trees.sentence import Sentence

_BLOCK = 2**16
_UNUSUALLY_LONG = 2**16  # characters in a sentence
_EXTENSIONS = tuple(end for known in TREE_FORMATS.values() for end in known.extensions)


class TreeFile:
    """A file whose format is known. Its records and trailer, in its encoding, are its bytes."""

    is_spliced = False

    def __init__(self, source: Source, tree_format: TreeFormat, encoding: str) -> None:
        self.source, self.format, self.encoding = source, tree_format, encoding
        self.name = source.name
        self.trailer = ""  # the text after the last sentence, once all records are read

    def records(self) -> Iterator[Record]:
        with self.source.open() as stream:
            text = io.TextIOWrapper(stream, self.encoding, newline="")
            try:
                self.trailer = yield from self.format.split(text, self.name)
            except UnicodeError:
                raise self._undecodable() from None

    def _undecodable(self) -> InputError:
        with self.source.open() as stream:
            declared = self.format.declared_encoding(stream.read(_BLOCK))
            stream.seek(0)
            remedy = "state its encoding in the XML declaration" if declared else ""
            return undecodable(stream, self.name, self.encoding, remedy)


def open_tree_files(
    sources: Sequence[Source], encoding: str | None = None, progress: Progress = SILENT
) -> list[TreeFile]:
    """Other files in a folder or an archive are passed over, with a note."""
    files, size = [], 0
    for source in sources:
        if file := recognise(source, encoding):
            files.append(file)
            check_size(size := size + source.hidden_size, source.name)
        elif source.named:
            raise _not_a_tree_file(source)
        else:
            reason = advice_for(source) or "it is none of the tree formats"
            progress.note(f"{source.name}: passed over, as {reason}")
    if not files:
        if sources and (advice := advice_for(sources[0])):
            raise InputError(advice, sources[0].name, 1)
        cause = f"found no file in one of the tree formats ({_titles()})"
        raise InputError(cause, first_names(sources))
    return files


def tree_files_at(
    paths: Iterable[Path], encoding: str | None = None, progress: Progress = SILENT
) -> list[TreeFile]:
    return open_tree_files(find_sources(paths), encoding, progress)


def recognise(source: Source, encoding: str | None = None) -> TreeFile | None:
    """None for a file of some other kind. One that is named like a tree file must be one."""
    with source.open() as stream:
        head = stream.read(_BLOCK)
        markup = _markup(head)
        if advice := advice_on(markup):
            if source.named:
                raise InputError(advice, source.name, 1)
            return None
        tree_format = next((f for f in TREE_FORMATS.values() if f.recognises(markup)), None)
        if tree_format and not _is_tar(head):
            encoding = tree_format.declared_encoding(head) or encoding
            stream.seek(0)
            encoding = encoding or detect_encoding(stream)
            return TreeFile(source, tree_format, _exact(encoding, head, source.name))
    meant_as_trees = source.name.lower().removesuffix(".gz").endswith(_EXTENSIONS)
    if (source.named and not markup.strip()) or (meant_as_trees and first_element(head) is None):
        raise _not_a_tree_file(source)
    return None


def advice_for(source: Source) -> str | None:
    """What to give instead of a file that is not read."""
    with source.open() as stream:
        head = stream.read(_BLOCK)
    if _is_tar(head):
        return "this is a tar archive; unpack it, or use zip"
    return advice_on(_markup(head))


def all_records(
    files: Sequence[TreeFile], progress: Progress, step: str, among: Sequence[TreeFile] = ()
) -> Iterator[Record]:
    return (record for _, record in numbered_records(files, progress, step, among))


def numbered_records(
    files: Sequence[TreeFile], progress: Progress, step: str, among: Sequence[TreeFile] = ()
) -> Iterator[tuple[int, Record]]:
    """Each record with the index of its file. `among` is all the input, if these are a part."""
    progress.start(step, sum(file.source.size for file in files))
    names = [PurePosixPath(file.name).name.removesuffix(".gz") for file in among or files]
    for index, file in enumerate(files):
        record = None
        for record in file.records():
            if not record.lead.isspace():
                _check_external(file, record.lead, record.line - count_lines(record.lead), names)
            if len(record.text) > _UNUSUALLY_LONG:
                read_record(record)  # refuses one past the limits before a batch of such piles up
            progress.advance(len(record.lead) + len(record.text))
            yield index, record
        line = record.line + count_lines(record.text) if record else 1
        if not _check_external(file, file.trailer, line, names) and record is None:
            raise InputError("the file has no sentences", file.name, 1)


def read_record(record: Record) -> Sentence:
    try:
        return TREE_FORMATS[record.format].read(record)
    except InputError as error:
        raise InputError(error.cause, record.file, error.line or record.line) from None


def sentence_id(record: Record) -> str:
    """The id that `read_record` would give, at a fraction of its cost."""
    return TREE_FORMATS[record.format].sentence_id(record)


def layer_references(record: Record) -> set[str]:
    """The nodes that an unknown layer, such as SALSA's frames, names."""
    return TREE_FORMATS[record.format].layer_references(record)


def detached(record: Record) -> Record:
    """The same sentence, made to need nothing from its file's header."""
    writer = TREE_FORMATS[record.format].writer
    return writer.detach(record) if writer else record


def read_sentences(
    paths: Iterable[Path], encoding: str | None = None, progress: Progress = SILENT
) -> Iterator[Sentence]:
    """The simple way, on one core. For large input, read records under parallel.map_batches."""
    records = all_records(tree_files_at(paths, encoding, progress), progress, "Reading")
    return map(read_record, records)


def _check_external(file: TreeFile, text: str, line: int, given: list[str]) -> bool:
    """Whether the text has parts in other files. Those must be given too, or they would be lost."""
    parts = file.format.external_files(text)
    for part in parts:
        if given.count(part) <= (PurePosixPath(file.name).name == part):
            cause = f"a subcorpus is in the file “{part}”; give both, as a folder or a zip"
            raise InputError(cause, file.name, line + count_lines(text.partition(part)[0]))
    return bool(parts)


def _exact(encoding: str, head: bytes, file: str) -> str:
    """A codec that leaves a byte-order mark in the text, so that writing gives the same bytes."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"the encoding “{encoding}” is unknown", file, 1) from None
    name = codecs.lookup(encoding).name.removesuffix("-sig")
    if name in ("utf-16", "utf-32"):
        return name + ("-be" if head.startswith((b"\0", b"\xfe")) else "-le")
    return name


def _not_a_tree_file(source: Source) -> InputError:
    with source.open() as stream:
        head = stream.read(_BLOCK)
    if not head.removeprefix(codecs.BOM_UTF8).strip():
        return InputError("the file is empty", source.name, 1)
    if advice := advice_for(source):
        return InputError(advice, source.name)
    return InputError(f"this is none of the tree formats ({_titles()})", source.name, 1)


def _markup(head: bytes) -> str:
    """Markup is ASCII in every format, so this shows it whatever the encoding."""
    return head.replace(b"\0", b"").decode("ascii", "ignore")


def _is_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar" and b"\0" in head[:257]


def _titles() -> str:
    return ", ".join(tree_format.title for tree_format in TREE_FORMATS.values())
