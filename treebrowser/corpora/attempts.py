"""Storing conversions."""

from collections.abc import Sequence

from django.db.models import OuterRef, Subquery

from treebrowser.corpora.documents import NewAttempt
from treebrowser.corpora.models import Attempt, RuleVersion, StoredFailure, StoredSentence
from treebrowser.jobs.database import INDEXED_CHARACTERS, insert_each


def store_attempts(rules: RuleVersion, results: Sequence[NewAttempt]) -> None:
    attempts, failures = [], []
    for key, version, place, result in results:
        shared = {"rules_id": rules.pk, "sentence_id": key, "place": place}
        attempts.append(
            {
                **shared,
                "version": version,
                "failed": bool(result.failures),
                "elliptical": result.elliptical,
                "dependencies": result.dependencies,
            }
        )
        failures += [
            {
                **shared,
                "code": failure.code,
                "category": failure.category[:INDEXED_CHARACTERS],
                "node": failure.node or "",
                "title": failure.title,
                "message": failure.message,
            }
            for failure in result.failures
        ]
    insert_each(Attempt, attempts)
    insert_each(StoredFailure, failures)


def move_attempts(rules: RuleVersion, keys: list[int]) -> None:
    """To the places that their sentences have now."""
    place = Subquery(StoredSentence.objects.filter(pk=OuterRef("sentence")).values("place"))
    rules.attempts.filter(sentence__in=keys).update(place=place)
    rules.failures.filter(sentence__in=keys).update(place=place)


def retire_attempts(rules: RuleVersion, keys: list[int]) -> set[int]:
    """The sentences' attempts are current no longer. Returns the keys of those that failed."""
    failures = rules.failures.filter(sentence__in=keys)
    if failed := set(failures.values_list("sentence", flat=True)):
        failures.delete()
    rules.attempts.filter(sentence__in=keys, dependencies__isnull=False).update(dependencies=None)
    return failed
