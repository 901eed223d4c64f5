"""Keeping a preview true while people edit, and leaving out what the user has not ticked."""

from collections.abc import Collection, Iterator
from typing import Any

from django.db.models import QuerySet

from conversion.parallel import batched
from treebrowser.corpora.change_sets.planner import OutdatedError, Planner, planner_of
from treebrowser.corpora.change_sets.proposing import Effect, cases_of, propose_cases
from treebrowser.corpora.models import ChangeSet, Proposal, StoredSentence
from treebrowser.corpora.revisions import Changes, Kind, locked
from treebrowser.corpora.writes import decode_write

MOST_REPLANNED_IN_A_REQUEST = 500
_Pair = tuple[Proposal | None, Proposal | None]  # a stored one, and what takes its place


def refresh(change_set: ChangeSet, most: int | None = None) -> None:
    """Plans again for the sentences that have changed, if they are at `most` so many."""
    corpus = change_set.corpus
    corpus.refresh_from_db()
    changes = Changes(corpus, change_set.revision)
    if not change_set.is_proposed or change_set.revision >= corpus.revision:
        return
    if changes.include(Kind.SOURCE, Kind.RULES):
        raise OutdatedError("The corpus's sentences or rules have changed since this was planned.")
    keys = list(changes.sentences().values_list("pk", flat=True)[: most and most + 1])
    if most and len(keys) > most:
        raise OutdatedError("Too many sentences have been edited since this was planned.")
    planner, parts = planner_of(change_set), batched(keys)
    pairs = [
        p for some in parts for p in _replan(planner, corpus.all_sentences.filter(pk__in=some))
    ]
    is_news = any(planner.needs_another_look(old, new) for old, new in pairs)
    amended = corpus.revision if is_news else change_set.amended
    # Together, so that a slower refresh in another tab cannot put back what is out of date.
    _replace(change_set, pairs, revision=corpus.revision, amended=amended)


def keep_only(change_set: ChangeSet, ticked: Collection[str]) -> None:
    """For good, so that no later view of the preview can tick the others again."""
    narrowed = ((old, as_ticked(old, ticked, change_set)) for old in change_set.proposals.all())
    pairs: list[_Pair] = [(old, new) for old, new in narrowed if new is not old]
    arguments = change_set.arguments | {"ticked": True}
    if not _replace(change_set, pairs, arguments=arguments) and change_set.is_proposed:
        keep_only(change_set, ticked)


def as_ticked(
    proposal: Proposal, ticked: Collection[str], change_set: ChangeSet
) -> Proposal | None:
    """What is left of it with these cases alone."""
    cases = cases_of(proposal)
    chosen = [case for case in cases if case.id in ticked]
    if chosen == cases:
        return proposal
    if not chosen:
        return None
    assert proposal.sentence
    if proposal.sentence.version != proposal.version:
        return proposal  # a refresh leaves it out
    return propose_cases(proposal.sentence, chosen, change_set.corpus.rules)


def _replan(planner: Planner, sentences: QuerySet[StoredSentence]) -> Iterator[_Pair]:
    own = planner.change_set.proposals.filter(sentence__in=sentences.values("pk"))
    # Beside its proposal, a sentence may have cases that were left out.
    olds = {p.sentence_id: p for p in sorted(own, key=lambda p: p.effect != Effect.SKIPPED)}
    for sentence in sentences:
        old = olds.get(sentence.pk)
        if old and old.write_document and decode_write(old.write_document).recuts:
            raise OutdatedError(f"{sentence}, which this would split or join, has changed since.")
        if (new := planner.replan(sentence, old)) is not old:
            yield old, new


def _replace(change_set: ChangeSet, pairs: list[_Pair], **values: Any) -> bool:
    """False if someone else has refreshed or applied it meanwhile."""
    for old, new in pairs:
        if new:  # in the old one's place in the list
            new.pk, new.change_set = old.pk if old else None, change_set
    with locked(change_set.corpus):
        this = ChangeSet.objects.filter(pk=change_set.pk, state=ChangeSet.State.PROPOSED)
        if unchanged := this.filter(revision=change_set.revision).update(**values):
            for some in batched(pairs):
                Proposal.objects.filter(pk__in=[old.pk for old, _ in some if old]).delete()
                Proposal.objects.bulk_create(new for _, new in some if new)
    change_set.refresh_from_db(fields=[*values] if unchanged else ["state", "revision", "amended"])
    return bool(unchanged)
