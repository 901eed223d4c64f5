"""Groups: failures, or findings, that have one cause and whose best repairs are of one kind."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from django.db.models import Count, F, Q, QuerySet
from django.urls import reverse
from django.utils.http import urlencode

from conversion.diagnosis.wording import Repair
from treebrowser.corpora.models import Corpus, StoredSentence
from treebrowser.findings.models import BestRepair, StoredFinding
from treebrowser.findings.open_findings import Findings, Tally

FAILURES, FINDINGS = "failures", "findings"


class Group(NamedTuple):
    corpus: Corpus
    of: str
    cause: str
    kind: str  # of repair; blank for those that have none
    size: int
    confident: int
    errors: float  # the number to expect
    samples: tuple[int, ...] = ()  # where the cause is a check's code: the keys of two findings

    @property
    def url(self) -> str:
        query = urlencode({"of": self.of, "cause": self.cause, "repair": self.kind})
        return f"{reverse('findings:group', args=[self.corpus.pk])}?{query}"

    @property
    def guesses(self) -> int:
        return self.size - self.confident

    @property
    def is_shared(self) -> bool:
        return self.size > 1 and bool(self.kind)


class Member(NamedTuple):
    sentence: StoredSentence
    number: int  # unique within the sentence
    node: str
    repair: Repair
    message: str = ""  # of a finding
    code: str = ""


Groups = dict[tuple[str, str], Group]  # by cause and kind


def grouped_failures(corpus: Corpus) -> QuerySet[BestRepair]:
    """Of the sentences as they are now, without those that were set aside."""
    current = corpus.rule_version.best_repairs.filter(version=F("sentence__version"))
    return current.filter(sentence__aside_reason="")


def groups_of_failures(corpus: Corpus, rows: QuerySet[BestRepair]) -> Groups:
    confident = Count("pk", filter=Q(confident=True))
    counted = rows.values_list("cause", "kind").annotate(Count("pk"), sure=confident)
    return {
        (cause, kind): Group(corpus, FAILURES, cause, kind, size, sure, errors=size)
        for cause, kind, size, sure in counted
    }


def groups_of_findings(corpus: Corpus, tallies: Iterable[Tally]) -> Groups:
    """Kinds that differ only in their code make one group."""
    groups: Groups = {}
    for code, cause, kind, dismissed, size, confident, errors, first, last in tallies:
        if not dismissed:
            if other := groups.get((cause, kind)):
                size, confident = size + other.size, confident + other.confident
                errors += other.errors
            samples = (first, last) if cause == code else ()
            groups[cause, kind] = Group(
                corpus, FINDINGS, cause, kind, size, confident, errors, samples
            )
    return groups


def titles_of(groups: Sequence[Group]) -> list[str]:
    keys = [key for group in groups for key in group.samples]
    messages = dict(StoredFinding.objects.filter(pk__in=keys).values_list("pk", "message"))
    return [
        common_message([messages[key] for key in group.samples if key in messages]) or group.cause
        for group in groups
    ]


def common_message(messages: Sequence[str]) -> str:
    """The first, with “…” for the words that it quotes and the others do not."""

    def shared(quotation: re.Match[str]) -> str:
        return quotation[0] if all(quotation[0] in other for other in messages) else "“…”"

    return re.sub("“[^”]*”", shared, messages[0]).removesuffix(".") if messages else ""


def failing_members(rows: Iterable[BestRepair]) -> Iterator[Member]:
    return (Member(row.sentence, row.number, row.node, row.repair) for row in rows)


def found_members(findings: Findings, rows: Sequence[StoredFinding]) -> Iterator[Member]:
    """Without those whose first repair is no longer good."""
    for row, repairs in zip(rows, findings.repairs(rows), strict=True):
        if repairs and repairs[0].edits == row.repairs[0].edits:
            yield Member(row.sentence, row.pk, row.node, repairs[0], row.message, row.code)
