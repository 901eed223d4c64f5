"""A line on each sentence of a release, which is enough to compare two releases."""

from collections.abc import Iterator
from hashlib import blake2b
from typing import IO

import msgspec
from django.db.models import F
from msgspec import Struct

from conversion.progress import Progress
from treebrowser.corpora.documents import Document
from treebrowser.corpora.models import Corpus
from treebrowser.exchange.choosing import Choice
from treebrowser.exchange.models import Release
from treebrowser.exchange.releases import storage


class Line(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    key: int
    name: str
    version: int
    tree: str  # a digest, as is the next
    dependencies: str
    left_out: str  # the reason
    # In a reviewed-only release: it has the imported tree, and not this version's.
    as_imported: bool | None = None
    withheld: bool = False  # from the tree formats too
    trees: int = 1  # how many those have in its place, where a split or join is not approved


_decode = msgspec.json.Decoder(Line).decode


def write_contents(
    corpus: Corpus,
    reasons: dict[int, str],
    out: IO[bytes],
    choice: Choice,
    progress: Progress,
) -> None:
    """`reasons` says, by key, why sentences are left out."""
    rows = corpus.sentences().filter(
        attempts__rules=corpus.rule_version, attempts__version=F("version")
    )
    originals = choice.as_imported(corpus).values_list("pk", "original_document")
    imported = {key: digest(tree) for key, tree in originals.iterator() if tree}
    withheld = set(choice.withheld(corpus).values_list("pk", flat=True))
    uncut = choice.uncut(corpus)
    columns = "pk", "name", "version", "tree_document", "attempts__dependencies"
    progress.start("Listing the sentences", corpus.sentence_count())
    for key, name, version, tree, arcs in rows.values_list(*columns).iterator():
        held, reason = imported.get(key) or digest(tree), reasons.get(key, "")
        as_imported = key in imported if choice.reviewed_only else None
        line = Line(key, name, version, held, digest(arcs), reason, as_imported, key in withheld)
        if key in uncut:
            line = msgspec.structs.replace(line, trees=len(uncut[key]))
        out.write(msgspec.json.encode(line) + b"\n")
        progress.advance()


def lines_of(release: Release) -> Iterator[Line]:
    """As they are stored."""
    return map(_decode, storage.read(release, storage.CONTENTS).splitlines())


def digest(document: Document) -> str:
    return blake2b(document, digest_size=8).hexdigest()
