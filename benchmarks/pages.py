"""The pages of a large corpus with a long log."""

from random import Random

from django.contrib.auth.models import User
from django.db import connection
from django.urls import reverse

from benchmarks.bench import Bench, p95
from benchmarks.web import serving
from conversion.edits import Edit, SetLabel, SetLemma
from conversion.parallel import batched
from treebrowser.corpora.changes import commit
from treebrowser.corpora.models import Corpus
from treebrowser.corpora.steps import edit_step
from treebrowser.corpora.worklist import STATUSES

_ANNOTATORS = 10


def run(bench: Bench) -> None:
    corpus = worked_corpus(bench)
    size = f"{corpus.sentence_count():,}; {corpus.edits.count():,} edits"
    worklist, random = corpus.get_absolute_url(), Random(1)
    keys = random.sample(list(corpus.sentences().values_list("pk", flat=True)), 60)
    lists = [f"?status={status}" for status in STATUSES] + ["?code=no-head", f"?after=1.{keys[0]}"]
    pages = {
        "Worklist, under each filter": [worklist + query for query in lists] * 5,
        "Sentence": [reverse("sentence", args=[corpus.pk, key]) for key in keys],
        "Statistics": [
            reverse(f"review:{name}", args=[corpus.pk])
            for name in ("statistics", "log", "failures")
        ]
        * 10,
        "Admin: Table 4 and the log": [
            reverse(f"admin:review_{name}_changelist") for name in ("table4", "editlog")
        ]
        * 15,
        "Corpora, download and review queue": [
            reverse("home"),
            *(reverse(name, args=[corpus.pk]) for name in ("exchange:export", "review:queue")),
        ]
        * 10,
    }
    vacuum()  # one that directly follows the edits can leave most pages to be read for a count
    with serving() as web:
        for name, paths in pages.items():
            web.request(paths[0])
            bench.report(f"{name}, p95", size, p95(map(web.request, paths)), "100 ms")


def worked_corpus(bench: Bench) -> Corpus:
    """The large corpus, with one logged edit for every five sentences."""
    corpus, random = bench.stored(bench.size * 10), Random(1)
    if corpus.edits.count() >= bench.size * 2:
        return corpus
    people = [User.objects.get_or_create(username=f"annotator{n}")[0] for n in range(_ANNOTATORS)]
    keys = random.sample(list(corpus.sentences().values_list("pk", flat=True)), bench.size)
    for part in batched(keys):
        steps = []
        for sentence in corpus.sentences().filter(pk__in=part):
            word = random.choice(sentence.tree.tokens)
            label = "MO" if word.label != "MO" else "NK"
            edits: list[Edit] = [SetLabel(word.id, label), SetLemma(word.id, f"{word.form}.")]
            steps.append(edit_step(sentence, edits))
        commit(corpus, steps, random.choice(people))
    vacuum()
    return corpus


def vacuum() -> None:
    """PostgreSQL would do so by itself, in the midst of the timing."""
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM (ANALYZE)")
