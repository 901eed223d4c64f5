"""Parsers' outputs: upload, scores, the worst sentences, and two systems compared."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from conversion.evaluation.scoring import scores
from conversion.evaluation.scoring.tables import comparison_table, score_tables
from treebrowser.corpora.access import Request, corpus_view, require
from treebrowser.corpora.models import Corpus, Role
from treebrowser.jobs.models import Job
from treebrowser.jobs.uploads import queue_with_uploads
from treebrowser.studies.forms.evaluation import OutputForm
from treebrowser.studies.models import ParserOutput
from treebrowser.studies.picture import draw_pair
from treebrowser.studies.stored.outputs import MOST_DRAWN, ComparisonOf, ScoresOf, worst_pairs
from treebrowser.studies.views.shared import (
    open_list,
    results,
    slice_of,
    table_download,
    waits_for_results,
)
from treebrowser.ui.charts import bar_chart
from treebrowser.ui.paging import number_in, page_of
from treebrowser.ui.waiting import heavy_work

_PICTURES_PER_PAGE = 5  # the worst sentences are the longest, and take the most time to draw
_SIGNIFICANT = 0.05


@corpus_view(Role.VIEWER, to_post=Role.ANNOTATOR)
@waits_for_results
def outputs(request: Request, corpus: Corpus) -> HttpResponse:
    form = OutputForm(request.POST, request.FILES) if request.method == "POST" else OutputForm()
    if form.is_valid():
        arguments = dict(form.cleaned_data)
        uploads = arguments.pop("uploads")
        arguments["name"] = arguments["name"] or uploads[0].name
        title = f"Scoring {arguments['name']}"
        job = Job(
            kind="score", title=title, author=request.user, corpus_id=corpus.pk, arguments=arguments
        )
        return redirect(queue_with_uploads(job, uploads))
    page = page_of(request, _outputs(corpus), newest_first=True)
    scored, stale = results(request, [ScoresOf(corpus, output.pk) for output in page.rows])
    rows = [
        (output, len(found.keys), _headline(found.scores).values())
        for output, found in zip(page.rows, scored, strict=True)
    ]
    context = {"form": form, "page": page, "rows": rows, "stale": stale, "all": _outputs(corpus)}
    return render(request, "studies/outputs.html", context)


@corpus_view(Role.VIEWER)
@waits_for_results
def score(request: Request, corpus: Corpus, output_id: int) -> HttpResponseBase:
    output = get_object_or_404(_outputs(corpus), pk=output_id)
    (scored,), stale = results(request, [ScoresOf(corpus, output.pk)])
    tables = score_tables(scored.scores)
    if "download" in request.GET:
        return table_download(request, tables)
    context = {"output": output, "scored": scored, "stale": stale, "tables": tables}
    if scored.scores.measures:
        measure = scored.scores.measures[-1]
        title = f"{scores.MEASURES[measure]} by sentence length"
        bars = [
            (name, scored.scores.percent(group.tally, measure) or 0.0)
            for name, group in scored.scores.by_length.items()
        ]
        context |= {"chart": bar_chart(title, bars, "%"), "chart_title": title}
    return render(request, "studies/score.html", context | {"figures": _headline(scored.scores)})


@corpus_view(Role.VIEWER)
@waits_for_results
def worst(request: Request, corpus: Corpus, output_id: int) -> HttpResponse:
    output = get_object_or_404(_outputs(corpus), pk=output_id)
    (scored,), stale = results(request, [ScoresOf(corpus, output.pk)])
    keys = scored.worst_first
    if "open" in request.GET:
        return open_list(request, f"Worst sentences of {output}", keys)
    page = slice_of(request, keys[:MOST_DRAWN], _PICTURES_PER_PAGE)
    shown = [
        (pair[0], scores.score([pair]).overall, draw_pair(*pair))
        for pair in worst_pairs(corpus, scored, page.rows)
    ]
    context = {"output": output, "page": page, "shown": shown, "stale": stale, "total": len(keys)}
    return render(request, "studies/worst.html", context | {"most_drawn": MOST_DRAWN})


@corpus_view(Role.VIEWER)
@waits_for_results
def comparison(request: Request, corpus: Corpus) -> HttpResponseBase:
    first, second = (
        get_object_or_404(_outputs(corpus), pk=number_in(request, name))
        for name in ("first", "second")
    )
    scored, stale = results(request, [ScoresOf(corpus, first.pk), ScoresOf(corpus, second.pk)])
    if scored[0].target != scored[1].target:
        messages.error(request, "Only one of the two outputs is in UD, so they cannot be compared.")
        return redirect("studies:scores", corpus.pk)
    with heavy_work(request):
        found = ComparisonOf(first, scored).current()
    shared, differences = found.sentences, found.differences
    table = comparison_table(first.name, second.name, differences)
    if "download" in request.GET:
        return table_download(request, {"comparison": table})
    verdicts = [
        (
            scores.MEASURES[d.measure],
            d,
            d.p < _SIGNIFICANT and (second if d.difference > 0 else first),
        )
        for d in differences
    ]
    context = {"first": first, "second": second, "shared": shared, "stale": stale, "table": table}
    return render(request, "studies/comparison.html", context | {"verdicts": verdicts})


@corpus_view(Role.ANNOTATOR)
@require_POST
def delete(request: Request, corpus: Corpus, output_id: int) -> HttpResponse:
    output = get_object_or_404(_outputs(corpus), pk=output_id)
    if output.author != request.user:
        require(request, Role.OWNER)
    ScoresOf(corpus, output.pk).forget()
    ComparisonOf(output).forget()
    output.delete()
    messages.success(request, f"{output} is deleted.")
    return redirect("studies:scores", corpus.pk)


def _outputs(corpus: Corpus) -> QuerySet[ParserOutput]:
    return ParserOutput.objects.filter(corpus=corpus).select_related("author")


def _headline(found: scores.Scores) -> dict[str, float | None]:
    overall = found.overall
    return {title: found.percent(overall, measure) for measure, title in scores.MEASURES.items()}
