"""The search page, and what can be done with its matches."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.safestring import SafeString
from django.views.decorators.http import require_POST

from conversion.errors import InputError
from conversion.query import Column, Query, QueryError, focus, parse
from conversion.tables import Cell, Table
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import Phrase, symbol
from treebrowser.corpora.access import Request, View, corpus_view
from treebrowser.corpora.change_sets.proposing import same_as, store
from treebrowser.corpora.highlighting import highlighted_text
from treebrowser.corpora.models import ChangeSet, Corpus, Role, StoredSentence
from treebrowser.corpora.reading import in_order
from treebrowser.corpora.selections import select
from treebrowser.search.examples import EXAMPLES
from treebrowser.search.forms import ReplacementForm
from treebrowser.search.planning import plan
from treebrowser.search.results import Results, find
from treebrowser.search.shards import catch_up
from treebrowser.ui.downloads import download_table
from treebrowser.ui.paging import PAGE_SIZE, number_in
from treebrowser.ui.waiting import BusyError, heavy_work

_VALUES_SHOWN = 30
_MATCHES_HIGHLIGHTED = 200  # in one sentence
_MATCHES_SPELLED_OUT = 3
_MOST_COLUMNS = 2


class Hit(NamedTuple):
    sentence: StoredSentence
    text: SafeString
    node: str  # to select in the editor
    matches: list[list[tuple[str, str]]]  # each node's name in the query, and what it is
    more: int


def with_query(view: Callable[..., HttpResponseBase]) -> View:
    """Hands the view the URL's query. One that is missing or refused gets the search page."""

    @wraps(view)
    def guarded(request: Request, corpus: Corpus, **arguments: Any) -> HttpResponseBase:
        text = request.GET.get("q", "").replace("\r\n", "\n").replace("\0", "")
        context: dict[str, Any] = {"text": text, "examples": EXAMPLES}
        try:
            if text.strip():
                with heavy_work(request):
                    return view(request, corpus, parse(text), **arguments)
        except BusyError:
            raise
        except QueryError as error:
            query, start, end = error.query, error.start, error.end
            context |= {
                "error": error.cause,
                "place": (query[:start], query[start:end], query[end:]),
            }
        except InputError as error:
            context["error"] = error.cause
        return render(request, "search/search.html", context)

    return guarded


@corpus_view(Role.VIEWER)
@with_query
def search(request: Request, corpus: Corpus, query: Query) -> HttpResponse:
    results = find(corpus, query, _columns(request, query))
    keys, places = results.after(number_in(request, "after") or 0)
    chosen = [" ".join(column) for column in results.columns]
    context = {
        "text": request.GET["q"],
        "examples": EXAMPLES,
        "results": results,
        "hits": _hits(corpus, results, keys[:PAGE_SIZE]),
        "page": {"next_after": places[PAGE_SIZE - 1] if len(keys) > PAGE_SIZE else None},
        "nodes": query.nodes,
        "hint": query.hint,
        "chosen": [*chosen, ""][:_MOST_COLUMNS],
        "counts": [
            (values, count, query.narrowed(results.columns, values))
            for values, count in results.commonest()[:_VALUES_SHOWN]
        ],
    }
    return render(request, "search/search.html", context)


@corpus_view(Role.VIEWER)
def prepare(request: Request, corpus: Corpus) -> HttpResponse:
    """The page asks for this, so that the index follows the edits while a query is typed."""
    with heavy_work(request):
        catch_up(corpus)
    return HttpResponse(status=204)


@corpus_view(Role.VIEWER)
@with_query
def counts(request: Request, corpus: Corpus, query: Query, extension: str) -> HttpResponseBase:
    results = find(corpus, query, _columns(request, query))
    header = [*(" ".join(column) for column in results.columns), "matches"]
    rows: list[list[Cell]] = [[*values, count] for values, count in results.commonest()]
    return download_table(Table(query.text, header, rows), f"{corpus} counts", extension)


@require_POST
@corpus_view(Role.VIEWER)
@with_query
def worklist(request: Request, corpus: Corpus, query: Query) -> HttpResponse:
    keys = find(corpus, query).matches
    return redirect(select(corpus, f"Matches of {_short(query)}", keys, query.text))


@corpus_view(Role.ANNOTATOR)
@with_query
def edit(request: Request, corpus: Corpus, query: Query) -> HttpResponse:
    """A form that is filled in leads to the preview; with `again`, back from it."""
    data = request.GET if "op" in request.GET else None
    form = ReplacementForm(data, initial={"node": query.nodes[-1].name})
    form.offer(query.nodes)
    results = find(corpus, query)
    if not form.is_valid() or "again" in request.GET:
        return render(
            request, "search/edit.html", {"query": query, "form": form, "results": results}
        )
    replacement, asked = form.replacement(), request.GET.dict()
    what = replacement.operation.title.format(replacement.argument)
    change_set = ChangeSet(
        corpus=corpus,
        kind="edits",
        title=f"{what} for {replacement.node} in {_short(query)}",
        author=request.user,
        arguments={"start": f"{request.path}?{urlencode(asked | {'again': 1})}"},
    )
    if stored := same_as(change_set):
        return redirect(stored)
    keys, _ = results.after(number_in(request, "after") or 0)
    proposals, last = plan(corpus, results.search, keys, replacement)
    if last:
        change_set.arguments["next"] = f"{request.path}?{urlencode(asked | {'after': last})}"
    return redirect(store(change_set, proposals))


def _columns(request: Request, query: Query) -> list[Column]:
    """Unless told, counts the last node by something that its description leaves open."""
    if asked := [text.partition(" ") for text in request.GET.getlist("by") if text]:
        return [Column(node, feature) for node, _, feature in asked[:_MOST_COLUMNS]]
    name, description, _ = query.nodes[-1]
    if description.startswith(('"', '[word="')):
        return [Column(name, "pos")]
    is_word = any(sign in description for sign in ("word", "pos", "lemma", "/"))
    return [Column(name, "word" if is_word and "cat" not in description else "label")]


def _hits(corpus: Corpus, results: Results, keys: list[int]) -> list[Hit]:
    sentences = in_order(corpus, keys)
    found = results.search.matches([s.tree for s in sentences], most=_MATCHES_HIGHLIGHTED)
    hits = []
    for sentence, matches in zip(sentences, found, strict=True):
        tree = Hierarchy(sentence.tree)
        nodes = [node for match in matches for node in match.values()]
        spelled = [
            [
                (name, ("" if isinstance(n, Phrase) else f"{symbol(n)} ") + tree.describe(n))
                for name, n in match.items()
            ]
            for match in matches[:_MATCHES_SPELLED_OUT]
        ]
        if nodes:  # unless it was edited this very moment
            more = max(results.matches[sentence.pk] - len(spelled), 0)
            hits.append(Hit(sentence, highlighted_text(tree, nodes), focus(matches), spelled, more))
    return hits


def _short(query: Query) -> str:
    line = " ".join(query.text.split())
    return line if len(line) <= 120 else f"{line[:119]}…"
