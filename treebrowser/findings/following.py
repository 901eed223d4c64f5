"""Bringing findings and groups up to date as a part of applying a change set.

Whoever applies one expects to wait a moment, and whoever opens a list does not.
"""

from typing import Any

from conversion.parallel import BATCH_SIZE
from treebrowser.corpora.models import ChangeSet
from treebrowser.findings.grouping import group_if_few
from treebrowser.findings.learning import current_audit
from treebrowser.findings.staleness import follow_if_few
from treebrowser.jobs.models import current_job_key


def follow_change_set(change_set: ChangeSet, **_: Any) -> None:
    """One that needs a job is too large for this. The pages then start jobs of their own."""
    corpus = change_set.corpus
    if not current_job_key() and (audit := current_audit(corpus)):
        follow_if_few(corpus, audit, 2 * BATCH_SIZE)
        group_if_few(corpus)
