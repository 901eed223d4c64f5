"""Storing tree files as a new corpus, or adding them to one."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from io import BufferedIOBase
from itertools import count
from typing import Any, cast

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Max

from conversion.formats.headers import declared_in, headers_of, with_headers
from conversion.formats.reading import TreeFile, numbered_records
from conversion.formats.repeats import MOST_LISTED, repeats_notice
from conversion.misfits import note_misfits
from conversion.parallel import batched, map_batches
from conversion.progress import Progress
from conversion.schemes.rules import RuleSet
from treebrowser.corpora import documents
from treebrowser.corpora.change_sets.applying import apply, wait_until_whole
from treebrowser.corpora.change_sets.proposing import Effect, store, temporary
from treebrowser.corpora.changes import write
from treebrowser.corpora.models import (
    PLACES_APART,
    Attempt,
    ChangeSet,
    Corpus,
    Proposal,
    Role,
    RuleVersion,
    SourceFile,
    StoredFailure,
    StoredSentence,
)
from treebrowser.corpora.names import checked_corpus_name, claiming
from treebrowser.corpora.revisions import locked
from treebrowser.corpora.writes import Write, addition
from treebrowser.exchange.preparing import prepare_batch
from treebrowser.jobs.database import analyze
from treebrowser.jobs.publishing import drafting, publish
from treebrowser.search.shards import add_shard

_SENTENCES_PER_TRANSACTION = 500
_SENTENCES_THAT_CHANGE_PLANS = 5_000
_Columns = Iterable[dict[str, Any]]  # for each sentence in turn, beyond what its file says


def import_corpus(
    name: str,
    rules: RuleSet,
    files: Sequence[TreeFile],
    owner: User | None,
    progress: Progress,
    more: _Columns = (),
) -> Corpus:
    rules = with_headers(rules, files)
    with drafting(Corpus(name=checked_corpus_name(name, owner))) as corpus:
        with transaction.atomic():
            corpus.current_rules = corpus.rule_versions.create(
                number=1, document=RuleVersion.document_of(rules), author=owner, published=True
            )
            corpus.save(force_update=True)
            if owner:
                corpus.memberships.create(user=owner, role=Role.OWNER)
        rows = [corpus.all_files.create() for _ in files]
        for writes, index in _additions(corpus, files, rows, more, progress):
            with locked(corpus) as latest:
                keys = cast(list[int], write(latest, writes))
                placed = [(key, w.columns["place"]) for key, w in zip(keys, writes, strict=True)]
                add_shard(latest, latest.revision, keys[-1], placed, index)
        if corpus.sentence_count() >= _SENTENCES_THAT_CHANGE_PLANS:
            analyze(StoredSentence, Attempt, StoredFailure)
        for row, file in zip(rows, files, strict=True):
            corpus.all_files.filter(pk=row.pk).update(**columns_of(file, file.trailer))
        with claiming(name, owner) as named:
            publish(corpus, **named)
    note_repeated_ids(corpus, progress)
    return corpus


def add_files(
    corpus: Corpus,
    files: Sequence[TreeFile],
    author: User | None,
    progress: Progress,
    more: _Columns = (),
) -> ChangeSet:
    """As a change set, so it can be undone."""
    wait_until_whole(corpus, progress)
    title = f"Files added: {names_of(files)}"
    change_set = ChangeSet(corpus=corpus, kind="files", title=title, author=author)
    change_set.arguments["declared"] = declared_in(headers_of(files))

    def proposals() -> Iterator[Proposal]:
        rows = [proposed_file(change_set) for _ in files]
        for writes, _ in _additions(corpus, files, rows, more, progress):
            yield from map(propose_addition, writes)
        for row, file in zip(rows, files, strict=True):
            propose_file(change_set, row, columns_of(file, file.trailer))

    with temporary(store(change_set, proposals())):
        apply(change_set, progress)
    note_repeated_ids(corpus, progress)
    return change_set


def proposed_file(change_set: ChangeSet) -> SourceFile:
    """A row that stays hidden, unless `propose_file` gives it values and those are applied."""
    return change_set.corpus.all_files.create(removed=True, added_by=change_set)


def propose_file(change_set: ChangeSet, row: SourceFile, columns: dict[str, Any]) -> None:
    former = {column: getattr(row, column) for column in columns} if not row.removed else {}
    change = [row.pk, former | {"removed": row.removed}, {"removed": False} | columns]
    change_set.arguments.setdefault("files", []).append(change)


def propose_addition(new: Write) -> Proposal:
    return Proposal(effect=Effect.ADDED, write_document=documents.encode(new))


def columns_of(file: TreeFile, trailer: str) -> dict[str, Any]:
    with file.source.open() as stream:
        checksum = hashlib.file_digest(cast(BufferedIOBase, stream), "sha256").hexdigest()
    named = {"name": file.name, "format": file.format.name, "encoding": file.encoding}
    return named | {"checksum": checksum, "trailer": trailer}


def names_of(files: Sequence[TreeFile]) -> str:
    return ", ".join(file.name for file in files) if len(files) < 3 else f"{len(files):,} files"


def note_repeated_ids(corpus: Corpus, progress: Progress) -> None:
    names = corpus.sentences().order_by().values("name")
    counted = names.annotate(uses=Count("name")).filter(uses__gt=1)
    if total := counted.count():
        examples = [row["name"] for row in counted.order_by("name")[:MOST_LISTED]]
        progress.note(repeats_notice(total, examples))


def _additions(
    corpus: Corpus,
    files: Sequence[TreeFile],
    rows: Sequence[SourceFile],
    more: _Columns,
    progress: Progress,
) -> Iterator[tuple[list[Write], bytes]]:
    """Batches of sentences that follow the corpus's last; for a new corpus, with their index."""
    note_misfits(files, corpus.rules, progress)
    last = corpus.sentences().aggregate(last=Max("place", default=0))["last"]
    places, columns = count(last + PLACES_APART, PLACES_APART), iter(more)
    records = numbered_records(files, progress, "Importing")
    prepare = partial(prepare_batch, corpus.rules, not corpus.published)
    for batch, index in map_batches(prepare, batched(records, _SENTENCES_PER_TRANSACTION)):
        writes = [addition(new, rows[file].pk, next(places)) for file, new in batch]
        for new in writes:
            new.columns |= next(columns, {})
        yield writes, index
