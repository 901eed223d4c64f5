"""Searches and previews of rules, through the real server."""

from functools import partial
from urllib.parse import urlencode
from uuid import uuid4

from django.urls import reverse
from msgspec.structs import replace

from benchmarks.bench import Bench, seconds
from benchmarks.web import Web, finished, serving
from conversion.schemes.rules import RuleSet
from treebrowser.corpora.models import Corpus
from treebrowser.rules.jobs import start_preview
from treebrowser.search.examples import EXAMPLES

_QUERIES = ["nicht", "in der", '[cat="S"] >* [pos="NN"]', *EXAMPLES.values()]


def run(bench: Bench) -> None:
    # Its own, since it must be freshly imported and is edited here.
    corpus = bench.imported(bench.file(), f"searched-{uuid4()}", bench.rules)
    page = reverse("search:search", args=[corpus.pk])
    paths = [f"{page}?{urlencode({'q': query})}" for query in _QUERIES]
    _first_search(bench, "after an import", paths[2])
    numbers = range(1, bench.size, 25)
    facts = bench.scratch / "lemmas.pl"
    facts.write_text("".join(f"correct_lemma({n},1,neu).\n" for n in numbers))
    bench.command("correct", corpus.name, facts)
    _first_search(bench, f"after edits in {len(numbers):,} sentences", paths[2])
    with serving() as web:
        web.request(paths[0])
        times = sorted(map(web.request, paths))
        measured = f"{times[len(times) // 2]:.2f} s; the slowest {times[-1]:.2f} s"
        bench.report(f"A search, median of {len(times)} queries", bench.size, measured, "1 s")
        for name, rules in _changes(corpus.rules).items():
            taken = seconds(partial(_preview, web, corpus, rules))
            bench.report(f"Preview of {name}", bench.size, f"{taken:.1f} s", "5 s")
    usage = bench.command("search", '[cat="NP"] > [pos="ADJA"]', bench.file())
    bench.report("`search`", bench.size, bench.in_yardsticks(usage))


def _first_search(bench: Bench, when: str, path: str) -> None:
    with serving() as web:
        taken = web.request(path)
    bench.report(f"The first search after a start, {when}", bench.size, f"{taken:.2f} s", "1 s")


def _changes(rules: RuleSet) -> dict[str, RuleSet]:
    def picking_right(category: str) -> RuleSet:
        table = [replace(r, pick="right") if category in r.categories else r for r in rules.rules]
        return replace(rules, rules=tuple(table))

    return {
        "other rules for AP": picking_right("AP"),
        "other rules for NP": picking_right("NP"),
        "another style": replace(rules, style=replace(rules.style, punctuation="previous")),
    }


def _preview(web: Web, corpus: Corpus, rules: RuleSet) -> None:
    """From queueing the job to the end of the page that shows its result."""
    web.request(finished(start_preview(corpus, rules, web.user, "")).result["url"])
