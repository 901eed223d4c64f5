"""Data that is computed from a corpus, and kept with the revision that it is true of."""

import hashlib
import threading
from collections import OrderedDict
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import msgspec

from conversion.progress import SILENT, Progress
from treebrowser import __version__
from treebrowser.corpora.models import Corpus, KeptResult
from treebrowser.corpora.revisions import Changes, Kind, last_revision
from treebrowser.jobs.database import in_snapshot, snapshot

Value = TypeVar("Value")


class _Kept(NamedTuple):
    value: Any
    revision: int
    inputs: str


class Derived(Generic[Value]):
    """A subclass says how to `compute` the value, and perhaps how to `follow` changes."""

    name: ClassVar[str]
    depends_on: ClassVar[tuple[Kind, ...]] = Kind.TREES, Kind.SOURCE

    def __init__(self, corpus: Corpus, subject: int = 0) -> None:
        """`subject` tells apart several values of one kind."""
        self.corpus, self.subject = corpus, subject

    def compute(self, progress: Progress) -> Value:
        """It sees the corpus at one revision, and must not write."""
        raise NotImplementedError

    def follow(self, value: Value, changes: Changes) -> Value | None:
        """The value after the changes, if that is quick to tell. It only reads, as above."""
        return None

    def is_outdated(self, value: Value, changes: Changes) -> bool:
        return changes.include(*self.depends_on)

    def size(self) -> int:
        """The number of sentences that `compute` reads."""
        return self.corpus.sentence_count()

    def sources(self) -> list["Derived[Any]"]:
        """Other derived data that it is computed from."""
        return []

    def inputs(self) -> object:
        """Whatever else the value depends on."""
        return None

    def kept(self) -> tuple[Value | None, bool]:
        """The last value, brought up to date if that is quick; and whether it is up to date."""
        if (kept := self._load()) is None:
            return None, False
        if kept.inputs != self._digest():
            return kept.value, False
        changes = Changes(self.corpus, kept.revision)
        if not self.is_outdated(kept.value, changes):
            return kept.value, True
        with snapshot():
            self.corpus.refresh_from_db()
            value = self.follow(kept.value, changes)
        if value is None:
            return kept.value, False
        self._keep(value, kept.inputs)
        return value, True

    def current(self, progress: Progress = SILENT) -> Value:
        value, is_current = self.kept()
        if value is None or not is_current:
            for source in self.sources():
                source.current(progress)
            with snapshot():
                self.corpus.refresh_from_db()
                inputs, value = self._digest(), self.compute(progress)
            self._keep(value, inputs)
        return value

    def quickly(self, is_small: bool) -> Value | None:
        """The current value, or None where computing it would take a job."""
        if is_small:
            return self.current()
        value, is_current = self.kept()
        return value if is_current else None

    def _keep(self, value: Value, inputs: str) -> None:
        if not in_snapshot():
            self._store(_Kept(value, self.corpus.revision, inputs))

    def _digest(self) -> str:
        sources = [[s.corpus.pk, last_revision(s.corpus, *s.depends_on)] for s in self.sources()]
        inputs = msgspec.json.encode([__version__, sources, self.inputs()])
        return hashlib.sha256(inputs).hexdigest()

    def _load(self) -> _Kept | None:
        raise NotImplementedError

    def _store(self, kept: _Kept) -> None:
        raise NotImplementedError


class InDatabase(Derived[Value]):
    """For what a job computes, or what should outlast the server."""

    value_type: type[Value]

    def forget(self) -> None:
        KeptResult.objects.filter(**self._key()).delete()

    def _load(self) -> _Kept | None:
        if (row := KeptResult.objects.filter(**self._key()).first()) is None:
            return None
        try:
            value = msgspec.msgpack.decode(row.document, type=self.value_type)
        except msgspec.ValidationError:  # an earlier version of the program kept it
            return None
        return _Kept(value, row.revision, row.inputs)

    def _store(self, kept: _Kept) -> None:
        document = msgspec.msgpack.encode(kept.value)
        values = {"revision": kept.revision, "inputs": kept.inputs, "document": document}
        KeptResult.objects.update_or_create(values, **self._key())

    def _key(self) -> dict[str, Any]:
        return {"corpus": self.corpus, "name": f"{self.name} {self.subject}"}


class RecentlyUsed(Generic[Value]):
    """Values whose sizes add up to `limit` at most. Any thread may use it."""

    def __init__(self, limit: int) -> None:
        self.limit, self.size = limit, 0
        self._entries: OrderedDict[object, tuple[Value, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: object) -> Value | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: object, value: Value, size: int = 1) -> None:
        with self._lock:
            self.size += size - self._entries.pop(key, (None, 0))[1]
            self._entries[key] = value, size
            while self.size > self.limit:
                _, (_, freed) = self._entries.popitem(last=False)
                self.size -= freed


class InMemory(Derived[Value]):
    """For what is small, and needed too often to be read each time."""

    most_kept: ClassVar[int]
    _values: ClassVar[RecentlyUsed[_Kept]]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._values = RecentlyUsed(cls.most_kept)

    def _load(self) -> _Kept | None:
        return self._values.get(self._key())

    def _store(self, kept: _Kept) -> None:
        self._values.put(self._key(), kept)

    def _key(self) -> object:
        # After a restore, another corpus may have the same key.
        return self.corpus.pk, self.corpus.created, self.subject
