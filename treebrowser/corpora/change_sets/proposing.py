"""Making and storing proposals. All the work of a change is done here, outside any lock."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext

import msgspec
from django.db import transaction
from msgspec import Struct

from conversion.edits import Edit, EditRefusedError
from conversion.parallel import batched
from conversion.schemes.rules import RuleSet
from conversion.ud.target import convert_for_target
from treebrowser.corpora import documents
from treebrowser.corpora.models import ChangeSet, Proposal, StoredSentence
from treebrowser.corpora.steps import VERDICT_LAPSES, Step, edit_step
from treebrowser.corpora.writes import prepare
from treebrowser.jobs.models import current_job
from treebrowser.jobs.publishing import delete_in_turns, discard, drafting, publish

Effect = Proposal.Effect


class Case(Struct):
    """Edits that the user can tick or leave out."""

    id: str  # unique within its change set
    edits: list[Edit]
    nodes: list[str]  # to highlight in the text
    title: str
    hint: str = ""
    confident: bool | None = None  # of a repair; a guess starts unticked
    origin: str = ""  # of a repair: the node that fails, or is doubted


def cases_of(proposal: Proposal) -> list[Case]:
    document = proposal.cases_document
    return msgspec.msgpack.decode(document, type=list[Case]) if document else []


def propose(step: Step, rules: RuleSet, effect: Effect | None = None, reason: str = "") -> Proposal:
    """The effect is that on the sentence's conversion, unless it is told and hides no failure."""
    sentence, write = step.sentence, prepare(step, rules)
    fails = bool(write.version and write.version.result.failures)
    if effect is None:
        effect = effect_of(bool(convert_for_target(sentence.tree, rules).failures), fails)
    elif fails and effect in (Effect.CHANGED, Effect.MERGED):
        effect = effect if convert_for_target(sentence.tree, rules).failures else Effect.BROKEN
    former = {column: getattr(sentence, column) for column in step.columns}
    if step.original:  # settling its conflicts may end a verdict that it leaves
        former |= {name: getattr(sentence, name) for name in ("original_document", *VERDICT_LAPSES)}
    return Proposal(
        sentence_id=sentence.pk,
        version=sentence.version,
        effect=effect,
        reason=reason,
        edits=len(step.changes),
        losses=step.lost_links() + step.lost_verdict() or None,
        undo_document=documents.encode(former),
        write_document=documents.encode(write),
    )


def propose_cases(sentence: StoredSentence, cases: Sequence[Case], rules: RuleSet) -> Proposal:
    try:
        step = edit_step(sentence, [edit for case in cases for edit in case.edits])
    except EditRefusedError as refusal:
        return skip(sentence, str(refusal))
    proposal = propose(step, rules)
    proposal.cases_document = documents.encode(cases)
    return proposal


def skip(sentence: StoredSentence, reason: str) -> Proposal:
    return Proposal(
        sentence_id=sentence.pk, version=sentence.version, effect=Effect.SKIPPED, reason=reason
    )


def effect_of(failed: bool, fails: bool) -> Effect:
    if fails:
        return Effect.FAILING if failed else Effect.BROKEN
    return Effect.REPAIRED if failed else Effect.CHANGED


def store(change_set: ChangeSet, proposals: Iterable[Proposal]) -> ChangeSet:
    """The proposals must not be older than the change set's corpus as it was read.

    While they are being made, the change set has a key, and its fields may still be filled in.
    Only a job's drafts are safe from the clean-up, so a request stores in one transaction, and
    makes its proposals beforehand.
    """
    change_set.revision = change_set.corpus.revision
    with nullcontext() if current_job.get() else transaction.atomic(), drafting(change_set):
        for some in batched(proposals):
            for proposal in some:
                proposal.change_set = change_set
            Proposal.objects.bulk_create(some)
        change_set.save(force_update=True)
        publish(change_set)
    return change_set


@contextmanager
def temporary(change_set: ChangeSet) -> Iterator[None]:
    """For a command, whose preview nobody could open: it goes again, unless it is applied."""
    try:
        yield
    finally:
        discard(ChangeSet.objects.filter(pk=change_set.pk, state=ChangeSet.State.PROPOSED))
        delete_in_turns(ChangeSet.with_drafts.filter(pk=change_set.pk, published=False))


def same_as(change_set: ChangeSet) -> ChangeSet | None:
    """One from the same page that is still up to date, so that a second click stores nothing."""
    corpus = change_set.corpus
    alike = corpus.change_sets.filter(
        kind=change_set.kind, author=change_set.author, state=ChangeSet.State.PROPOSED
    )
    current = alike.filter(revision=corpus.revision, amended=0).exclude(arguments__has_key="ticked")
    start = change_set.arguments["start"]
    return next((other for other in current if other.arguments.get("start") == start), None)
