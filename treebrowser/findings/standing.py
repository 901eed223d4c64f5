"""A stored corpus's standing checks: saving and removing them, and putting them to sentences."""

from collections.abc import Sequence

from conversion.diagnosis.checks import Violation
from conversion.diagnosis.checks.declared import QueryCheck
from conversion.diagnosis.checks.standing import PREFIX, StandingChecks
from conversion.query import QueryError
from conversion.trees.sentence import Sentence
from treebrowser.corpora.models import Corpus
from treebrowser.corpora.revisions import locked
from treebrowser.findings.models import FindingKind, StandingCheck

APPLYING = "standing"  # the kind of job


def declared(check: StandingCheck) -> QueryCheck:
    repair = (check.repair,) if check.repair else ()
    return QueryCheck(check.code, check.query, check.node, check.message, repair)


def save_check(check: StandingCheck) -> None:
    """Its former findings go, and it is to be applied anew."""
    with locked(check.corpus):
        _drop_findings(check)
        check.applied_to, check.trouble = 0, ""
        check.save()


def remove_check(check: StandingCheck) -> None:
    with locked(check.corpus):
        _drop_findings(check)
        check.delete()


def _drop_findings(check: StandingCheck) -> None:
    for stored in StandingCheck.objects.filter(pk=check.pk):
        FindingKind.objects.filter(audit__corpus=check.corpus, code=PREFIX + stored.code).delete()


class Standing:
    """A corpus's checks as they were when this was made. People may change them meanwhile."""

    def __init__(self, corpus: Corpus, **conditions: object) -> None:
        checks = corpus.standing_checks.filter(trouble="", **conditions)
        self._keys = {declared(check): check.pk for check in checks}
        self._checks = StandingChecks(self._keys, corpus.rules.scheme)

    def __bool__(self) -> bool:
        return bool(self._keys)

    def violations(self, sentences: Sequence[Sentence]) -> list[list[Violation]]:
        """A check that runs away stays stopped until someone saves it again."""
        found = self._checks.violations(sentences)
        while self._checks.stopped:
            stopped, reason = self._checks.stopped.popitem()
            self._update([c for c in self._unchanged() if declared(c) == stopped], trouble=reason)
        return found

    def newly_broken(self, before: Sequence[Sentence], after: Sequence[Sentence]) -> set[int]:
        """The numbers of the pairs whose second has a violation that its first has not."""
        new = {n: found for n, found in enumerate(self.violations(after)) if found}
        old = self.violations([before[n] for n in new])
        return {
            n
            for n, found in zip(new, old, strict=True)
            if {v.place for v in new[n]} - {v.place for v in found}
        }

    def changed_codes(self) -> set[str]:
        """Findings with these codes are no longer wanted."""
        return {PREFIX + c.code for c in self._keys} - {PREFIX + c.code for c in self._unchanged()}

    def record_as_applied(self, audit: int) -> None:
        """To all sentences. Only now is it known which features they have."""
        for check in self._unchanged():
            try:
                declared(check).parsed.check_features(self._checks.features)
            except QueryError as error:
                self._update([check], trouble=error.cause)
            self._update([check], applied_to=audit)

    def _unchanged(self) -> list[StandingCheck]:
        stored = StandingCheck.objects.filter(pk__in=self._keys.values())
        return [check for check in stored if declared(check) in self._keys]

    def _update(self, checks: list[StandingCheck], **values: object) -> None:
        StandingCheck.objects.filter(pk__in=[check.pk for check in checks]).update(**values)
