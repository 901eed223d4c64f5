"""An audit's findings as they stand: after edits and dismissals, ranked as people have taught.

What concerns all findings reads only the index `findings_by_kind`.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.db.models import Count, F, Max, Min, Q, QuerySet, Sum

from conversion.diagnosis.checks.standing import PREFIX
from conversion.diagnosis.checks.values import is_about_a_value
from conversion.diagnosis.wording import Repair
from conversion.edits import perform
from treebrowser.corpora.models import Corpus, StoredSentence
from treebrowser.corpora.revisions import Changes
from treebrowser.findings import catching_up
from treebrowser.findings.following import follow_if_few
from treebrowser.findings.models import Audit, FindingKind, StoredFinding
from treebrowser.findings.rechecking import changed_sentences
from treebrowser.findings.staleness import EditsSince
from treebrowser.findings.standing import Standing
from treebrowser.ui.paging import as_number

_MOST_IN_A_REQUEST = 20  # changed sentences; checking one takes about a millisecond
# The score, with its odds multiplied by its kind's factor.
_PROBABILITY = F("score") * F("kind__factor") / (1 + F("score") * (F("kind__factor") - 1))


class Rank(NamedTuple):
    """A finding's place in the list, as the link to the next page names it."""

    probability: float
    key: int

    def __str__(self) -> str:
        return f"{self.probability!r}_{self.key}"

    @classmethod
    def read(cls, text: str) -> "Rank | None":
        probability, _, key = text.partition("_")
        try:
            return cls(float(probability), as_number(key) or 0)
        except ValueError:
            return None


class Tally(NamedTuple):
    code: str
    cause: str
    repair_kind: str
    dismissed: bool
    size: int
    confident: int
    errors: float  # the number to expect
    first: int  # the keys of two of them
    last: int


class Findings:
    def __init__(self, corpus: Corpus, audit: Audit | None) -> None:
        self.corpus, self.audit = corpus, audit
        self._audit_key = audit.pk if audit else 0
        # Findings in sentences that changed after this revision are held back, until a job ends.
        self._checked: int | None = None
        if audit and not follow_if_few(corpus, audit, _MOST_IN_A_REQUEST):
            self._checked = audit.checked
            catching_up.start(corpus, catching_up.RECHECKING)

    def of(self, sentence: StoredSentence) -> list[Any]:
        """Its open and dismissed findings, as `whole` gives them."""
        return self.whole(self._unresolved().filter(sentence=sentence))

    def listed(self, *, dismissed: bool = False) -> QuerySet[StoredFinding]:
        return self._unresolved().filter(kind__audit=self._audit_key, dismissed=dismissed)

    def tallies(self) -> list[Tally]:
        kinds = FindingKind.objects.filter(audit=self._audit_key)
        names = {
            key: rest for key, *rest in kinds.values_list("pk", "code", "cause", "repair_kind")
        }
        rows = self._unresolved().filter(kind__audit=self._audit_key)
        # In the order of the index. Grouping by the names would have the database sort all rows.
        counted = rows.values_list("kind", "dismissed").annotate(
            size=Count("*"),
            sure=Count("pk", filter=Q(confident=True)),
            errors=Sum(_PROBABILITY),
            first=Min("pk"),
            last=Max("pk"),
        )
        return [Tally._make([*names[kind], *rest]) for kind, *rest in counted if kind in names]

    def repairs(self, findings: Sequence[StoredFinding]) -> list[list[Repair]]:
        """For each, those that the edits since the audit and the standing checks have left good."""
        if not self.audit:
            return []
        unchecked = [finding for finding in findings if finding.still_good is None]
        edits = EditsSince(self.corpus, self.audit, unchecked)
        offered = [edits.still_good(f) if f.still_good is None else f.still_good for f in findings]
        ruled_out = self._against_standing_checks(zip(findings, offered, strict=True))
        return [
            [repair for repair in repairs if (finding.pk, repair.title) not in ruled_out]
            for finding, repairs in zip(findings, offered, strict=True)
        ]

    def whole(self, rows: QuerySet[StoredFinding]) -> list[Any]:
        """Those of this audit, the likeliest first, each with `probability`."""
        full = rows.select_related("sentence", "kind")
        annotated = full.annotate(probability=_PROBABILITY)
        found = [finding for finding in annotated if finding.audit_id == self._audit_key]
        return sorted(found, key=lambda finding: (-finding.probability, finding.pk))

    def _against_standing_checks(
        self, offered: Iterable[tuple[StoredFinding, list[Repair]]]
    ) -> set[tuple[int, str]]:
        """The audit does not know those checks, and would undo what their repairs have done."""
        if not (standing := Standing(self.corpus)):
            return set()
        tried = [
            (finding, repair)
            for finding, repairs in offered
            if not finding.resolved
            if not finding.code.startswith(PREFIX) and not is_about_a_value(finding.code)
            for repair in repairs
        ]
        before = [finding.sentence.tree for finding, _ in tried]
        after = [perform(finding.sentence.tree, r.edits).sentence for finding, r in tried]
        return {(tried[n][0].pk, tried[n][1].title) for n in standing.newly_broken(before, after)}

    def _unresolved(self) -> QuerySet[StoredFinding]:
        """Without those whose sentence is set aside."""
        aside = self.corpus.sentences().filter(aside_reason__gt="")
        rows = StoredFinding.objects.filter(resolved=False).exclude(sentence__in=aside)
        if self._checked is None:
            return rows
        return rows.exclude(sentence__in=changed_sentences(Changes(self.corpus, self._checked)))


def ranked(rows: QuerySet[StoredFinding], after: Rank | None, most: int) -> list[Rank]:
    rows = rows.annotate(probability=_PROBABILITY)
    if after:
        lower = Q(probability__lt=after.probability)
        rows = rows.filter(lower | Q(probability=after.probability, pk__gt=after.key))
    ranks = rows.order_by("-probability", "pk").values_list("probability", "pk")
    return [Rank(*rank) for rank in ranks[:most]]


def sizes_by_code(tallies: Iterable[Tally], *, dismissed: bool) -> Counter[str]:
    sizes = Counter[str]()
    for tally in tallies:
        if tally.dismissed == dismissed:
            sizes[tally.code] += tally.size
    return sizes
