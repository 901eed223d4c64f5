"""Dismissing one finding, or repairing it from the list."""

from uuid import uuid4

import msgspec
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from conversion.edits import Edit, EditRefusedError
from treebrowser.corpora.access import Request, corpus_view, sentence_in
from treebrowser.corpora.models import Corpus, Role
from treebrowser.editor.requests import ChangeRequest, NeedsConfirmationError, StaleError, carry_out
from treebrowser.findings import dismissing
from treebrowser.ui.paging import as_number
from treebrowser.ui.refusals import refusal


@require_POST
@corpus_view(Role.ANNOTATOR)
def dismiss(request: Request, corpus: Corpus, sentence_id: int) -> HttpResponse:
    """By what it says, not by its key: the form stays good when a new audit ends meanwhile."""
    sentence = sentence_in(corpus, sentence_id)
    names = "node", "subject", "doubt"
    which = {name: request.POST.get(name, "").replace("\0", "") for name in names}
    if (finding := sentence.findings.filter(**which).last()) is None:
        return refusal("A newer audit no longer has this finding.")
    if "undo" in request.POST:
        dismissing.bring_back(corpus, finding)
    else:
        dismissing.dismiss(corpus, finding, request.user)
    return _to_the_list(request) if "list" in request.POST else HttpResponse(status=204)


@require_POST
@corpus_view(Role.ANNOTATOR)
def repair(request: Request, corpus: Corpus, sentence_id: int) -> HttpResponse:
    """Makes the `edits`, or with `undo` takes them back, if the sentence is still as `seen`."""
    sentence = sentence_in(corpus, sentence_id)
    change = ChangeRequest(uuid4(), as_number(request.POST.get("seen", "")) or 0, "undo")
    try:
        if "undo" not in request.POST:
            change.action = "edit"
            change.edits = msgspec.json.decode(request.POST.get("edits", ""), type=list[Edit])
        carry_out(corpus, sentence, change, request.user)
    except StaleError:
        return refusal(f"{sentence} has changed meanwhile. Reload the list to see it as it is.")
    except NeedsConfirmationError as warning:
        return refusal(f"{warning} Open {sentence} to repair it there.")
    except (EditRefusedError, msgspec.DecodeError) as error:
        return refusal(f"Nothing has changed. {error}")
    return _to_the_list(request)


def _to_the_list(request: Request) -> HttpResponse:
    return redirect(reverse("findings:findings", args=[request.corpus.pk], query=request.GET))
