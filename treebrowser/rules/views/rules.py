"""Every way to other rules leads through one preview, and only the preview saves."""

from itertools import pairwise

from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from msgspec.structs import replace

from conversion.schemes.merging import with_additions_of, with_punctuation_of
from conversion.schemes.rulefiles import BUILT_IN, load_rules, write_rules
from conversion.schemes.rules import RuleSet
from conversion.ud import supports_ud
from treebrowser.corpora.access import Request, corpus_view
from treebrowser.corpora.models import Corpus, Role
from treebrowser.rules.describing import changes_between, settings_of, style_of
from treebrowser.rules.forms import RuleSetForm, UploadForm
from treebrowser.rules.jobs import COUNT, counting_job, start_preview
from treebrowser.rules.planners import Rules, keeping_additions
from treebrowser.rules.usage import RuleUsage, by_rule
from treebrowser.ui.downloads import download


@corpus_view(Role.VIEWER)
def rules(request: Request, corpus: Corpus) -> HttpResponse:
    usage = RuleUsage(corpus).if_quick()
    context = {
        "version": corpus.rule_version,
        "rows": by_rule(corpus.rules, usage)
        if usage is not None
        else [(rule, None) for rule in corpus.rules.rules],
        "failing": corpus.failing_count(),
        "usage": usage,
        "counting": None if usage is not None else counting_job(corpus, COUNT, request.user),
        "style": style_of(corpus.rules.style),
        "settings": settings_of(corpus.rules),
    }
    return render(request, "rules/rules.html", context)


@corpus_view(Role.OWNER)
def edit(request: Request, corpus: Corpus, change_set_id: int | None = None) -> HttpResponse:
    """Starts from the current rules, or from those of a preview."""
    previews = corpus.change_sets.filter(kind=Rules.kind)
    start = (
        Rules(get_object_or_404(previews, pk=change_set_id)).on_top_of(corpus.rules.scheme)
        if change_set_id
        else corpus.rules
    )
    usage = RuleUsage(corpus).if_quick() if request.method == "GET" and not change_set_id else None
    fires = dict(reversed(by_rule(corpus.rules, usage))) if usage else {}
    form = RuleSetForm(start, request.POST if request.method == "POST" else None, fires)
    if form.is_valid():
        return _preview_of(request, form.rules)
    return render(request, "rules/edit.html", {"form": form})


@corpus_view(Role.OWNER)
def switch(request: Request, corpus: Corpus) -> HttpResponse:
    if (name := request.POST.get("name")) in BUILT_IN:
        chosen, own = load_rules(name), corpus.rules.scheme
        scheme = with_punctuation_of(own, with_additions_of(own, chosen.scheme))
        target = corpus.rules.target if supports_ud(chosen) else chosen.target
        chosen = replace(chosen, style=corpus.rules.style, scheme=scheme, target=target)
        return _preview_of(request, chosen, f"Switched to {name}")
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        file = form.cleaned_data["file"]
        # What the file says of a value counts, and what it leaves unsaid stays.
        scheme = with_additions_of(file.scheme, keeping_additions(corpus, file).scheme)
        return _preview_of(request, replace(file, scheme=scheme), f"From {request.FILES['file']}")
    context = {"form": form, "built_in": map(load_rules, BUILT_IN)}
    return render(request, "rules/switch.html", context)


@corpus_view(Role.VIEWER)
def versions(request: Request, corpus: Corpus) -> HttpResponse:
    saved = corpus.rule_versions.select_related("author").order_by("-number")
    rows = [
        (version, changes_between(earlier.rules, version.rules) if earlier else [])
        for version, earlier in pairwise([*saved, None])
        if version
    ]
    return render(request, "rules/versions.html", {"rows": rows})


@require_POST
@corpus_view(Role.OWNER)
def roll_back(request: Request, corpus: Corpus, number: int) -> HttpResponse:
    version = get_object_or_404(corpus.rule_versions, number=number)
    return _preview_of(
        request, keeping_additions(corpus, version.rules), f"Back to version {number}"
    )


@corpus_view(Role.VIEWER)
def rule_file(request: Request, corpus: Corpus, number: int) -> HttpResponseBase:
    version = get_object_or_404(corpus.rule_versions, number=number)
    return download(write_rules(version.rules), f"{corpus}-rules-{number}.toml")


def _preview_of(request: Request, proposed: RuleSet, note: str = "") -> HttpResponse:
    return redirect(start_preview(request.corpus, proposed, request.user, note))
