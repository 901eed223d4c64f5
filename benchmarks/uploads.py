"""Importing and releasing as the browser asks for them."""

import time
from uuid import uuid4

from django.urls import reverse

from benchmarks.bench import Bench
from benchmarks.web import Web, serving
from treebrowser.corpora.models import Corpus
from treebrowser.jobs.models import Job


def run(bench: Bench) -> None:
    name, yardstick = f"uploaded-{uuid4()}", bench.yardstick

    def timed(work: str, target: str, web: Web, path: str, **fields: object) -> Job:
        start = time.perf_counter()
        job = web.run_job(path, **fields)
        taken = time.perf_counter() - start
        bench.report(work, bench.size, f"{taken:.1f} s, {taken / yardstick:.1f} yardsticks", target)
        return job

    with serving() as web, bench.file().open("rb") as file:
        page = reverse("upload:upload")
        read = timed("An upload, until the choice of rules", "", web, page, uploads=file)
        page = read.result["url"]
        timed("Importing it", "3.5 yardsticks", web, page, name=name, rules=bench.rules)
        page = reverse("exchange:releases", args=[Corpus.objects.get(name=name).pk])
        timed("Releasing it", "8 yardsticks", web, page, name="1")
