"""The model that a corpus's suggestions come from, and keeping it up to date unasked."""

import io
from collections import Counter
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone

from conversion.diagnosis.model import VERSION, Model
from conversion.diagnosis.nodes import Nodes
from conversion.progress import Progress
from conversion.trees.hierarchy import Hierarchy
from treebrowser.corpora import blobs, documents
from treebrowser.corpora.derived import InMemory
from treebrowser.corpora.models import Blob, Corpus
from treebrowser.corpora.revisions import Changes, Kind, locked
from treebrowser.findings.models import Audit
from treebrowser.jobs import queue
from treebrowser.jobs.database import snapshot
from treebrowser.jobs.models import Job, JobQuerySet

_STOPGAP_SENTENCES = 250
_MODELS_IN_MEMORY = 4


class _Stopgap(InMemory[Model]):
    """Plain counts from a few sentences, which have to do until the first audit has ended."""

    name, most_kept = "stopgap model", _MODELS_IN_MEMORY
    depends_on = Kind.SOURCE, Kind.RULES, Kind.ACCEPTANCE

    def compute(self, progress: Progress) -> Model:
        failures = self.corpus.failures()
        converting = self.corpus.gold_sentences().exclude(pk__in=failures.values("sentence"))
        sample = converting.values_list("tree_document", flat=True)[:_STOPGAP_SENTENCES]
        loose = failures.filter(code="several-roots").values_list("category", flat=True)
        trees = map(Hierarchy, map(documents.decode_tree, sample))
        scheme = self.corpus.rules.scheme
        return Model.count(Nodes.of(trees, scheme), Counter(loose), scheme)


def current_audit(corpus: Corpus) -> Audit | None:
    return corpus.audits.order_by("pk").last()


def audit_jobs(corpus: Corpus) -> JobQuerySet:
    return corpus.jobs.filter(kind="audit")


def running_audit(corpus: Corpus) -> Job | None:
    return audit_jobs(corpus).active().last()


def start_audit(
    corpus: Corpus, author: User | None, thorough: bool, **arguments: Any
) -> Job | None:
    """None if one is running already. A thorough one need not wait for one that nobody chose."""
    with locked(corpus):
        running = running_audit(corpus)
        if running and (running.author_id or running.arguments.get("thorough") or not thorough):
            return None
        arguments |= {"revision": corpus.revision, "version": VERSION, "thorough": thorough}
        return queue.enqueue("audit", f"Auditing {corpus}", author, corpus, **arguments)


def up_to_date_audit(corpus: Corpus) -> Audit | None:
    """The current one. If that is missing or outdated, a new one is queued, but only once."""
    audit = current_audit(corpus)

    def suffices(revision: int, version: str, started: datetime) -> bool:
        changes = Changes(corpus, revision)
        if version != VERSION or changes.include_just(Kind.SOURCE, Kind.RULES):
            return False
        # Edits change too little to call for another quick audit.
        follows_edits = audit and audit.thorough and changes.include(Kind.TREES, Kind.RECUT)
        is_behind = follows_edits or changes.include(Kind.ACCEPTANCE)
        return not (is_behind and timezone.now() - started > _rest(corpus))

    if not corpus.held and not (
        audit and suffices(audit.revision, audit.model_version, audit.started)
    ):
        tried = audit_jobs(corpus).values_list("arguments", "created").last()
        if not (tried and suffices(tried[0]["revision"], tried[0]["version"], tried[1])):
            start_audit(corpus, None, thorough=corpus.parsers.exists())
    return audit


def _rest(corpus: Corpus) -> timedelta:
    """Between two audits that follow edits, so that they take little of the machine's time."""
    return timedelta(minutes=10 + corpus.sentence_count() / 2_000)


def model_of(corpus: Corpus) -> Model:
    audit = up_to_date_audit(corpus)
    if audit and audit.model_version == VERSION:
        with snapshot():  # a newer audit may be replacing it
            if blob := Blob.objects.filter(pk=audit.model_id or 0).first():
                return _stored_model(blob, blob.checksum)
    return _Stopgap(corpus).current()


@lru_cache(maxsize=_MODELS_IN_MEMORY)
def _stored_model(blob: Blob, checksum: str) -> Model:
    """After a restore, another blob may have the same key."""
    content = io.BytesIO()
    content.writelines(blobs.parts_of(blob))
    return Model.from_bytes(content.getbuffer())
