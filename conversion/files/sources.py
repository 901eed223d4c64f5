"""The files behind what a user names: files, folders, zip archives and gzipped files."""

import gzip
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple, cast

from conversion import limits
from conversion.errors import InputError

_GZIP, _ZIP = b"\x1f\x8b", b"PK"
_ZIP_ENCRYPTED = 0x1


class Source(NamedTuple):
    name: str  # for messages and exports
    path: Path
    size: int  # once unpacked
    # The members of an archive share one ZipFile, so that its directory is read only once.
    member: tuple[zipfile.ZipFile, zipfile.ZipInfo] | None = None
    named: bool = True  # by the user, rather than found in a folder or an archive
    gzipped: bool = False

    @property
    def hidden_size(self) -> int:
        """A plain file streams, at any size. Only a packed one can be larger than it looks."""
        return self.size if self.member or self.gzipped else 0

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with _reporting_damage(self.name), ExitStack() as stack:
            packed = self.member[0].open(self.member[1]) if self.member else self.path.open("rb")
            stream: IO[bytes] = stack.enter_context(packed)
            yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if self.gzipped else stream


def find_sources(paths: Iterable[Path]) -> list[Source]:
    """In the order given; within a folder or an archive, by name."""
    sources: list[Source] = []
    for path in paths:
        if path.is_dir():
            inside = {file.relative_to(path).as_posix(): file for file in path.rglob("*")}
            files = [n for n in sorted(filter(_is_visible, inside)) if inside[n].is_file()]
            if not files:
                raise InputError("the folder has no files", str(path))
            for name in files:
                sources += sources_in(inside[name], name, named=False)
        elif path.is_file():
            sources += sources_in(path, path.name)
        elif path.exists():
            raise InputError("this is a pipe or a device; save it as a file first", str(path))
        else:
            raise InputError("no such file or folder", str(path))
    return sources


def sources_in(path: Path, name: str, *, named: bool = True) -> list[Source]:
    name = name.encode(errors="replace").decode()  # a file's name need not be valid UTF-8
    with path.open("rb") as stream:
        is_zip = stream.read(4) in (_ZIP + b"\x03\x04", _ZIP + b"\x05\x06")
    if not is_zip:
        return [_unpacked(Source(name, path, path.stat().st_size, named=named), 0)]
    with _reporting_damage(name):
        archive = zipfile.ZipFile(path)
    members = [
        m for m in archive.infolist() if _is_visible(m.filename) and not m.filename.endswith("/")
    ]
    if named and not members:
        raise InputError("the archive has no files", name)
    check_size(sum(member.file_size for member in members), name)
    sources, total = [], 0
    for member in sorted(members, key=lambda member: member.filename):
        source = Source(
            f"{name}/{member.filename}", path, member.file_size, (archive, member), False
        )
        if member.flag_bits & _ZIP_ENCRYPTED:
            raise InputError("the file needs a password; pack it without one", source.name)
        sources.append(_unpacked(source, total))
        total += sources[-1].size
    return sources


def first_names(sources: Sequence[Source]) -> str:
    return ", ".join(source.name for source in sources[:3]) + ", …" * (len(sources) > 3)


def check_size(size: int, name: str) -> None:
    if size > limits.MAX_UPLOAD_BYTES:
        limit = f"{limits.MAX_UPLOAD_BYTES / 2**30:g} GiB"
        raise InputError(f"too large: the limit is {limit} at a time, once unpacked", name)


def _unpacked(source: Source, size_before: int) -> Source:
    """A gzipped file is measured by unpacking it: the size that it states may be false."""
    with source.open() as stream:
        if stream.read(2) != _GZIP:
            return source
    source, size = source._replace(gzipped=True), 0
    with source.open() as stream:
        while block := stream.read(2**20):
            size += len(block)
            check_size(size_before + size, source.name)
    return source._replace(size=size)


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except NotImplementedError as error:
        raise InputError(f"cannot unpack this: {error}", name) from None
    except (
        zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, UnicodeDecodeError, OSError
    ) as error:  # fmt: skip
        if isinstance(error, OSError) and error.filename:
            raise
        raise InputError(f"the packed file is damaged or cut off ({error})", name) from None


def _is_visible(name: str) -> bool:
    parts = [part for part in PurePosixPath(name).parts if part != ".."]
    return bool(parts) and not any(part.startswith((".", "__MACOSX")) for part in parts)
