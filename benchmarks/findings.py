"""Suggestions, and the pages of findings and groups, through the real server."""

from urllib.parse import urlencode

from django.urls import reverse

from benchmarks.bench import Bench, in_ms, p95, seconds
from benchmarks.diagnosis import varied
from benchmarks.web import Web, serving
from treebrowser.corpora.change_sets.proposing import cases_of
from treebrowser.corpora.models import Corpus
from treebrowser.findings.groups import Group, groups_of_findings
from treebrowser.findings.learning import current_audit
from treebrowser.findings.open_findings import Findings, ranked
from treebrowser.ui.paging import PAGE_SIZE

_GROUPS_APPLIED = 6
_FORM = "application/x-www-form-urlencoded"


def run(bench: Bench) -> None:
    corpus = bench.imported(varied(bench), f"varied-{bench.size}", bench.rules)
    corpus.audits.all().delete()
    corpus.jobs.all().delete()
    with serving() as web:
        _suggestions(bench, web, corpus)
        _lists(bench, web, corpus)
        _after_applying(bench, web, corpus)


def _suggestions(bench: Bench, web: Web, corpus: Corpus) -> None:
    failing = sorted(set(corpus.failures().values_list("sentence", flat=True)))[:200]
    pages = [reverse("findings:suggestions", args=[corpus.pk, key]) for key in failing]
    web.request(corpus.get_absolute_url())
    first = web.request(pages[0])
    bench.report("The first suggestions after an import", bench.size, in_ms(first), "200 ms")
    taken = seconds(lambda: web.wait_for_jobs(corpus))
    bench.report("The audit that this starts, as a job", bench.size, f"{taken:.1f} s", "60 s")
    first = web.request(pages[0])
    bench.report("The first suggestions after an audit", bench.size, in_ms(first), "200 ms")
    bench.report("Suggestions, p95", bench.size, p95(map(web.request, pages)), "200 ms")


def _lists(bench: Bench, web: Web, corpus: Corpus) -> None:
    found = Findings(corpus, current_audit(corpus))
    ranks = ranked(found.listed(), None, bench.size)
    codes = sorted({tally.code for tally in found.tallies()})
    queries = {
        "findings": [
            *([{}, {"dismissed": "1"}] * 5),
            *({"code": code} for code in codes),
            *({"after": str(rank)} for rank in ranks[:: len(ranks) // 20 + 1]),
        ],
        "groups": [{"of": "failures"}] * 10
        + [{"of": "findings", "after": str(n * PAGE_SIZE)} for n in range(5)] * 4,
    }
    for name, asked in queries.items():
        paths = [reverse(f"findings:{name}", args=[corpus.pk], query=query) for query in asked]
        title = f"The {name.capitalize()} page, under each filter and on late pages, p95"
        bench.report(title, f"{len(ranks):,} findings", p95(map(web.request, paths)), "100 ms")


def _after_applying(bench: Bench, web: Web, corpus: Corpus) -> None:
    """This leaves the largest groups repaired, in a corpus that no other topic reads."""
    groups = groups_of_findings(corpus, Findings(corpus, current_audit(corpus)).tallies())
    largest = sorted((g for g in groups.values() if g.is_shared), key=lambda group: -group.size)
    pages = [
        reverse("findings:findings", args=[corpus.pk]),
        reverse("findings:groups", args=[corpus.pk], query={"of": "findings"}),
    ]
    applying, viewing = [], []
    for number, group in enumerate(largest[:_GROUPS_APPLIED]):
        applying.append(_apply(web, group))
        viewing.append(web.request(pages[number % 2]))
    if applying:
        title = f"Applying one of the {len(applying)} largest groups, the slowest"
        bench.report(title, bench.size, in_ms(max(applying)))
        title = "The first view of Findings or Groups after that, the slowest"
        bench.report(title, bench.size, in_ms(max(viewing)), "100 ms")


def _apply(web: Web, group: Group) -> float:
    """With all the cases of its first page ticked."""
    web.request(group.url)
    preview = group.corpus.change_sets.latest("pk")
    cases = [case.id for proposal in preview.proposals.all() for case in cases_of(proposal)]
    form = urlencode({"seen": preview.revision, "case": cases}, doseq=True)
    taken, _ = web.answer(preview.get_absolute_url(), form.encode(), _FORM)
    preview.refresh_from_db()
    if preview.is_proposed:
        raise RuntimeError(f"{preview} was not applied")
    return taken
