"""A group's best repairs as a change set, whose exceptions are remembered."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from django.contrib.auth.models import User
from django.db import transaction

from treebrowser.corpora.change_sets.planner import Planner
from treebrowser.corpora.change_sets.proposing import Case, cases_of, propose_cases
from treebrowser.corpora.models import Corpus, Proposal, StoredSentence
from treebrowser.findings.groups import FINDINGS, Member
from treebrowser.findings.models import GroupException, StoredFinding


class Repairs(Planner):
    kind, back, with_pictures = "repairs", "All groups", True

    def exceptions(self) -> dict[str, str]:
        places = self._places()
        in_these = {"sentence__in": {key for key, _ in places.values()}}
        left_out = GroupException.objects.filter(**in_these)
        remarks = {
            (key, node): f"Left out by {name or 'a former member'}."
            for key, node, name in left_out.values_list("sentence", "node", "author__username")
        }
        if self.arguments.get("of") == FINDINGS:
            dismissed = StoredFinding.objects.filter(dismissed=True, resolved=False, **in_these)
            cause = self.arguments["cause"]
            found = dismissed.values_list("sentence", "node", "kind__cause")
            remarks |= {row[:2]: "Dismissed meanwhile." for row in found if row[2] == cause}
        return {case: remarks[place] for case, place in places.items() if place in remarks}

    @transaction.atomic
    def remember_ticks(self, ticks: Mapping[str, bool], user: User) -> None:
        for case, (key, node) in self._places().items():
            if ticks.get(case):
                GroupException.objects.filter(sentence=key, node=node).delete()
            elif case in ticks:
                GroupException.objects.get_or_create({"author": user}, sentence_id=key, node=node)

    def _places(self) -> dict[str, tuple[int, str]]:
        """Each case's sentence and node."""
        return {
            case.id: (proposal.sentence_id or 0, case.origin)
            for proposal in self.change_set.proposals.only(
                "change_set", "sentence", "cases_document"
            )
            for case in cases_of(proposal)
        }


def propose_repairs(corpus: Corpus, members: Iterable[Member]) -> Iterator[Proposal]:
    cases: defaultdict[StoredSentence, list[Case]] = defaultdict(list)
    for sentence, number, node, repair, message, _ in members:
        name, edits = f"{sentence.pk}.{number}", list(repair.edits)
        edited = [edit.node for edit in edits if edit.node] or [node]
        hint = f"{message} {repair.reason}".strip()
        cases[sentence].append(
            Case(name, edits, edited, repair.title, hint, repair.confident, node)
        )
    for sentence in sorted(cases, key=lambda sentence: sentence.place):
        yield propose_cases(sentence, cases[sentence], corpus.rules)
