"""Reviewing and releases. The statistics pages and the admin are in `pages`."""

from django.db.models import Sum
from django.db.models.functions import Length
from django.urls import reverse

from benchmarks.bench import Bench, Usage, p95
from benchmarks.web import serving
from conversion.edits import SetLemma
from treebrowser.corpora.changes import commit
from treebrowser.corpora.models import BlobPart, Corpus
from treebrowser.corpora.steps import edit_step
from treebrowser.exchange.models import Release

_EDITED_BETWEEN_RELEASES = 1_000


def run(bench: Bench) -> None:
    corpus = bench.stored()
    old, usage = _release(bench, corpus)
    parts = BlobPart.objects.filter(blob__in=old.files.values("content"))
    stored = parts.aggregate(size=Sum(Length("data")))["size"] / 1e6
    measured = f"{bench.in_yardsticks(usage)}; stores {stored:.0f} MB"
    bench.report("`release`, all formats", bench.size, measured, "8 yardsticks")

    sentences = list(corpus.sentences().order_by("?")[:_EDITED_BETWEEN_RELEASES])
    lemmas = [SetLemma(s.tree.tokens[0].id, f"version{s.version + 1}") for s in sentences]
    commit(corpus, [edit_step(s, [e]) for s, e in zip(sentences, lemmas, strict=True)], None)
    new, _ = _release(bench, corpus)

    usage = bench.command("export", corpus.name, "--release", new.name, "-o", bench.scratch / "out")
    bench.report("`export --release` to CoNLL", bench.size, bench.in_yardsticks(usage))
    comparison = reverse("exchange:release_comparison", args=[corpus.pk])
    repairs = [reverse("review:repair", args=[corpus.pk, s.pk]) for s in sentences[:40]]
    with serving() as web:
        web.request(repairs[0])
        bench.report("A repair before and after, p95", bench.size, p95(map(web.request, repairs)))
        compared = web.p95(f"{comparison}?old={old.pk}&new={new.pk}", times=10)
        bench.report("Comparing two releases, p95", bench.size, compared)


def _release(bench: Bench, corpus: Corpus) -> tuple[Release, Usage]:
    name = str(corpus.releases.count() + 1)
    usage = bench.command("release", corpus.name, name)
    return corpus.releases.get(name=name), usage
