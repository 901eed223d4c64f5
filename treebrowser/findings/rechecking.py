"""Findings that need not wait for an audit: values outside the scheme, and standing checks."""

from collections.abc import Sequence

from django.db.models import QuerySet

from conversion.converter import convert
from conversion.diagnosis.audit import Finding, findings_by_checks
from conversion.diagnosis.checks import Check, checks_for, violations
from conversion.diagnosis.checks.values import adopted, unknown_values
from conversion.parallel import batched
from conversion.progress import Progress
from conversion.trees.hierarchy import Hierarchy
from treebrowser.corpora.documents import StoredTree, decode_tree
from treebrowser.corpora.models import Corpus, StoredSentence
from treebrowser.corpora.reading import stored_trees
from treebrowser.corpora.revisions import Changes, Kind, locked
from treebrowser.findings.models import Audit, StoredFinding
from treebrowser.findings.standing import Standing
from treebrowser.findings.storing import store_findings


def changed_sentences(changes: Changes) -> QuerySet[StoredSentence]:
    """Without those that have only been reviewed, as far as that is quick to tell."""
    if changes.include(Kind.SOURCE, Kind.ACCEPTANCE):
        return changes.sentences()
    return StoredSentence.objects.filter(pk__in=changes.actions().order_by().values("sentence"))


def to_recheck(changes: Changes) -> QuerySet[StoredSentence]:
    """Any sentence may use a value that the scheme has lost."""
    if changes.include(Kind.NARROWED):
        return changes.corpus.sentences()
    return changed_sentences(changes)


def recheck(audit: Audit, changes: Changes, progress: Progress) -> None:
    """Drops the findings of adopted values, and stores the violations that the audit lacks."""
    corpus = changes.corpus
    if changes.include(Kind.SCHEME, Kind.NARROWED):
        codes = adopted(set(audit.kinds.values_list("code", flat=True)), corpus.rules.scheme)
        audit.kinds.filter(code__in=codes).delete()
    checks, standing = [unknown_values(corpus.rules)], Standing(corpus)
    keys = list(to_recheck(changes).filter(removed=False).values_list("pk", flat=True))
    progress.start("Checking sentences", len(keys))
    for some in batched(keys):
        for rows in stored_trees(StoredSentence.objects.filter(pk__in=some)):
            _store_violations(corpus, audit, rows, checks, standing)
        progress.advance(len(some))


def apply_standing_checks(corpus: Corpus, audit: Audit, progress: Progress) -> None:
    """Those whose findings the audit lacks, to all sentences."""
    if standing := Standing(corpus, applied_to__lt=audit.pk):
        progress.start("Applying the standing checks", corpus.sentence_count())
        for rows in stored_trees(corpus.sentences()):
            _store_violations(corpus, audit, rows, [], standing)
            progress.advance(len(rows))
        standing.record_as_applied(audit.pk)


def check_proposed(corpus: Corpus, audit: Audit, progress: Progress) -> None:
    """The audit learns from all that it examines, so these sentences meet its checks alone."""
    checks, sentences = checks_for(corpus.rules), corpus.proposed_sentences()
    standing = Standing(corpus)
    progress.start("Checking the proposed sentences", sentences.count())
    for rows in stored_trees(sentences):
        _store_violations(corpus, audit, rows, checks, standing)
        progress.advance(len(rows))


def _store_violations(
    corpus: Corpus,
    audit: Audit,
    rows: list[StoredTree],
    checks: Sequence[Check],
    standing: Standing,
) -> None:
    sentences = [decode_tree(row.document) for row in rows]
    rules, found = corpus.rules, list[Finding]()
    for row, sentence, own in zip(rows, sentences, standing.violations(sentences), strict=True):
        if checks or own:
            broken = violations(Hierarchy(sentence), checks) + own
            if broken and not convert(sentence, rules).failures:
                found += findings_by_checks(row.key, sentence, broken, rules)
    if found:
        _store_new(corpus, audit, found, {row.key: row.version for row in rows}, standing)


def _store_new(
    corpus: Corpus, audit: Audit, found: list[Finding], read: dict[int, int], standing: Standing
) -> None:
    """Others may have stored them, or changed their sentences, values or checks meanwhile."""
    keys = {finding.number for finding in found}
    with locked(corpus) as latest:
        now = dict(StoredSentence.objects.filter(pk__in=keys).values_list("pk", "version"))
        stored = StoredFinding.objects.filter(sentence__in=keys)
        known = set(stored.values_list("audit", "sentence", "code", "node", "subject"))
        gone = adopted({finding.code for finding in found}, latest.rules.scheme)
        gone |= standing.changed_codes()
        new = [
            f
            for f in found
            if now[f.number] == read[f.number]
            and f.code not in gone
            and (audit.pk, f.number, f.code, f.node, f.subject) not in known
        ]
        if new and Audit.objects.filter(pk=audit.pk).exists():
            store_findings(audit, new, {key: key for key in keys})
