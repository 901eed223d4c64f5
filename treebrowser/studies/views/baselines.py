"""Starting a baseline, and its tables."""

import msgspec
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from conversion.evaluation.baseline import udpipe
from conversion.evaluation.baseline.experiment import Result
from conversion.evaluation.baseline.tables import baseline_tables
from treebrowser.corpora.access import Request, corpora_of, corpus_view
from treebrowser.corpora.models import Corpus, Role
from treebrowser.jobs.models import Job
from treebrowser.jobs.uploads import queue_with_uploads
from treebrowser.studies.forms.evaluation import BaselineForm
from treebrowser.studies.models import Baseline
from treebrowser.studies.views.shared import other_corpora, table_download
from treebrowser.ui.paging import page_of


@corpus_view(Role.VIEWER, to_post=Role.ANNOTATOR)
def baselines(request: Request, corpus: Corpus) -> HttpResponse:
    given = (request.POST, request.FILES) if request.method == "POST" else ()
    form = BaselineForm(other_corpora(request), *given)
    if udpipe.is_installed() and form.is_valid():
        settings = dict(form.cleaned_data)
        lexicon, tests = settings.pop("lexicon"), [test.pk for test in settings.pop("tests")]
        arguments = {"tests": tests, "hold_out": settings.pop("hold_out"), "settings": settings}
        title = f"Training a baseline on {corpus}"
        job = Job(kind="baseline", title=title, author=request.user, corpus_id=corpus.pk)
        job.arguments = arguments
        return redirect(queue_with_uploads(job, lexicon))
    finished = Baseline.objects.filter(corpus=corpus).select_related("author")
    context = {
        "form": form,
        "install_hint": "" if udpipe.is_installed() else udpipe.INSTALL_HINT,
        "page": page_of(request, finished, newest_first=True),
    }
    return render(request, "studies/baselines.html", context)


@corpus_view(Role.VIEWER)
def baseline(request: Request, corpus: Corpus, baseline_id: int) -> HttpResponseBase:
    """Shows the results for those test sets that this user may open."""
    found = get_object_or_404(Baseline, corpus=corpus, pk=baseline_id)
    corpora = {str(one.pk): one for one in corpora_of(request.user)}
    everything = msgspec.convert(found.results, list[Result])
    visible = [result for result in everything if result.test in corpora]
    tests = list(dict.fromkeys(corpora[result.test] for result in visible))
    for result in visible:
        test = corpora[result.test]
        result.test = f"{test} (held out)" if test == corpus else test.name
    numbered = baseline_tables(visible) if visible else {}
    tables = [(f"table-{number}", number, table) for number, table in numbered.items()]
    if "download" in request.GET:
        return table_download(request, {name: table for name, _, table in tables})
    context = {
        "baseline": found,
        "tables": tables,
        "tests": tests,
        "some_hidden": len(visible) < len(everything),
    }
    return render(request, "studies/baseline.html", context)
