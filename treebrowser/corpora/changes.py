"""The one write path: whatever adds, changes, moves or removes a sentence ends in `write`."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import F
from django.dispatch import Signal
from django.utils import timezone
from django.utils.module_loading import import_string

from treebrowser.corpora import documents
from treebrowser.corpora.attempts import move_attempts, retire_attempts, store_attempts
from treebrowser.corpora.documents import NewAttempt
from treebrowser.corpora.models import (
    Action,
    ChangeSet,
    Corpus,
    LoggedEdit,
    Proposal,
    StoredSentence,
)
from treebrowser.corpora.revisions import Kind, locked, raise_revision
from treebrowser.corpora.steps import Step
from treebrowser.corpora.writes import Version, Write, prepare
from treebrowser.jobs.database import insert_each, update_each
from treebrowser.ui.waiting import BusyError

# Sent with the `actions` that gave sentences another upstream version, and so perhaps other ids.
updated = Signal()
# Sent with the `actions` of one split or join, or of taking one back.
recut = Signal()
# Sent with a `change_set` once all of it is written, and outside any transaction.
applied = Signal()


def on_signal(signal: Signal, receiver: str) -> None:
    """Imports the receiver only when it is needed, so that no other command waits for NumPy."""
    signal.connect(lambda **arguments: import_string(receiver)(**arguments), weak=False)


class _Row(NamedTuple):
    """A sentence before it is written."""

    version: int
    file_id: int
    place: int
    removed: bool
    tree_document: bytes


def commit(corpus: Corpus, steps: Sequence[Step], author: User | None) -> list[Step]:
    """Converts, then writes in one short transaction. For many steps, see `change_sets`.

    Returns the steps that were not taken because their sentence had changed meanwhile.
    """
    while True:
        writes = [prepare(step, corpus.rules) for step in steps]
        with locked(corpus) as latest:
            refuse_if_unwritten(latest, [step.sentence for step in steps])
            if latest.current_rules_id == corpus.current_rules_id:
                latest.current_rules = corpus.current_rules
                written = write(latest, writes, author)
                corpus.revision = latest.revision
                return [step for step, key in zip(steps, written, strict=True) if key is None]
        corpus.refresh_from_db()


def write(
    latest: Corpus,
    writes: Sequence[Write],
    author: User | None = None,
    change_set: ChangeSet | None = None,
) -> list[int | None]:
    """Makes one revision of what `locked` yields. Returns each key, or None for a stale write."""
    stored = StoredSentence.objects.filter(pk__in=[w.key for w in writes if w.key])
    rows = {key: _Row(*values) for key, *values in stored.values_list("pk", *_Row._fields)}
    fresh = {w.key: w for w in writes if w.key and rows[w.key].version == w.seen}
    additions = [w for w in writes if w.key is None]
    is_stale = len(fresh) + len(additions) < len(writes)
    assert not (is_stale and any(w.recuts for w in writes)), "they are planned under the lock"
    if not fresh and not additions:
        return [None] * len(writes)
    revision = _Revision(latest, author, change_set)
    revision.change(fresh, rows)
    added = iter(revision.add(additions))
    revision.finish()
    return [next(added) if w.key is None else w.key if w.key in fresh else None for w in writes]


class _Revision:
    def __init__(self, corpus: Corpus, author: User | None, change_set: ChangeSet | None) -> None:
        self.corpus, self.author, self.change_set = corpus, author, change_set
        self.number, self.kind = corpus.revision + 1, Kind.TREES
        self.failed = 0
        self.recuts: set[UUID] = set()
        self.converted: list[NewAttempt] = []
        self.file_sizes = Counter[int]()

    def add(self, writes: list[Write]) -> list[int]:
        """Returns their keys."""
        if not writes:
            return []
        self.kind, shared = Kind.SOURCE, {"corpus_id": self.corpus.pk, "revision": self.number}
        # A sentence that was split off has a log, which begins with that.
        rows: list[dict[str, Any]] = [
            shared | w.columns | {"version": int(w.recuts)} for w in writes
        ]
        insert_each(StoredSentence, rows)
        written = self.corpus.all_sentences.filter(revision=self.number)
        keys = sorted(written.values_list("pk", flat=True))[-len(rows) :]  # keys only ever rise
        actions, versions = [], []
        for key, columns, new in zip(keys, rows, writes, strict=True):
            assert new.version
            result = new.version.result
            self.converted.append(NewAttempt(key, columns["version"], columns["place"], result))
            self.file_sizes[columns["file_id"]] += 1
            if new.recuts:
                row = _Row(*(columns[name] for name in _Row._fields))
                actions.append(self._action(key, new.version, row, row, bool(result.failures)))
                versions.append(new.version)
        self._log(actions, versions)
        return keys

    def change(self, writes: dict[int, Write], rows: dict[int, _Row]) -> None:
        versions = {key: w.version for key, w in writes.items() if w.version}
        failed = retire_attempts(self.corpus.rule_version, list(versions)) if versions else set()
        self.failed = len(failed)
        actions, columns, moved = [], {}, []
        for key, new in writes.items():
            row = rows[key]
            now = row._replace(**{k: new.columns[k] for k in row._fields if k in new.columns})
            now = now._replace(version=row.version + bool(new.version))
            columns[key] = new.columns | {"version": now.version, "revision": self.number}
            self.file_sizes[row.file_id] -= not row.removed
            self.file_sizes[now.file_id] += not now.removed
            if "removed" in new.columns:
                self.kind = Kind.SOURCE
            if new.version:
                result = new.version.result
                if not now.removed:
                    self.converted.append(NewAttempt(key, now.version, now.place, result))
                change = bool(result.failures and not now.removed) - (key in failed)
                actions.append(self._action(key, new.version, row, now, change))
            elif now.place != row.place:
                moved.append(key)
        update_each(StoredSentence, columns)
        if moved:
            move_attempts(self.corpus.rule_version, moved)
        self._log(actions, list(versions.values()))

    def finish(self) -> None:
        store_attempts(self.corpus.rule_version, self.converted)
        for key, more in self.file_sizes.items():
            if more:
                file = self.corpus.all_files.filter(pk=key)
                file.update(sentence_count=F("sentence_count") + more)
        failing = sum(bool(sentence.result.failures) for sentence in self.converted)
        raise_revision(self.corpus, Kind.RECUT if self.recuts else self.kind, failing - self.failed)
        for group in self.recuts:
            recut.send(Action, actions=list(Action.objects.filter(recut=group).order_by("pk")))

    def _action(self, key: int, version: Version, row: _Row, now: _Row, change: int) -> Action:
        return Action(
            corpus_id=self.corpus.pk,
            revision=self.number,
            sentence_id=key,
            version=now.version,
            kind=version.kind,
            target=version.target,
            drops=version.drops,
            note=version.note,
            author=self.author,
            change_set=self.change_set,
            request=version.request,
            recut=version.recut.group if version.recut else None,
            recut_document=documents.encode(version.recut) if version.recut else None,
            failing_change=change,
            before=row.tree_document,
            after=now.tree_document,
        )

    def _log(self, actions: list[Action], versions: list[Version]) -> None:
        Action.objects.bulk_create(actions)
        if updates := [action for action in actions if action.kind == Action.Kind.UPDATE]:
            updated.send(Action, actions=updates)
        self.recuts.update(action.recut for action in actions if action.recut)
        shared = {"corpus_id": self.corpus.pk, "author": self.author, "day": timezone.localdate()}
        LoggedEdit.objects.bulk_create(
            LoggedEdit(action=action, **shared, **columns)
            for action, version in zip(actions, versions, strict=True)
            for columns in version.edits
        )
        for counts in (True, False):
            if keys := [key for v in versions for key, now in v.recounted if now == counts]:
                LoggedEdit.objects.filter(pk__in=keys).update(counts=counts)


def refuse_if_unwritten(latest: Corpus, sentences: Sequence[StoredSentence]) -> None:
    """All other sentences can be worked on while a change set is being written."""
    if not latest.held:
        return
    theirs = Proposal.objects.filter(sentence__in=sentences)
    unwritten = theirs.filter(write_document__isnull=False).select_related("change_set")
    for proposal in unwritten.only("change_set"):
        if proposal.change_set.state == ChangeSet.State.APPLYING:
            raise BusyError(f"“{proposal.change_set}” is being applied, and changes this sentence.")
