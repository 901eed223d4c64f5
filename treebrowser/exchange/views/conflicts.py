"""The conflicts that an update has left."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from conversion.edits import EditRefusedError
from conversion.formats.reading import read_record
from treebrowser.corpora.access import Request, corpus_view
from treebrowser.corpora.models import Corpus, Role, StoredSentence
from treebrowser.corpora.pictures import Side, before_and_after
from treebrowser.exchange.conflicts import choices, in_conflict, settle
from treebrowser.ui.paging import as_number, page_of


@corpus_view(Role.VIEWER)
def conflicts(request: Request, corpus: Corpus) -> HttpResponse:
    rows = in_conflict(corpus)
    context = {"page": page_of(request, rows, by="place"), "total": rows.count()}
    return render(request, "exchange/conflicts.html", context)


@corpus_view(Role.VIEWER, to_post=Role.ANNOTATOR)
def conflict(request: Request, corpus: Corpus, sentence_id: int) -> HttpResponse:
    if (sentence := in_conflict(corpus).filter(pk=sentence_id).first()) is None:
        if request.method == "POST":
            messages.error(
                request, "That conflict was settled meanwhile, so your choice is not used."
            )
        else:
            messages.info(request, "That conflict is settled.")
        return redirect("exchange:conflicts", corpus.pk)
    following = in_conflict(corpus).filter(place__gt=sentence.place).first()
    if request.method == "POST":
        return _settle(request, sentence, following)
    held_back = next((each.held_back for each in sentence.conflicts if each.held_back), None)
    upstream = read_record(held_back) if held_back else sentence.original
    context = {
        "sentence": sentence,
        "conflicts": [(each, choices(each)) for each in sentence.conflicts],
        "following": following,
        "left": in_conflict(corpus).count(),
        "pictures": before_and_after(
            Side("As it is now", sentence.tree, corpus.rules),
            Side("As imported" if sentence.kept else "The new version", upstream, corpus.rules),
        ),
    }
    return render(request, "exchange/conflict.html", context)


def _settle(
    request: Request, sentence: StoredSentence, following: StoredSentence | None
) -> HttpResponse:
    corpus = request.corpus
    number, seen = (as_number(request.POST.get(name, "")) or 0 for name in ("number", "seen"))
    try:
        settle(corpus, sentence.pk, number, request.POST.get("take", ""), seen, request.user)
    except EditRefusedError as refusal:
        messages.error(request, str(refusal))
    if in_conflict(corpus).contains(sentence):
        return redirect(request.path)
    messages.success(request, f"Settled {sentence}.")
    if following:
        return redirect("exchange:conflict", corpus.pk, following.pk)
    return redirect("exchange:conflicts", corpus.pk)
