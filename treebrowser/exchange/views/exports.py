"""The download page, which says beforehand what will be left out."""

import tempfile
from typing import Any

from django import forms
from django.db.models import Prefetch, Q
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from conversion.errors import InputError
from conversion.evaluation.spelling.normalizer import KINDS
from conversion.formats import DEPENDENCY_FORMATS, TREE_WRITERS
from conversion.formats.conll.dialects import UD
from conversion.formats.conll.joining import WITH_UNIQUE_IDS, renaming_note
from conversion.progress import Notes
from conversion.ud import require_ud
from treebrowser.corpora.access import Request, corpus_view
from treebrowser.corpora.change_sets.applying import refuse_if_held
from treebrowser.corpora.jobs import job_for_page
from treebrowser.corpora.models import Corpus, Role, StoredSentence
from treebrowser.exchange import dependency_exports, exporting
from treebrowser.exchange.forms import offer_proposed
from treebrowser.exchange.jobs import FIND_UD_FAILURES
from treebrowser.exchange.ud_failures import Titles, ud_failures
from treebrowser.ui.downloads import download
from treebrowser.ui.paging import page_of
from treebrowser.ui.waiting import BusyError, heavy_work

_SENTENCES_PREVIEWED = 5_000


class ExportForm(forms.Form):
    to = forms.ChoiceField(
        label="Format",
        choices=[(name, found.title) for name, found in exporting.FORMATS.items()],
        initial="conll09",
        widget=forms.RadioSelect,
    )
    per_file = forms.BooleanField(
        label="One file for each imported file", required=False, help_text="For trees, as a zip."
    )
    reviewed_only = forms.BooleanField(
        label="Only untouched and approved sentences", required=False
    )
    respell = forms.MultipleChoiceField(
        label="Normalise",
        choices=list(KINDS.items()),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="In the download only. The corpus keeps its spelling.",
    )


@corpus_view(Role.VIEWER)
def export(request: Request, corpus: Corpus) -> HttpResponseBase:
    form = ExportForm(request.GET if "to" in request.GET else None)
    offer_proposed(form, corpus)
    form.order_fields(["to", "with_proposed"])
    options = exporting.ExportOptions(**form.cleaned_data) if form.is_valid() else None
    try:
        if options and options.to == UD.name and "download" not in request.GET:
            return _preview_ud(request, corpus, form, options)
        if options and ("download" in request.GET or options.to not in DEPENDENCY_FORMATS):
            refuse_if_held(corpus)
            with heavy_work(request):
                if "download" in request.GET:
                    return _download(corpus, options)
                if options.to == exporting.CORRECTIONS:
                    return _preview_corrections(request, corpus, form, options)
                return _preview_trees(request, corpus, form, options)
    except BusyError:
        raise
    except InputError as error:
        return render(request, "exchange/export.html", {"form": form, "error": error})
    options = options or exporting.ExportOptions(form["to"].initial)
    return _preview(request, corpus, form, options, {})


def _download(corpus: Corpus, options: exporting.ExportOptions) -> HttpResponseBase:
    out = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    exporting.export(corpus, options, out)
    name = corpus.name + exporting.FORMATS[options.to].extension
    if options.to not in TREE_WRITERS:
        return download(out, name)
    return download(out, name + ".zip" * options.per_file, "application/octet-stream")


def _preview_corrections(
    request: Request, corpus: Corpus, form: ExportForm, options: exporting.ExportOptions
) -> HttpResponse:
    """Only writing them tells what they cannot say."""
    with tempfile.TemporaryFile() as unread:
        written, _ = exporting.export(corpus, options, unread, progress := Notes())
    context = {
        "form": form,
        "corrections": True,
        "edited": written,
        "notes": progress.notes,
        **_lacking(request, corpus, options),
    }
    return render(request, "exchange/export.html", context)


def _preview_trees(
    request: Request, corpus: Corpus, form: ExportForm, options: exporting.ExportOptions
) -> HttpResponse:
    lacking, withheld = _lacking(request, corpus, options), options.choice.withheld(corpus)
    edited = corpus.sentences().filter(edited=True).exclude(pk__in=withheld)
    context = {
        "form": form,
        "trees": True,
        "total": corpus.sentence_count() - lacking["missing"],
        "edited": edited.count() - lacking["unapproved"],
        **lacking,
        "losses": sorted(exporting.losses(corpus, options, _SENTENCES_PREVIEWED).items()),
        "previewed": _SENTENCES_PREVIEWED,
    }
    return render(request, "exchange/export.html", context)


def _lacking(request: Request, corpus: Corpus, options: exporting.ExportOptions) -> dict[str, Any]:
    """What even trees and corrections leave out."""
    withheld = options.choice.withheld(corpus)
    page = page_of(request, withheld, by="place")
    return {
        "unapproved": options.choice.as_imported(corpus).count(),
        "missing": withheld.count(),
        "page": page,
        "rows": [(sentence, None) for sentence in page.rows],
    }


def _preview_ud(
    request: Request, corpus: Corpus, form: ExportForm, options: exporting.ExportOptions
) -> HttpResponse:
    require_ud(corpus.rules)
    with heavy_work(request):
        failing = ud_failures(corpus)
    if failing is not None:
        return _preview(request, corpus, form, options, failing)
    job = job_for_page(FIND_UD_FAILURES, "Finding what UD leaves out", request.user, corpus)
    return render(request, "exchange/export.html", {"form": form, "job": job})


def _preview(
    request: Request,
    corpus: Corpus,
    form: ExportForm,
    options: exporting.ExportOptions,
    failing_for_ud: Titles,
) -> HttpResponse:
    always = dependency_exports.left_out(corpus, options.choice)
    left_out = Q(pk__in=always) | Q(pk__in=list(failing_for_ud))
    listed = StoredSentence.objects.filter(left_out).prefetch_related(
        Prefetch("failures", corpus.head_rule_failures())
    )
    total, missing = corpus.sentence_count(), listed.count()
    context = {"form": form, "total": total, "missing": missing, "written": total - missing}
    if options.to in WITH_UNIQUE_IDS:
        names = corpus.sentences().exclude(left_out).order_by().values("name").distinct()
        repeats = total - missing - names.count()
        context["notes"] = [renaming_note(repeats)] if repeats else []
    page = page_of(request, listed, by="place")
    rows = [(sentence, failing_for_ud.get(sentence.pk)) for sentence in page.rows]
    return render(request, "exchange/export.html", context | {"page": page, "rows": rows})
