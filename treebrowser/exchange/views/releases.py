"""Making, downloading and comparing releases."""

import tempfile
from collections import Counter
from difflib import unified_diff
from typing import Any

from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from conversion.formats.conll.dialects import UD
from conversion.ud import supports_ud
from treebrowser.corpora import blobs
from treebrowser.corpora.access import Request, corpus_view
from treebrowser.corpora.models import Corpus, Role
from treebrowser.corpora.pictures import Side, before_and_after
from treebrowser.exchange import exporting
from treebrowser.exchange.choosing import NOT_ACCEPTED, Choice
from treebrowser.exchange.conflicts import in_conflict
from treebrowser.exchange.dependency_exports import left_out
from treebrowser.exchange.forms import ReleaseForm
from treebrowser.exchange.models import Release
from treebrowser.exchange.releases import comparing, storage
from treebrowser.exchange.releases.holdings import held_edits, held_lines, held_tree
from treebrowser.exchange.releases.manifest import Manifest, manifest_of
from treebrowser.exchange.ud_failures import ud_failures
from treebrowser.jobs.queue import enqueue
from treebrowser.review.statistics import TABLE_4
from treebrowser.ui.downloads import download
from treebrowser.ui.paging import PAGE_SIZE, Page, number_in
from treebrowser.ui.waiting import heavy_work


@corpus_view(Role.VIEWER, to_post=Role.OWNER)
def releases(request: Request, corpus: Corpus) -> HttpResponse:
    form = ReleaseForm(corpus, request.POST or None)
    if form.is_valid():
        title = f"Releasing {corpus} {form.cleaned_data['name']}"
        return redirect(enqueue("release", title, request.user, corpus, **form.cleaned_data))
    reviewed = Choice(reviewed_only=True, with_proposed=True)
    context = {
        "form": form,
        "releases": corpus.releases.select_related("author"),
        "left_out": left_out(corpus, Choice(with_proposed=True)).count,
        "left_out_if_reviewed_only": left_out(corpus, reviewed).count,
        "unapproved": Choice(reviewed_only=True).as_imported(corpus).count,
        "in_conflict": in_conflict(corpus).count,
        "proposed": corpus.proposed_sentences().count,
        "ud_failures": lambda: ud_failures(corpus) if supports_ud(corpus.rules) else {},
    }
    return render(request, "exchange/releases.html", context)


@corpus_view(Role.VIEWER)
def release(request: Request, corpus: Corpus, release_id: int) -> HttpResponse:
    found = get_object_or_404(corpus.releases, pk=release_id)
    manifest = manifest_of(found)
    titles = {name: known.title for name, known in exporting.FORMATS.items()}
    table_4 = _table_4(found)
    context = {
        "release": found,
        "manifest": manifest,
        "facts": _facts(manifest),
        "table_4": table_4,
        "overcounted": sum(manifest.edits.values()) - table_4["all edits"],
        "exports": [(titles.get(file.format, file.format), file) for file in manifest.exports],
        "has_withheld": any(omission.reason == NOT_ACCEPTED for omission in manifest.left_out),
        "previous": corpus.releases.filter(pk__lt=found.pk).first(),
        "page": _page(request, manifest.left_out + manifest.also_left_out_of_ud),
    }
    return render(request, "exchange/release.html", context)


@corpus_view(Role.VIEWER)
def file(request: Request, corpus: Corpus, release_id: int, to: str) -> HttpResponseBase:
    files = get_object_or_404(corpus.releases, pk=release_id).files
    found = get_object_or_404(files.exclude(format=storage.CONTENTS), format=to)
    out = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    with heavy_work(request):
        blobs.copy(found.content, out)
    return download(out, found.name, "application/octet-stream")


@corpus_view(Role.VIEWER)
def comparison(request: Request, corpus: Corpus) -> HttpResponse:
    old, new = _chosen(request, corpus)
    differences = list(comparing.compare(old, new))
    counts = Counter(difference.kind for difference in differences)
    if (kind := request.GET.get("kind")) in counts:
        differences = [difference for difference in differences if difference.kind == kind]
    page = _page(request, differences)
    keys = [difference.key for difference in page.rows]
    texts = dict(corpus.all_sentences.filter(pk__in=keys).values_list("pk", "text"))
    before, after = manifest_of(old), manifest_of(new)
    rules = unified_diff(before.rules.file.splitlines(), after.rules.file.splitlines(), n=0)
    context = {
        "old": old,
        "new": new,
        "tables": {
            "Release": _differing(_facts(before), _facts(after)),
            "Table 4": _differing(_table_4(old), _table_4(new)),
        },
        "rule_changes": [line for line in list(rules)[2:] if not line.startswith("@@")],
        "total": counts.total(),
        "kinds": [
            (key, title, counts[key]) for key, title in comparing.KINDS.items() if counts[key]
        ],
        "page": page,
        "rows": [(row, comparing.KINDS[row.kind], texts.get(row.key)) for row in page.rows],
    }
    return render(request, "exchange/release_comparison.html", context)


@corpus_view(Role.VIEWER)
def sentence(request: Request, corpus: Corpus, sentence_id: int) -> HttpResponse:
    found = get_object_or_404(corpus.all_sentences, pk=sentence_id)

    def side(release: Release) -> Side:
        line = next((line for line in held_lines(release) if line.key == found.pk), None)
        if line is None:
            raise Http404
        title = f"In {release}" + ", as imported" * bool(line.as_imported)
        return Side(title, held_tree(release, line, found), release.rules.rules)

    old, new = _chosen(request, corpus)
    pictures = before_and_after(side(old), side(new))
    context = {"sentence": found, "old": old, "new": new, "pictures": pictures}
    return render(request, "exchange/release_sentence.html", context)


def _chosen(request: Request, corpus: Corpus) -> tuple[Release, Release]:
    old, new = (
        get_object_or_404(corpus.releases, pk=number_in(request, n)) for n in ("old", "new")
    )
    return old, new


def _facts(manifest: Manifest) -> dict[str, str]:
    has_ud = any(file.format == UD.name for file in manifest.exports)
    return {
        "Sentences": f"{manifest.sentences:,}",
        "Left out": f"{len(manifest.left_out):,}",
        "Also left out of UD": f"{len(manifest.also_left_out_of_ud):,}" if has_ud else "has no UD",
        "Source files": f"{len(manifest.sources):,}",
        "Rules": f"{manifest.rules.name}, version {manifest.rules.version}",
        "Only untouched and approved": "yes" if manifest.options["reviewed_only"] else "no",
        "Also proposed sentences": "yes" if manifest.options.get("with_proposed") else "no",
        "Licence": manifest.licence or "none given",
        "Citation": manifest.citation or "none given",
        "Made with": manifest.product,
    }


def _table_4(release: Release) -> dict[str, int]:
    edits = held_edits(release)
    return {line: sum(edits.get(row, 0) for row in rows) for line, rows in TABLE_4.items()}


def _differing(old: dict[str, Any], new: dict[str, Any]) -> list[tuple[str, Any, Any]]:
    return [(name, old[name], value) for name, value in new.items() if value != old[name]]


def _page(request: Request, rows: list[Any]) -> Page[Any]:
    """A release's lists never change, so a position in one is as good as a key."""
    end = (number_in(request, "after") or 0) + PAGE_SIZE
    return Page(rows[end - PAGE_SIZE : end], end if end < len(rows) else None)
