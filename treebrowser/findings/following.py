"""Bringing an audit's stored findings up to date with the edits since it was made."""

from collections.abc import Iterator, Sequence
from typing import Any

from conversion.parallel import BATCH_SIZE, batched
from conversion.progress import SILENT, Progress
from treebrowser.corpora.models import ChangeSet, Corpus, LoggedEdit
from treebrowser.corpora.revisions import Changes, locked
from treebrowser.findings.grouping import group_if_few
from treebrowser.findings.learning import current_audit
from treebrowser.findings.models import Audit, Outcome, StoredFinding, encode_repairs
from treebrowser.findings.rechecking import changed_sentences, recheck, to_recheck
from treebrowser.findings.staleness import EditsSince
from treebrowser.findings.teaching import outcome_of, teach
from treebrowser.jobs.database import update_each
from treebrowser.jobs.models import current_job_key


def follow_change_set(change_set: ChangeSet, **_: Any) -> None:
    """Whoever applies one expects to wait a moment, and whoever then opens a list does not.

    One that needs a job is too large for this. The pages then start jobs of their own.
    """
    corpus = change_set.corpus
    if not current_job_key() and (audit := current_audit(corpus)):
        follow_if_few(corpus, audit, 2 * BATCH_SIZE)
        group_if_few(corpus)


def follow_if_few(corpus: Corpus, audit: Audit, most_sentences: int) -> bool:
    """Whether the findings are up to date now."""
    if audit.checked < corpus.revision:
        if to_recheck(Changes(corpus, audit.checked))[most_sentences:].exists():
            return False
        follow_edits(corpus, audit)
    return True


def follow_edits(corpus: Corpus, audit: Audit, progress: Progress = SILENT) -> None:
    """Resolves and reopens findings by the changes since the last look, and learns from them."""
    if audit.checked >= corpus.revision:
        return
    recheck(audit, Changes(corpus, audit.checked), progress)
    affected = sorted(set(_affected(corpus, audit)))
    progress.start("Checking findings", len(affected))
    for keys in batched(affected):
        findings = list(audit.findings.filter(pk__in=keys).select_related("sentence", "kind"))
        _check(corpus, findings, EditsSince(corpus, audit, findings))
        progress.advance(len(keys))
    teach(corpus)
    audit.checked = corpus.revision
    Audit.objects.filter(pk=audit.pk).update(checked=audit.checked)


def _affected(corpus: Corpus, audit: Audit) -> Iterator[int]:
    """The keys of the findings in changed sentences, and of those that cite an edited node."""
    changed = changed_sentences(Changes(corpus, audit.checked)).values("pk")
    # Not from the audit's side, or the database would read all its findings.
    own = StoredFinding.objects.filter(sentence__in=changed).values_list("pk", "audit")
    yield from (key for key, its_audit in own if its_audit == audit.pk)
    logged = LoggedEdit.objects.filter(action__sentence__in=changed)
    edited = {
        (key, LoggedEdit(document=document).edit.node)
        for key, document in logged.values_list("action__sentence", "document")
    }
    since_the_audit = Changes(corpus, audit.revision).sentences().values("pk")
    citing = StoredFinding.objects.filter(first_example__in=since_the_audit)
    for key, its_audit, examples in citing.values_list("pk", "audit", "examples") if edited else []:
        if its_audit == audit.pk and not edited.isdisjoint(map(tuple, examples)):
            yield key


def _check(corpus: Corpus, findings: Sequence[StoredFinding], edits: EditsSince) -> None:
    columns, outcomes = dict[int, dict[str, object]](), list[Outcome]()
    for finding in findings:
        if edits.leave_open(finding):
            columns[finding.pk] = {
                "resolved": False,
                "still_good_document": encode_repairs(edits.still_good(finding)),
                "still_good_at": finding.sentence.version,
            }
        else:
            columns[finding.pk] = {"resolved": True}
            if action := edits.resolving_action(finding):
                outcomes.append(outcome_of(finding, action))
    with locked(corpus):
        Outcome.objects.bulk_create(outcomes, ignore_conflicts=True)
        update_each(StoredFinding, columns)
