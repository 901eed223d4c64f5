"""A sentence's pages and downloads."""

from uuid import uuid4

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import ensure_csrf_cookie

from conversion.converter import convert
from conversion.corrections.alignment import is_renumbered
from conversion.drawing.files import standalone_svg, tikz_dependency, tikz_ud
from conversion.edits import EditRefusedError
from conversion.ud import supports_ud
from treebrowser.corpora.access import Request, corpus_view, sentence_in
from treebrowser.corpora.history import tree_at
from treebrowser.corpora.models import Corpus, Role
from treebrowser.corpora.pictures import Side, before_and_after
from treebrowser.corpora.steps import restorable
from treebrowser.corpora.worklist import Worklist
from treebrowser.editor import ud
from treebrowser.editor.display import options_of
from treebrowser.editor.requests import ChangeRequest, StaleError, carry_out
from treebrowser.editor.scheme import scheme_for
from treebrowser.editor.state import actions_of, drawing_of, neighbours_of, state_of
from treebrowser.ui.downloads import download
from treebrowser.ui.paging import as_number, number_in

_ACTIONS_IN_THE_PANEL = 6


@ensure_csrf_cookie
@corpus_view(Role.VIEWER)
def sentence(request: Request, corpus: Corpus, sentence_id: int) -> HttpResponse:
    found = get_object_or_404(corpus.all_sentences, pk=sentence_id)
    if found.removed and (successor := found.successor):
        messages.info(request, f"{found} is now a part of {successor}.")
        return redirect(successor)
    if found.removed:  # the log and the notes still name it
        messages.info(request, f"{found} is no longer in the corpus: {found.text[:200]}")
        return redirect(corpus)
    usual_list = "failing" if corpus.failures().exists() else "converting"
    worklist = Worklist(corpus, request.user, request.GET, default=usual_list)
    keys = worklist.parts[0]
    # Counting the converting sentences up to this one would read most of the corpus.
    position = keys.position(found.pk) if worklist.status != "converting" else None
    context = {
        "sentence": found,
        "state": state_of(request, found),
        "meanings": corpus.rules.scheme.descriptions,
        "scheme": scheme_for(corpus, found),
        "display_options": options_of(corpus),
        "ud_values": supports_ud(corpus.rules) and ud.VALUES,
        "worklist": worklist,
        "of_failing": worklist.status == "failing" and not worklist.selection,
        "matched": worklist.matched_node(found),
        "position": position,
        "total": position and keys.count(),
        "previous": number_in(request, "from") or keys.before(found.pk),
        **neighbours_of(found),
    }
    return render(request, "editor/sentence.html", context)


@corpus_view(Role.VIEWER)
def record(request: Request, corpus: Corpus, sentence_id: int) -> HttpResponse:
    """The part of the panel that no key acts on, and which can therefore follow the picture."""
    found = sentence_in(corpus, sentence_id)
    context = {"sentence": found, "actions": actions_of(found)[:_ACTIONS_IN_THE_PANEL]}
    return render(request, "editor/record.html", context)


@corpus_view(Role.VIEWER, to_post=Role.ANNOTATOR)
def version(request: Request, corpus: Corpus, sentence_id: int, number: int) -> HttpResponse:
    found = sentence_in(corpus, sentence_id)
    if number > found.version:
        raise Http404
    if request.method == "POST":
        seen = as_number(request.POST.get("seen", "")) or 0
        try:
            carry_out(
                corpus, found, ChangeRequest(uuid4(), seen, "restore", target=number), request.user
            )
            return redirect(found)
        except StaleError:
            reason = "The sentence changed meanwhile. Compare again."
        except EditRefusedError as refusal:
            reason = str(refusal)
        # The result counts, whichever click of a double click brought it about.
        if is_renumbered(sentence_in(corpus, sentence_id).tree, tree_at(found, number)):
            return redirect(found)
        messages.warning(request, f"Not restored. {reason}")
        return redirect(request.path)
    then, now = restorable(found, number), found.tree
    context = {
        "sentence": found,
        "number": number,
        "same": then == now,
        "pictures": before_and_after(
            Side(f"Version {number}", then, corpus.rules),
            Side(f"Now, version {found.version}", now, corpus.rules),
        ),
        "actions": actions_of(found),
    }
    return render(request, "editor/version.html", context)


@corpus_view(Role.VIEWER)
def picture(request: Request, corpus: Corpus, sentence_id: int) -> HttpResponseBase:
    found = sentence_in(corpus, sentence_id)
    drawing = drawing_of(request, found.tree, ud.shown_conversion(request, found.tree))
    return download(standalone_svg(drawing), f"{found.name}.svg", "image/svg+xml")


@corpus_view(Role.VIEWER)
def latex(request: Request, corpus: Corpus, sentence_id: int) -> HttpResponseBase:
    found = sentence_in(corpus, sentence_id)
    if (universal := ud.ud_if_chosen(request, found.tree)) and universal.words:
        text = tikz_ud(universal.words)
    else:
        text = tikz_dependency(found.tree, convert(found.tree, corpus.rules).dependencies)
    return download(text, f"{found.name}.tex")
