"""The ranked list of findings, and starting an audit."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from treebrowser.corpora.access import Request, corpora_of, corpus_view
from treebrowser.corpora.models import Corpus, Role
from treebrowser.corpora.selections import select
from treebrowser.findings import catching_up, thorough
from treebrowser.findings.forms import AuditForm
from treebrowser.findings.groups import groups_of_findings
from treebrowser.findings.learning import (
    audit_jobs,
    current_audit,
    running_audit,
    start_audit,
    up_to_date_audit,
)
from treebrowser.findings.listing import rows_of
from treebrowser.findings.models import StoredFinding
from treebrowser.findings.open_findings import Findings, Rank, ranked, sizes_by_code
from treebrowser.ui.paging import as_number, number_in

PAGE_SIZE = 25  # a finding takes as much room as four rows of other lists
_MOST_IN_A_WORKLIST = 2_000


@corpus_view(Role.VIEWER)
def findings(request: Request, corpus: Corpus) -> HttpResponse:
    """With `open`, the list becomes a worklist, and the finding with that key is shown.

    With `shown`, the page has the findings with those keys, whatever has become of them.
    """
    audit = up_to_date_audit(corpus)
    found = Findings(corpus, audit)
    dismissed, code = "dismissed" in request.GET, request.GET.get("code", "").replace("\0", "")
    tab, after = found.listed(dismissed=dismissed), Rank.read(request.GET.get("after", ""))
    chosen = tab.filter(kind__code=code) if code else tab
    if "open" in request.GET:
        return _work_through(request, ranked(chosen, after, _MOST_IN_A_WORKLIST), code)
    ranks = ranked(chosen, after, PAGE_SIZE + 1)
    shown = filter(None, map(as_number, request.GET.getlist("shown")[:PAGE_SIZE]))
    keys = list(shown) or [rank.key for rank in ranks[:PAGE_SIZE]]
    tallies = found.tallies()
    sizes = {each: sizes_by_code(tallies, dismissed=each) for each in (False, True)}
    rows = rows_of(found, keys, groups_of_findings(corpus, tallies), request.user)
    auditing = running_audit(corpus)
    context = {
        "audit": audit,
        "references": audit and corpora_of(request.user).filter(pk__in=audit.references.all()),
        "job": auditing or catching_up.running(corpus, catching_up.RECHECKING),
        "last_job": audit_jobs(corpus).last(),
        "dismissed": dismissed,
        "open_count": sizes[False].total(),
        "dismissed_count": sizes[True].total(),
        "code": code,
        "codes": sorted(sizes[dismissed].items()),
        "page": {"next_after": str(ranks[-2]) if len(ranks) > PAGE_SIZE else None},
        "rows": rows,
        **thorough.offer(corpus, audit, auditing),
    }
    return render(request, "findings/findings.html", context)


def _work_through(request: Request, ranks: list[Rank], code: str) -> HttpResponse:
    corpus = request.corpus
    rows = StoredFinding.objects.filter(pk__in=[rank.key for rank in ranks])
    at = {
        key: (sentence, node) for key, sentence, node in rows.values_list("pk", "sentence", "node")
    }
    nodes: dict[int, str] = {}
    for rank in ranks:
        if rank.key in at:  # or else a new audit has just ended
            nodes.setdefault(*at[rank.key])
    worklist = select(corpus, f"Findings: {code}" if code else "Findings", nodes, nodes=nodes)
    own = StoredFinding.objects.filter(sentence__corpus=corpus)
    if start := own.filter(pk=number_in(request, "open") or 0).first():
        return redirect(start.sentence.url_at(start.node, selection=worklist.pk))
    return redirect(worklist)


@corpus_view(Role.ANNOTATOR)
def audit(request: Request, corpus: Corpus) -> HttpResponse:
    others, last = corpora_of(request.user).exclude(pk=corpus.pk), current_audit(corpus)
    data = request.POST if request.method == "POST" else None
    initial = {"references": last.references.all() if last else []}
    form = AuditForm(corpus, others, data, initial=initial)
    if not form.is_valid():
        return render(request, "findings/audit.html", {"form": form})
    keys = [reference.pk for reference in form.cleaned_data["references"]]
    retrain = form.cleaned_data.get("retrain", False)
    return _start(request, form.cleaned_data["thorough"], references=keys, retrain=retrain)


@require_POST
@corpus_view(Role.ANNOTATOR)
def thorough_audit(request: Request, corpus: Corpus) -> HttpResponse:
    """With the last audit's references."""
    last = current_audit(corpus)
    keys = list(last.references.values_list("pk", flat=True)) if last else []
    return _start(request, True, references=keys)


def _start(request: Request, is_thorough: bool, **arguments: Any) -> HttpResponse:
    corpus = request.corpus
    if job := start_audit(corpus, request.user, is_thorough, **arguments):
        return redirect(job)
    messages.warning(request, "An audit is running already. Start yours when it has ended.")
    return redirect("findings:findings", corpus.pk)


@corpus_view(Role.VIEWER)
def progress(request: Request, corpus: Corpus) -> HttpResponse:
    """Any member may follow an audit, whoever started it, and a job that catches up."""
    kind = request.GET.get("kind", "")
    job = catching_up.running(corpus, kind) if kind in catching_up.TITLES else running_audit(corpus)
    if job:
        return JsonResponse({"active": True, "step": job.step, "share": job.share_done})
    return JsonResponse({"active": False})
