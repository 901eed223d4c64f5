"""The Fields pages of a corpus. All long work is handed to jobs."""

import io
from typing import Any, TypeVar
from uuid import UUID

import msgspec
from django.contrib import messages
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from conversion.fields.parsers.settings import BEST
from conversion.fields.scoring import Report, Scores
from conversion.fields.spans import FIELD_NAMES
from conversion.tables import Table
from treebrowser.corpora import blobs
from treebrowser.corpora.access import Request, corpus_view, require
from treebrowser.corpora.models import Corpus, Role
from treebrowser.jobs.models import Job
from treebrowser.jobs.queue import enqueue
from treebrowser.jobs.uploads import queue_with_uploads
from treebrowser.studies.forms.fields import CompareForm, ParseForm, TrainForm
from treebrowser.studies.jobs.fields import OUTPUT
from treebrowser.studies.models import FieldParser, FieldResult, FieldScore
from treebrowser.studies.picture import draw_mistake
from treebrowser.ui.downloads import download, download_table
from treebrowser.ui.paging import number_in

Kind = TypeVar("Kind", bound=FieldResult)


@corpus_view(Role.VIEWER)
def index(request: Request, corpus: Corpus) -> HttpResponse:
    if request.method == "POST":
        return redirect(enqueue("fields-derive", f"Fields of {corpus}", request.user, corpus))
    context = {
        "parsers": _of(FieldParser, corpus).select_related("author"),
        "scores": _of(FieldScore, corpus).select_related("author"),
        "outputs": _outputs(request),
        "may_run": request.role >= Role.ANNOTATOR,
    }
    return render(request, "studies/fields/index.html", context)


@corpus_view(Role.ANNOTATOR)
def train(request: Request, corpus: Corpus) -> HttpResponse:
    training = corpus.jobs.active().filter(kind="fields-train")
    names = {job.arguments["name"] for job in training}
    names.update(_of(FieldParser, corpus).values_list("title", flat=True))
    form = TrainForm(names, *_posted(request))
    if form.is_valid():
        title, uploads = f"Training {form.cleaned_data['name']}", form.cleaned_data["uploads"]
        return _queue(request, "fields-train", title, uploads, form.arguments())
    return render(request, "studies/fields/train.html", {"form": form})


@corpus_view(Role.VIEWER, to_post=Role.ANNOTATOR)
def parser(request: Request, corpus: Corpus, parser_id: int) -> HttpResponse:
    found = get_object_or_404(_of(FieldParser, corpus), pk=parser_id)
    form = ParseForm(*_posted(request))
    if form.is_valid():
        arguments = {"parser": found.pk, **form.cleaned_data}
        uploads = arguments.pop("uploads")
        if arguments["task"] == "score":
            return _queue(request, "fields-test", f"Scoring {found}", uploads, arguments)
        return _queue(request, "fields-parse", f"Parsing with {found}", uploads, arguments)
    context = {
        "parser": found,
        "form": form,
        "outputs": [job for job in _outputs(request) if job.arguments.get("parser") == found.pk],
        "may_run": request.role >= Role.ANNOTATOR,
        "may_delete": request.role >= _role_to_delete(request, found),
    }
    return render(request, "studies/fields/parser.html", context)


@corpus_view(Role.VIEWER)
def model_file(request: Request, corpus: Corpus, parser_id: int) -> FileResponse:
    found = get_object_or_404(_of(FieldParser, corpus), pk=parser_id)
    return download(
        io.BytesIO(blobs.read(found.content)), f"{found}.model", "application/octet-stream"
    )


@corpus_view(Role.ANNOTATOR)
def compare(request: Request, corpus: Corpus) -> HttpResponse:
    form = CompareForm(*_posted(request))
    if form.is_valid():
        chosen = form.cleaned_data
        uploads, arguments = [chosen["gold"], chosen["system"]], {"encoding": chosen["encoding"]}
        return _queue(request, "fields-compare", "Scoring fields", uploads, arguments)
    return render(request, "studies/fields/compare.html", {"form": form})


@corpus_view(Role.VIEWER)
def output(request: Request, corpus: Corpus, job_id: UUID) -> HttpResponseBase:
    job = get_object_or_404(corpus.jobs, pk=job_id, author=request.user, state=Job.State.DONE)
    if not (path := job.folder / OUTPUT).is_file():
        raise Http404
    if "download" in request.GET:
        return download(path.open("rb"), OUTPUT)
    return render(request, "studies/fields/output.html", {"job": job, "size": path.stat().st_size})


@corpus_view(Role.VIEWER)
def score(request: Request, corpus: Corpus, score_id: int) -> HttpResponse:
    found = get_object_or_404(_of(FieldScore, corpus), pk=score_id)
    report = _report(found)
    scores = _chosen_scores(request, report)
    context = {
        "score": found,
        "parser": _of(FieldParser, corpus).filter(pk=number_in(request, "parser") or 0).first(),
        "scores": scores,
        "with_punctuation": scores is report.with_punctuation,
        "fields": [(x, FIELD_NAMES.get(x, ""), counts) for x, counts in scores.fields.items()],
        "ranking": report.ranking,
        "best": BEST,
        "worst": [(mistake, draw_mistake(mistake)) for mistake in report.worst],
        "may_delete": request.role >= _role_to_delete(request, found),
    }
    return render(request, "studies/fields/score.html", context)


@corpus_view(Role.VIEWER)
def score_table(request: Request, corpus: Corpus, score_id: int, extension: str) -> FileResponse:
    found = get_object_or_404(_of(FieldScore, corpus), pk=score_id)
    scores = _chosen_scores(request, _report(found))
    rows = [
        (label, c.gold, c.predicted, c.correct, c.precision, c.recall, c.f1)
        for label, c in [*scores.fields.items(), ("overall", scores.overall)]
    ]
    header = ["field", "gold", "system", "correct", "precision", "recall", "F1"]
    return download_table(Table(found.title, header, rows), "fields", extension)


@corpus_view(Role.ANNOTATOR)
def delete_parser(request: Request, corpus: Corpus, parser_id: int) -> HttpResponse:
    return _delete(request, get_object_or_404(_of(FieldParser, corpus), pk=parser_id))


@corpus_view(Role.ANNOTATOR)
def delete_score(request: Request, corpus: Corpus, score_id: int) -> HttpResponse:
    return _delete(request, get_object_or_404(_of(FieldScore, corpus), pk=score_id))


def _outputs(request: Request) -> list[Job]:
    """This user's jobs whose file is still there."""
    kinds = "fields-parse", "fields-derive"
    jobs = request.corpus.jobs.filter(author=request.user, kind__in=kinds).order_by("-created")
    return [job for job in jobs.filter(state=Job.State.DONE) if (job.folder / OUTPUT).is_file()]


def _delete(request: Request, found: FieldResult) -> HttpResponse:
    require(request, _role_to_delete(request, found))
    if request.method != "POST":
        return render(request, "studies/fields/delete.html", {"found": found})
    found.delete()
    messages.success(request, f"Deleted {found}.")
    return redirect("studies:fields:index", request.corpus.pk)


def _role_to_delete(request: Request, found: FieldResult) -> Role:
    return Role.ANNOTATOR if found.author_id == request.user.pk else Role.OWNER


def _of(model: type[Kind], corpus: Corpus) -> QuerySet[Kind]:
    return QuerySet(model).filter(corpus=corpus)


def _report(score: FieldScore) -> Report:
    return msgspec.msgpack.decode(blobs.read(score.content), type=Report)


def _chosen_scores(request: Request, report: Report) -> Scores:
    counted = request.GET.get("punctuation") == "with"
    return report.with_punctuation if counted else report.without_punctuation


def _posted(request: Request) -> tuple[Any, Any]:
    return (request.POST, request.FILES) if request.method == "POST" else (None, None)


def _queue(
    request: Request, kind: str, title: str, uploads: list[Any], arguments: dict[str, Any]
) -> HttpResponse:
    job = Job(kind=kind, title=title, author=request.user, corpus_id=request.corpus.pk)
    job.arguments = arguments
    return redirect(queue_with_uploads(job, uploads))
