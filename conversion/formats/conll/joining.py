"""Dependencies of many sentences in one output. CoNLL-U wants each sent_id only once."""

import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO

from conversion.formats.conll.dialects import CONLLU, UD, ud_id
from conversion.formats.uniqueness import MADE_UNIQUE, UniqueIds
from conversion.progress import Progress

_SENTENCE_ID = re.compile(rb"# sent_id = (?<![^\n]# sent_id = )(.*)")
_BLOCK = 2**20
WITH_UNIQUE_IDS = CONLLU.name, UD.name


class Output:
    """Takes sentences in order, and opens a document for each of the `files`, by their keys."""

    def __init__(self, out: IO[bytes], files: Mapping[int, str]) -> None:
        self._out, self._ids = out, UniqueIds()
        self._unopened = {
            key: ud_id(PurePosixPath(name.removesuffix(".gz")).stem) for key, name in files.items()
        }
        self._ids.add(self._unopened.values())

    def write(self, sentences: bytes | bytearray, file: int = 0) -> None:
        if name := self._unopened.pop(file, None):
            self._out.write(f"# newdoc id = {self._ids.meet(name)}\n".encode())
        self._out.write(sentences)


@contextmanager
def joining(
    out: IO[bytes], to: str, files: Mapping[int, str], progress: Progress
) -> Iterator[Output]:
    """Where to write sentences in the format `to`. They reach `out` by the end of the block."""
    if to not in WITH_UNIQUE_IDS:
        yield Output(out, {})
        return
    ids, renamed = UniqueIds(), 0

    def unique(line: re.Match[bytes]) -> bytes:
        nonlocal renamed
        new = ids.meet(line[1].decode()).encode()
        renamed += new != line[1]
        return line[0].removesuffix(line[1]) + new

    with tempfile.TemporaryFile() as spool:
        yield Output(spool, files if to == UD.name else {})
        for block in _blocks(spool):
            ids.add(map(bytes.decode, _SENTENCE_ID.findall(block)))
        for block in _blocks(spool):
            out.write(_SENTENCE_ID.sub(unique, block) if ids.any_repeats else block)
    if renamed:
        progress.note(renaming_note(renamed))


def renaming_note(renamed: int) -> str:
    return f"Not kept in CoNLL-U: {MADE_UNIQUE} ({renamed:,})"


def _blocks(spool: IO[bytes]) -> Iterator[bytes]:
    spool.seek(0)
    while block := spool.read(_BLOCK):
        yield block + spool.readline()
