"""The list of applied change sets, and the one page that previews, applies and undoes any."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from conversion.errors import InputError
from conversion.progress import SILENT
from treebrowser.corpora.access import Request, corpus_view, require
from treebrowser.corpora.change_sets import previews
from treebrowser.corpora.change_sets.applying import AmendedError, apply
from treebrowser.corpora.change_sets.planner import OutdatedError, planner_of
from treebrowser.corpora.change_sets.proposing import Effect, cases_of
from treebrowser.corpora.change_sets.refreshing import (
    MOST_REPLANNED_IN_A_REQUEST,
    keep_only,
    refresh,
)
from treebrowser.corpora.jobs import APPLY, PLAN_UNDO
from treebrowser.corpora.models import ChangeSet, Corpus, Proposal, Role
from treebrowser.jobs.queue import enqueue
from treebrowser.ui.paging import as_number, page_of

State = ChangeSet.State
_MOST_NOTE_CHARACTERS = 500


@corpus_view(Role.VIEWER)
def change_sets(request: Request, corpus: Corpus) -> HttpResponse:
    applied = corpus.change_sets.exclude(state=State.PROPOSED).select_related("author")
    page = page_of(request, applied.defer("arguments"), newest_first=True)
    sizes = dict(
        Proposal.objects.filter(change_set__in=page.rows)
        .exclude(effect__in=[Effect.SKIPPED, Effect.UNCHANGED])
        .values_list("change_set")
        .annotate(Count("pk"))
        .order_by()
    )
    undoings = {undoing.undoes_id: undoing for undoing in _undoings(corpus)}
    rows = [(row, sizes.get(row.pk, 0), undoings.get(row.pk)) for row in page.rows]
    return render(request, "corpora/change_sets.html", {"page": page, "rows": rows})


@corpus_view(Role.VIEWER, to_post=Role.ANNOTATOR)
def change_set(request: Request, corpus: Corpus, change_set_id: int) -> HttpResponse:
    found = _find(request, change_set_id)
    if request.method == "POST":
        return _apply(request, found)
    planner = planner_of(found)
    context: dict[str, Any] = {"change_set": found, "planner": planner}
    try:
        refresh(found, MOST_REPLANNED_IN_A_REQUEST)
    except OutdatedError as error:
        context["outdated"] = error.cause
    else:
        context |= _contents(request, found)
    if found.state == State.APPLIED:
        context["undoing"] = _undoings(corpus).filter(undoes=found).last()
    context["belongs_to"] = found.is_proposed and found.arguments.get("start")
    context["may_act"] = may_act = request.role >= planner.role
    context["may_apply"] = may_act and found.is_proposed and planner.has_work()
    return render(request, "corpora/change_set.html", context)


@require_POST
@corpus_view(Role.ANNOTATOR)
def undo(request: Request, corpus: Corpus, change_set_id: int) -> HttpResponse:
    """Leads to the preview of the undoing."""
    found = get_object_or_404(corpus.change_sets, pk=change_set_id, state=State.APPLIED)
    planner = planner_of(found)
    require(request, planner.role)
    if refusal := planner.undo_refusal():
        messages.error(request, refusal)
        return redirect(found)
    if planner.is_quick():
        return redirect(planner.undo(request.user, SILENT))
    return redirect(enqueue(PLAN_UNDO, "Planning the undo", request.user, corpus, key=found.pk))


@require_POST
@corpus_view(Role.ANNOTATOR)
def tick(request: Request, corpus: Corpus, change_set_id: int) -> HttpResponse:
    """One box has been ticked or unticked."""
    ticks = {request.POST.get("case", ""): request.POST.get("ticked") == "true"}
    planner_of(_find(request, change_set_id)).remember_ticks(ticks, request.user)
    return HttpResponse(status=204)


@require_POST
@corpus_view(Role.ANNOTATOR)
def tally(request: Request, corpus: Corpus, change_set_id: int) -> HttpResponse:
    """The preview's figures for the cases that are ticked now."""
    found = _find(request, change_set_id)
    counts = previews.ticked_counts(found, set(request.POST.getlist("case")))
    context = {"change_set": found, "tickable": True, **_figures(found, *counts)}
    return render(request, "corpora/tally.html", context)


@corpus_view(Role.VIEWER)
def former_address(request: Request, corpus: Corpus, change_set_id: int = 0) -> HttpResponse:
    if change_set_id:
        return redirect(_find(request, change_set_id))
    return redirect("corpora:change_sets", corpus.pk)


def _find(request: Request, key: int) -> ChangeSet:
    """A preview is its author's."""
    visible = request.corpus.change_sets.filter(Q(author=request.user) | ~Q(state=State.PROPOSED))
    return get_object_or_404(visible, pk=key)


def _apply(request: Request, found: ChangeSet) -> HttpResponse:
    planner, seen = planner_of(found), as_number(request.POST.get("seen", "")) or 0
    require(request, planner.role)
    try:
        if found.is_proposed:
            _take_choices(request, found)
        if found.is_proposed and not planner.is_quick():
            title, user = f"Applying: {found}", request.user
            return redirect(enqueue(APPLY, title, user, found.corpus, key=found.pk, seen=seen))
        if not apply(found, seen=seen):
            messages.info(request, "This has been applied already, so nothing has changed now.")
    except OutdatedError:
        messages.error(request, "Nothing has changed.")
    except (AmendedError, _NotAgreedError) as error:
        messages.error(request, f"Nothing has changed yet. {error}")
    return redirect(found)


class _NotAgreedError(InputError):
    pass


def _take_choices(request: Request, found: ChangeSet) -> None:
    if found.doubts and "force" not in request.POST:
        raise _NotAgreedError("Tick the box if you want to apply it all the same.")
    if found.proposals.filter(cases_document__isnull=False).exists():
        if not (ticked := set(request.POST.getlist("case"))):
            raise _NotAgreedError("No case was ticked.")
        cases = (case for proposal in found.proposals.all() for case in cases_of(proposal))
        planner_of(found).remember_ticks({c.id: c.id in ticked for c in cases}, request.user)
        keep_only(found, ticked)
    if "note" in found.arguments:
        note = request.POST.get("note", "").replace("\0", "").strip()
        found.arguments["note"] = note[:_MOST_NOTE_CHARACTERS]
        found.save(update_fields=["arguments"])
    refresh(found, MOST_REPLANNED_IN_A_REQUEST)
    if not planner_of(found).has_work():
        raise _NotAgreedError("There is nothing left to change.")


def _contents(request: Request, found: ChangeSet) -> dict[str, Any]:
    listed = found.proposals.exclude(effect=Effect.UNCHANGED).select_related("sentence")
    # Ticks on other pages, or under other tabs, could not be sent.
    if found.is_proposed and listed.filter(cases_document__isnull=False).exists():
        rows = list(previews.rows_of(found, list(listed)))
        ticked = {row.case for row in rows if row.ticked}
        figures = _figures(found, *previews.ticked_counts(found, ticked))
        return {"rows": rows, "tickable": True, "edits": len(ticked), **figures}
    effects, effect = previews.effect_counts(found), request.GET.get("effect")
    page = page_of(request, listed.filter(effect=effect) if effect in effects else listed)
    return {
        "page": page,
        "rows": list(previews.rows_of(found, page.rows)),
        "edits": previews.edit_count(found),
        **_figures(found, effects, previews.loss_counts(found)),
    }


def _figures(
    found: ChangeSet, effects: Mapping[Effect, int], losses: Mapping[str, int]
) -> dict[str, Any]:
    changing = {effect: n for effect, n in effects.items() if effect != Effect.UNCHANGED}
    return {
        "effects": [(each, previews.label_of(each, found), n) for each, n in changing.items()],
        "total": sum(changing.values()),
        "unchanged": effects.get(Effect.UNCHANGED, 0) + found.arguments.get("untouched", 0),
        "losses": sorted(losses.items()),
    }


def _undoings(corpus: Corpus) -> QuerySet[ChangeSet]:
    """Those applied, the oldest first. One is `partial` if it had to leave sentences out."""
    applied = corpus.change_sets.filter(undoes__isnull=False, state=State.APPLIED)
    left_out = Proposal.objects.filter(change_set=OuterRef("pk"), effect=Effect.SKIPPED)
    return applied.annotate(partial=Exists(left_out)).order_by("created")
