"""What the sentence page's panel and the worklist post."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from conversion.plurals import counted
from treebrowser.corpora.access import Request, corpus_view, require, sentence_in
from treebrowser.corpora.models import Corpus, Role, StoredSentence
from treebrowser.corpora.worklist import Worklist
from treebrowser.review import assigning
from treebrowser.review.decisions import DECISIONS, DecisionRefusedError, Kind, decide
from treebrowser.review.forms import AssignListForm, AssignOneForm, DecisionForm, first_error
from treebrowser.ui.paging import page_of
from treebrowser.ui.refusals import refusal


@corpus_view(Role.ANNOTATOR)
@require_POST
def decision(request: Request, corpus: Corpus, sentence_id: int) -> HttpResponse:
    sentence = sentence_in(corpus, sentence_id)
    form = DecisionForm(request.POST)
    if not form.is_valid():
        return refusal(first_error(form))
    try:
        decide_as_posted(request, sentence, form)
    except DecisionRefusedError as error:
        return refusal(str(error), 409)
    return HttpResponse(status=204)


def decide_as_posted(request: Request, sentence: StoredSentence, form: DecisionForm) -> None:
    require(request, DECISIONS[form.cleaned_data["kind"]].role)
    decide(sentence, author=request.user, **form.cleaned_data)


@corpus_view(Role.REVIEWER)
@require_POST
def assign(request: Request, corpus: Corpus, sentence_id: int) -> HttpResponse:
    sentence = sentence_in(corpus, sentence_id)
    form = AssignOneForm(corpus, request.POST)
    if not form.is_valid():
        return refusal(first_error(form))
    try:
        assigning.assign_one(sentence, author=request.user, **form.cleaned_data)
    except DecisionRefusedError as error:
        return refusal(str(error), 409)
    return HttpResponse(status=204)


@corpus_view(Role.REVIEWER)
@require_POST
def assign_list(request: Request, corpus: Corpus) -> HttpResponse:
    """Its query is the worklist's."""
    form = AssignListForm(corpus, request.POST)
    if form.is_valid():
        to, most = form.cleaned_data["to"], form.cleaned_data["most"]
        count, more_remain = assigning.assign_list(
            corpus,
            Worklist(corpus, request.user, request.GET).keys(),
            to,
            request.user,
            most=most or assigning.MAX_ASSIGNED_AT_ONCE,
            take_over=form.cleaned_data["take_over"],
        )
        done = f"Assigned {counted(count, 'sentence')} to {to or 'nobody'}."
        if more_remain and not most:
            messages.warning(request, f"{done} That is the most at one time; repeat it for more.")
        elif count:
            messages.success(request, done)
        else:
            messages.info(request, f"{done} The list has none that is free to be given to them.")
    else:
        messages.error(request, first_error(form))
    return redirect(f"{corpus.get_absolute_url()}?{request.GET.urlencode()}")


@corpus_view(Role.VIEWER)
def notes(request: Request, corpus: Corpus) -> HttpResponse:
    rows = corpus.notes.select_related("author").prefetch_related("sentence")
    if request.GET.get("show") != "all":
        rows = rows.filter(kind__in=[Kind.NOTE, Kind.SEND_BACK, Kind.SET_ASIDE])
    return render(request, "review/notes.html", {"page": page_of(request, rows, newest_first=True)})
