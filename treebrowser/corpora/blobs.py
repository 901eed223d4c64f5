"""Storing and reading files of any size, without keeping an edit waiting."""

import hashlib
import io
import zlib
from collections.abc import Iterator
from functools import partial
from typing import IO

from django.db.models import Exists, OuterRef, QuerySet
from isal import isal_zlib

from conversion.parallel import map_threads
from conversion.progress import SILENT, Progress
from treebrowser.corpora.models import Blob, BlobPart, Corpus
from treebrowser.jobs.publishing import drafting, publish

_PART_BYTES = 2 * 2**20


def store(
    corpus: Corpus, content: bytes | IO[bytes], progress: Progress = SILENT, *, packed: bool = True
) -> Blob:
    """Only for a job, which has until its end to make a row point at the blob.

    One that is not `packed` is read several times as fast.
    """
    stream = io.BytesIO(content) if isinstance(content, bytes) else content
    stream.seek(0)
    digest = hashlib.sha256()

    def pack(part: bytes) -> tuple[bytes, bytes]:
        return part, isal_zlib.compress(part) if packed else zlib.compress(part, 0)

    with drafting(Blob(corpus=corpus)) as blob:
        for part, data in map_threads(pack, iter(partial(stream.read, _PART_BYTES), b"")):
            digest.update(part)
            blob.parts.create(data=data)
            progress.advance(len(part))
        publish(blob, size=stream.tell(), checksum=digest.hexdigest())
    return blob


def copy(blob: Blob, out: IO[bytes], progress: Progress = SILENT) -> None:
    digest = hashlib.sha256()
    for part in parts_of(blob):
        digest.update(part)
        out.write(part)
        progress.advance(len(part))
    if digest.hexdigest() != blob.checksum:
        raise OSError("a stored file no longer has its checksum; restore a backup")


def read(blob: Blob) -> bytes:
    copy(blob, content := io.BytesIO())
    return content.getvalue()


def parts_of(blob: Blob) -> Iterator[bytes]:
    """Each is checked by zlib, but not the whole by its SHA-256, which takes as long again."""
    return map(
        isal_zlib.decompress, blob.parts.values_list("data", flat=True).iterator(chunk_size=4)
    )


def unused() -> QuerySet[Blob]:
    blobs = Blob.objects.all()
    for link in Blob._meta.get_fields(include_hidden=True):
        if link.one_to_many and link.related_model is not BlobPart:
            users = link.related_model._base_manager  # type: ignore[union-attr]
            blobs = blobs.exclude(Exists(users.filter(**{link.remote_field.name: OuterRef("pk")})))  # type: ignore[union-attr]
    return blobs
