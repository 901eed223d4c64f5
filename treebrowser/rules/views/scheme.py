"""A corpus's tags, categories and labels: how often each is used, and an owner's edits."""

import re
from collections import Counter
from typing import NamedTuple
from urllib.parse import urlencode

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from msgspec.structs import replace

from conversion.query.query import quoted
from conversion.schemes.scheme import KINDS, SINGULAR, Kind, Scheme
from conversion.schemes.uses import is_outside
from treebrowser.corpora.access import Request, corpus_view
from treebrowser.corpora.models import Corpus, Role
from treebrowser.corpora.revisions import locked
from treebrowser.corpora.schemes import amend_scheme
from treebrowser.rules.describing import GUIDELINES
from treebrowser.rules.jobs import COUNT_VALUES, counting_job, start_preview
from treebrowser.rules.scheme_form import SchemeForm, key_of
from treebrowser.rules.usage import Usage, ValueUsage

_MOST_OUTSIDE = 200


class Outside(NamedTuple):
    value: str
    key: str
    uses: int
    search: str
    nearest: str | None


@corpus_view(Role.VIEWER, to_post=Role.OWNER)
def scheme(request: Request, corpus: Corpus, kind: Kind = "tags") -> HttpResponse:
    if kind not in KINDS:
        raise Http404
    if request.method != "POST":
        return _page(request, corpus, SchemeForm(corpus.rules.scheme, kind), [])
    with locked(corpus) as latest:
        form = SchemeForm(latest.rules.scheme, kind, request.POST)
        if not (errors := form.errors()):
            amend_scheme(latest, form.edited())
    if errors:
        return _page(request, latest, form, errors)
    if form.edited().unusual_tags != latest.rules.scheme.unusual_tags:
        proposed = replace(latest.rules, scheme=form.edited())
        return redirect(start_preview(latest, proposed, request.user, "Other punctuation"))
    messages.success(request, f"The {kind} are saved.")
    return redirect(request.path)


def _page(request: Request, corpus: Corpus, form: SchemeForm, errors: list[str]) -> HttpResponse:
    usage, kind = ValueUsage(corpus).if_quick(), form.kind
    outside = {each: _outside(corpus, each, usage or {}) for each in KINDS}
    uses = _uses(form.scheme, kind, usage or {})
    context = {
        "kind": kind,
        "singular": SINGULAR[kind],
        "guidelines": GUIDELINES[form.scheme.guidelines],
        "tabs": [(each, bool(form.scheme.entries(each)) * len(outside[each])) for each in KINDS],
        "form": form,
        "errors": errors,
        "is_open": not form.scheme.entries(kind),
        "rows": [(row, uses[row.value], _search(corpus, kind, row.value)) for row in form.rows()],
        "outside": [
            Outside(v, key_of(v), uses[v], _search(corpus, kind, v), form.scheme.nearest(kind, v))
            for v in sorted(outside[kind], key=lambda v: (-uses[v], v))[:_MOST_OUTSIDE]
        ],
        "not_shown": max(len(outside[kind]) - _MOST_OUTSIDE, 0),
        "counting": counting_job(corpus, COUNT_VALUES, request.user) if usage is None else None,
    }
    return render(request, "rules/scheme.html", context)


def _uses(scheme: Scheme, kind: Kind, usage: Usage) -> Counter[str]:
    uses = Counter[str]()
    for name, count in usage.items():
        its_kind, _, value = name.partition(" ")
        if its_kind == kind:
            uses[scheme.listed_as(kind, value)] += count
    return uses


def _outside(corpus: Corpus, kind: Kind, usage: Usage) -> list[str]:
    """Where the scheme lists nothing, all that is in use."""
    rules = corpus.rules
    is_open = not rules.scheme.entries(kind)
    return [v for v in _uses(rules.scheme, kind, usage) if is_open or is_outside(rules, kind, v)]


def _search(corpus: Corpus, kind: Kind, value: str) -> str:
    if kind == "labels":
        label = re.sub(r"^\d|[^\w-]", r"\\\g<0>", value)
        query = f"(#parent >{label} #node) | (#node >~{label} #parent)"
    elif kind == "categories" and corpus.rules.scheme.listed_as(kind, f"{value}=") == value:
        query = f"[cat=/{re.escape(value).replace('/', '[/]')}(=.*)?/]"
    else:
        query = f"[{'pos' if kind == 'tags' else 'cat'}={quoted(value)}]"
    return f"{reverse('search:search', args=[corpus.pk])}?{urlencode({'q': query})}"
