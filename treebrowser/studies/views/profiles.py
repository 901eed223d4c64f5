"""Corpora side by side, and the sentences behind each count."""

from itertools import islice
from typing import Any
from unicodedata import normalize
from urllib.parse import urlencode

from django.db.models import Q
from django.http import Http404
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from conversion.evaluation.profiling.profiles import Counted, counted_tokens, tokens_whose_form
from conversion.evaluation.profiling.tables import (
    PAPER_TABLES,
    Figures,
    PaperTable,
    commonest_unknown,
    figures,
    unknown_table,
)
from treebrowser.corpora.access import Request, corpora_of, corpus_view
from treebrowser.corpora.models import Corpus, Role
from treebrowser.corpora.profile import ProfileOf
from treebrowser.exchange.spelling import reference_of
from treebrowser.studies.forms.evaluation import ProfileForm
from treebrowser.studies.stored.profiles import hits
from treebrowser.studies.views.shared import (
    Slice,
    open_list,
    other_corpora,
    results,
    table_download,
    waits_for_results,
)
from treebrowser.ui.charts import bar_chart
from treebrowser.ui.paging import PAGE_SIZE, number_in
from treebrowser.ui.waiting import heavy_work

_UNKNOWN_FORMS_SHOWN, _UNKNOWN_FORMS_DOWNLOADED = 30, 1_000
_TITLES: dict[Counted, str] = {
    "unknown": "Unknown forms",
    "first-and-second-person": "Pronouns of the first and second person",
    "third-person": "Pronouns of the third person",
    "imperatives": "Imperatives",
    "questions": "Questions",
}


@corpus_view(Role.VIEWER)
@waits_for_results
def profile(request: Request, corpus: Corpus) -> HttpResponseBase:
    query = request.GET.copy()
    if "reference" not in query and (usual := reference_of(corpus)) in other_corpora(request):
        query["reference"] = str(usual and usual.pk)
    form = ProfileForm(other_corpora(request), query, references=corpora_of(request.user))
    form.is_valid()  # a corpus that is gone is named in the form, and the others are shown
    reference = form.cleaned_data.get("reference")
    chosen = [reference, corpus, *form.cleaned_data.get("beside", [])]
    shown = list(dict.fromkeys(filter(None, chosen)))
    profiles, stale = results(request, [ProfileOf(one) for one in shown])
    known = profiles[0].forms if reference else None
    rows = {
        one: figures(found, None if one == reference else known)
        for one, found in zip(shown, profiles, strict=True)
    }
    most = _UNKNOWN_FORMS_DOWNLOADED if "download" in request.GET else _UNKNOWN_FORMS_SHOWN
    unknown = {
        one: commonest_unknown(found, known, most)
        for one, found in zip(shown, profiles, strict=True)
        if known is not None and one != reference
    }
    if "download" in request.GET:
        named = {one.name: found for one, found in rows.items()}
        tables = {f"table-{table.number}": table.table(named) for table in PAPER_TABLES}
        tables |= {f"unknown-{one.pk}": unknown_table(one.name, f) for one, f in unknown.items()}
        return table_download(request, tables)
    context = {
        "form": form,
        "stale": stale,
        "reference": reference,
        "sections": [_section(table, rows, reference) for table in PAPER_TABLES],
        "unknown": list(unknown.items()),
    }
    return render(request, "studies/profile.html", context)


@corpus_view(Role.VIEWER)
@waits_for_results
def sentences(request: Request, corpus: Corpus) -> HttpResponseBase:
    """Those with the ?form, or with what adds to the ?count."""
    candidates, known = corpus.sentences(), {}
    if (form := request.GET.get("form")) is not None and "\0" not in form:
        title, sought = f"Sentences with “{form}”", tokens_whose_form(form.__eq__)
        candidates = candidates.filter(
            Q(text__contains=form) | Q(text__contains=normalize("NFD", form))
        )
    elif counted := next((name for name in _TITLES if name == request.GET.get("count")), None):
        if counted == "unknown":
            reference = get_object_or_404(
                corpora_of(request.user), pk=number_in(request, "reference")
            )
            (found,), _ = results(request, [ProfileOf(reference)])
            known = found.forms
        title, sought = _TITLES[counted], counted_tokens(counted, known)
    else:
        raise Http404
    with heavy_work(request):  # it may have to read the whole corpus
        if "open" in request.GET:
            return open_list(request, title, [hit.key for hit in hits(candidates, sought, 0)])
        after = number_in(request, "after") or 0
        rows = list(islice(hits(candidates, sought, after), PAGE_SIZE + 1))
    page = Slice(rows[:PAGE_SIZE], rows[PAGE_SIZE - 1].place if len(rows) > PAGE_SIZE else None)
    return render(request, "studies/sentences.html", {"title": title, "page": page})


def _section(
    table: PaperTable, rows: dict[Corpus, Figures], reference: Corpus | None
) -> dict[str, Any]:
    def cells(corpus: Corpus, found: Figures) -> list[tuple[float | None, str]]:
        url = reverse("studies:profile_sentences", args=[corpus.pk])
        against = {"reference": reference.pk} if reference else {}
        links = {
            column: f"{url}?{urlencode({'count': column.counts} | against)}"
            for column in table.columns
            if column.counts and found[column.figure]
        }
        sizes = (column for column in table.columns if column.figure in ("sentences", "tokens"))
        links |= dict.fromkeys(sizes, corpus.get_absolute_url())
        return [(found[column.figure], links.get(column, "")) for column in table.columns]

    charted = table.charted
    bars = [(c.name, value) for c, f in rows.items() if (value := f[charted.figure]) is not None]
    unit = "%" if charted.figure.endswith("percent") else ""
    return {
        "table": table,
        "rows": [(corpus, cells(corpus, found)) for corpus, found in rows.items()],
        "chart": bar_chart(charted.title, bars, unit) if bars else None,
    }
