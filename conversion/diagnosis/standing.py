"""Standing checks in an audit of files."""

from collections.abc import Sequence

from conversion.diagnosis.checks.declared import QueryCheck
from conversion.diagnosis.checks.standing import StandingChecks
from conversion.diagnosis.survey import Survey
from conversion.parallel import batched
from conversion.progress import Progress
from conversion.query import QueryError


def add_violations(survey: Survey, checks: Sequence[QueryCheck], progress: Progress) -> None:
    """To the survey's sentences that convert. A check that cannot do its work is noted."""
    standing = StandingChecks(checks, survey.scheme)
    progress.start("Applying the standing checks", len(survey.converting))
    for entries in batched(survey.converting):
        found = standing.violations([entry.sentence for entry in entries])
        for entry, violations in zip(entries, found, strict=True):
            entry.violations.extend(violations)
        progress.advance(len(entries))
    for check, reason in standing.stopped.items():
        progress.note(f"The check {check.code} was not applied to all sentences. {reason}")
    for check in checks:
        try:
            check.parsed.check_features(standing.features)
        except QueryError as error:
            progress.note(f"The check {check.code} may be misspelt. {error.cause}")
