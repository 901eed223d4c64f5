"""Uploads: a new corpus with its rule set, more files, corrections, a new version."""

from pathlib import PurePath
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from treebrowser.corpora.access import Request, corpus_view
from treebrowser.corpora.models import Corpus, Role
from treebrowser.exchange.forms import CorrectionsForm, ImportForm, TextOrFilesForm, UploadForm
from treebrowser.jobs.models import Job
from treebrowser.jobs.queue import enqueue
from treebrowser.jobs.uploads import queue_with_uploads


def upload(request: Request) -> HttpResponse:
    return _upload_page(request, Job(kind="inspect", title="Reading the upload"))


@corpus_view(Role.OWNER)
def add_files(request: Request, corpus: Corpus) -> HttpResponse:
    title = f"Adding files to {corpus}"
    return _upload_page(request, Job(kind="add-files", title=title, corpus_id=corpus.pk))


@corpus_view(Role.ANNOTATOR)
def corrections(request: Request, corpus: Corpus) -> HttpResponse:
    job = Job(kind="plan-corrections", title="Trying the corrections", corpus_id=corpus.pk)
    return _upload_page(request, job, CorrectionsForm, "exchange/corrections.html")


@corpus_view(Role.OWNER)
def update(request: Request, corpus: Corpus) -> HttpResponse:
    job = Job(kind="plan-update", title="Comparing the versions", corpus_id=corpus.pk)
    return _upload_page(request, job, UploadForm, "exchange/update.html")


def choose_rules(request: Request, job_id: UUID) -> HttpResponse:
    inspected = Job.objects.filter(kind="inspect", state=Job.State.DONE, author=request.user)
    job = get_object_or_404(inspected, pk=job_id, result__has_key="fits")
    if not job.folder.exists():
        return redirect("home")  # imported already
    initial = {"name": _name_for(job.arguments["uploads"]), "rules": job.result["fits"][0]["name"]}
    form = ImportForm(request.user, request.POST or None, initial)
    if form.is_valid():
        title, chosen = f"Importing {form.cleaned_data['name']}", form.cleaned_data
        return redirect(enqueue("import", title, request.user, inspected=str(job.pk), **chosen))
    return render(request, "exchange/choose_rules.html", {"form": form, "job": job})


def _name_for(uploads: list[str]) -> str:
    """The first file's name, without its number if it is one of several."""
    name = PurePath(uploads[0]).name.partition(".")[0]
    return (name.rstrip("0123456789-_ ") or name) if len(uploads) > 1 else name


def _upload_page(
    request: Request,
    job: Job,
    kind: type[UploadForm] = TextOrFilesForm,
    template: str = "exchange/upload.html",
) -> HttpResponse:
    """Queues the job with the files."""
    form = kind(request.POST, request.FILES) if request.method == "POST" else kind()
    if form.is_valid():
        job.author, job.arguments["encoding"] = request.user, form.cleaned_data["encoding"]
        return redirect(queue_with_uploads(job, form.cleaned_data["uploads"]))
    return render(request, template, {"form": form})
