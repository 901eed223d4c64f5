"""Groups of failures or of findings, and previewing the repair of one."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from treebrowser.corpora.access import Request, corpus_view
from treebrowser.corpora.change_sets.proposing import store
from treebrowser.corpora.models import ChangeSet, Corpus, Role
from treebrowser.corpora.selections import select
from treebrowser.findings import catching_up, thorough
from treebrowser.findings.fitting import better_rules
from treebrowser.findings.grouping import group_if_few
from treebrowser.findings.groups import (
    FAILURES,
    FINDINGS,
    Groups,
    Member,
    common_message,
    failing_members,
    found_members,
    grouped_failures,
    groups_of_failures,
    groups_of_findings,
    titles_of,
)
from treebrowser.findings.learning import audit_jobs, current_audit, running_audit, up_to_date_audit
from treebrowser.findings.open_findings import Findings
from treebrowser.findings.planners import Repairs, propose_repairs
from treebrowser.ui.paging import PAGE_SIZE, number_in, page_of

_CASES_ON_A_PAGE = 120
_MOST_GROUPED_IN_THE_LIST = 1  # sentence; a job does more


@corpus_view(Role.VIEWER)
def groups(request: Request, corpus: Corpus) -> HttpResponse:
    """A POST opens the failures that are in no group as a worklist."""
    if request.method == "POST":
        return redirect(select(corpus, "Failures in no group", _in_no_group(corpus)))
    of = _subject(request)
    context: dict[str, Any] = {"of": of}
    if of == FAILURES and "anyway" not in request.GET and (fit := better_rules(corpus)):
        return render(request, "findings/groups.html", context | {"fit": fit})
    audit, auditing = up_to_date_audit(corpus), running_audit(corpus)
    if of == FINDINGS:
        found = groups_of_findings(corpus, Findings(corpus, audit).tallies())
        job = catching_up.running(corpus, catching_up.RECHECKING)
    else:
        is_first_audit = auditing and not audit
        context["waiting"] = is_first_audit or not group_if_few(corpus, _MOST_GROUPED_IN_THE_LIST)
        if context["waiting"] and not auditing:  # which groups them too
            catching_up.start(corpus, catching_up.GROUPING)
        found = groups_of_failures(corpus, grouped_failures(corpus))
        job = catching_up.running(corpus, catching_up.GROUPING)
    context |= {"audit": audit, "job": auditing or job, "last_job": audit_jobs(corpus).last()}
    context |= _overview(request, found) | thorough.offer(corpus, audit, auditing)
    return render(request, "findings/groups.html", context)


@corpus_view(Role.VIEWER)
def group(request: Request, corpus: Corpus) -> HttpResponse:
    """Leads to the preview of its repairs."""
    of = _subject(request)
    cause, kind = (request.GET.get(name, "").replace("\0", "") for name in ("cause", "repair"))
    start = reverse("findings:groups", args=[corpus.pk], query={"of": of})
    members, next_after = _members(request, cause, kind) if kind else ([], None)
    if not members:
        messages.info(request, "No case is left in that group.")
        return redirect(start)
    arguments = {"start": start, "of": of, "cause": cause}
    if next_after:
        query = urlencode(request.GET.dict() | {"after": next_after})
        arguments["next"] = f"{request.path}?{query}"
    title = common_message([member.message for member in members if member.code == cause]) or cause
    change_set = ChangeSet(
        corpus=corpus,
        kind=Repairs.kind,
        title=f"{title}: {kind}",
        author=request.user,
        arguments=arguments,
    )
    return redirect(store(change_set, list(propose_repairs(corpus, members))))


def _subject(request: Request) -> str:
    return FINDINGS if request.GET.get("of") == FINDINGS else FAILURES


def _overview(request: Request, found: Groups) -> dict[str, Any]:
    """Those with the most confident repairs first, and then those with the most likely errors."""
    shared = [group for group in found.values() if group.is_shared]
    shared.sort(key=lambda group: (-group.confident, -group.errors, group.cause, group.kind))
    in_groups, start = sum(group.size for group in shared), number_in(request, "after") or 0
    end = start + PAGE_SIZE
    return {
        "groups": list(zip(shared[start:end], titles_of(shared[start:end]), strict=True)),
        "page": {"next_after": end if end < len(shared) else None},
        "group_count": len(shared),
        "in_groups": in_groups,
        "alone": sum(group.size for group in found.values()) - in_groups,
        "without_repair": sum(group.size for group in found.values() if not group.kind),
    }


def _in_no_group(corpus: Corpus) -> list[int]:
    group_if_few(corpus)
    found = groups_of_failures(corpus, rows := grouped_failures(corpus))
    shared = {name for name, group in found.items() if group.is_shared}
    listed = rows.order_by("sentence__place").values_list("sentence", "cause", "kind")
    return [key for key, cause, kind in listed if (cause, kind) not in shared]


def _members(request: Request, cause: str, kind: str) -> tuple[list[Member], int | str | None]:
    """One page of them, and where the next starts."""
    corpus = request.corpus
    if _subject(request) == FINDINGS:
        findings = Findings(corpus, current_audit(corpus))
        alike = findings.listed().filter(kind__cause=cause, kind__repair_kind=kind)
        found = page_of(request, alike.prefetch_related("sentence"), size=_CASES_ON_A_PAGE)
        return list(found_members(findings, found.rows)), found.next_after
    group_if_few(corpus)
    rows = grouped_failures(corpus).filter(cause=cause, kind=kind)
    failing = page_of(request, rows.select_related("sentence"), size=_CASES_ON_A_PAGE)
    return list(failing_members(failing.rows)), failing.next_after
