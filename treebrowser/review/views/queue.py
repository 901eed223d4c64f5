"""The review queue, and one repair before and after."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from conversion.plurals import counted
from treebrowser.corpora.access import Request, corpus_view, sentence_in
from treebrowser.corpora.models import Corpus, Role, StoredSentence
from treebrowser.corpora.pictures import Side, before_and_after
from treebrowser.review.decisions import DecisionRefusedError, Kind, decide
from treebrowser.review.forms import DecisionForm, first_error
from treebrowser.review.queue import STATUSES, Queue, counting_edits
from treebrowser.review.statistics import authors
from treebrowser.review.views.decisions import decide_as_posted
from treebrowser.ui.paging import PAGE_SIZE, as_number, number_in, page_of
from treebrowser.ui.refusals import refusal

_MOVING_ON = {Kind.APPROVE: "Approved", Kind.SEND_BACK: "Sent back"}


@corpus_view(Role.VIEWER, to_post=Role.REVIEWER)
def queue(request: Request, corpus: Corpus) -> HttpResponse:
    if request.method == "POST":
        _approve_ticked(request, corpus)
        return redirect(request.get_full_path())
    chosen = _queue_of(request, corpus)
    page = page_of(request, chosen.sentences().select_related("verdict_by"), by="place")
    edits = counting_edits(page.rows)
    failures = corpus.failures().filter(sentence__in=page.rows)
    context = {
        "queue": chosen,
        "tabs": [(name, STATUSES[name].title, count) for name, count in chosen.counts().items()],
        "people": authors(corpus),
        "page": page,
        "rows": [
            (sentence, edits[sentence.pk], dict.fromkeys(e.author for e in edits[sentence.pk]))
            for sentence in page.rows
        ],
        "failing": set(failures.values_list("sentence", flat=True)),
        "may_tick": chosen.status == "waiting" and request.role >= Role.REVIEWER,
    }
    return render(request, "review/queue.html", context)


@corpus_view(Role.VIEWER, to_post=Role.ANNOTATOR)
def repair(request: Request, corpus: Corpus, sentence_id: int) -> HttpResponse:
    sentence = sentence_in(corpus, sentence_id)
    chosen = _queue_of(request, corpus)
    if request.method == "POST":
        return _decide(request, sentence, chosen)
    context = {
        "sentence": sentence,
        "queue": chosen,
        "title": STATUSES[chosen.status].title,
        "left": chosen.sentences().count(),
        "previous": chosen.before(sentence),
        "next": chosen.after(sentence),
        "edits": counting_edits([sentence])[sentence.pk],
        "pictures": before_and_after(
            Side("As imported", sentence.original, corpus.rules),
            Side("Now", sentence.tree, corpus.rules),
        ),
    }
    return render(request, "review/repair.html", context)


def _queue_of(request: Request, corpus: Corpus) -> Queue:
    status = request.GET.get("status", "")
    return Queue(corpus, status if status in STATUSES else "waiting", number_in(request, "person"))


def _decide(request: Request, sentence: StoredSentence, chosen: Queue) -> HttpResponse:
    form = DecisionForm(request.POST)
    if not form.is_valid():
        return refusal(first_error(form))
    try:
        decide_as_posted(request, sentence, form)
    except DecisionRefusedError as error:
        text = form.cleaned_data["text"]  # its form may be gone from the page as it now is
        messages.error(request, f"Not saved. {error}" + f" You wrote: {text}" * bool(text))
        return redirect(request.get_full_path())
    if (kind := form.cleaned_data["kind"]) not in _MOVING_ON:
        return redirect(request.get_full_path())
    messages.success(request, f"{_MOVING_ON[kind]} {sentence}.")
    if following := chosen.after(sentence):
        url = reverse("review:repair", args=[sentence.corpus_id, following])
    else:
        url = reverse("review:queue", args=[sentence.corpus_id])
    return redirect(f"{url}?{chosen.query}".removesuffix("?"))


def _approve_ticked(request: Request, corpus: Corpus) -> None:
    """Each box has a sentence's key and the version that was listed, as in "1234.2"."""
    ticked = (value.partition(".") for value in request.POST.getlist("ticked")[:PAGE_SIZE])
    versions = {as_number(key) or 0: as_number(version) or 0 for key, _, version in ticked}
    approved = 0
    for sentence in corpus.sentences().filter(pk__in=versions):
        try:
            decide(sentence, versions[sentence.pk], Kind.APPROVE, request.user, "")
            approved += 1
        except DecisionRefusedError as error:
            messages.warning(request, f"{sentence} is not approved. {error}")
    if approved:
        messages.success(request, f"Approved {counted(approved, 'repair')}.")
    elif not versions:
        messages.info(request, "Tick the repairs to approve first.")
