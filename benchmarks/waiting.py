"""How long people wait while someone else's long work is under way."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from random import Random
from uuid import uuid4

import msgspec
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import reverse

from benchmarks.bench import Bench, seconds
from benchmarks.web import Web, finished, serving
from treebrowser.corpora.jobs import APPLY, PLAN_UNDO
from treebrowser.corpora.models import Corpus, Role
from treebrowser.jobs import queue
from treebrowser.jobs.models import Job
from treebrowser.jobs.uploads import queue_with_uploads

_CORRECTIONS = 10_000
_AT_ONCE = 8
_SECONDS_BETWEEN_PROBES = 0.25
_SLOW_QUERY = "#a:[T] .* #b:[T] & #b .* #c:[T] & #c .* #d:[T]"


def run(bench: Bench) -> None:
    # This changes its corpora, so they are its own.
    corpus = bench.imported(bench.file(), f"busy-{uuid4()}", bench.rules)
    other = bench.imported(bench.file(1_000), f"quiet-{uuid4()}", bench.rules)
    newer, facts = bench.scratch / "newer.xml", bench.scratch / "facts.pl"
    newer.write_bytes(bench.file().read_bytes().replace(b'pos="ART"', b'pos="DET"'))
    numbers = range(1, min(_CORRECTIONS, bench.size) + 1)
    facts.write_text("".join(f"correct_lemma({n},2,neu).\n" for n in numbers))
    viewer = User.objects.create(username=f"viewer-{uuid4()}")
    corpus.memberships.create(user=viewer, role=Role.VIEWER)
    download = reverse("exchange:export", args=[corpus.pk], query={"to": "tigerxml", "download": 1})
    search = reverse("search:search", args=[corpus.pk], query={"q": _SLOW_QUERY})

    with serving() as web:
        works: dict[str, Callable[[], object]] = {
            "Nothing": partial(time.sleep, 5),
            "`update` that changes most sentences": partial(
                bench.command, "update", corpus.name, newer
            ),
            "Undoing it": partial(_undo, web, corpus),
            f"`correct` with {len(numbers):,} corrections": partial(
                bench.command, "correct", corpus.name, facts
            ),
            "Undoing them": partial(_undo, web, corpus),
            "Importing another corpus": partial(
                bench.imported, bench.file(), f"new-{uuid4()}", bench.rules
            ),
            "`release`": partial(bench.command, "release", corpus.name, "1"),
            "Eight downloads by one viewer": partial(_at_once, web, viewer, download),
            "Eight slow searches by one viewer": partial(_at_once, web, viewer, search),
        }
        for title, work in works.items():
            with _probing(web, corpus, other) as longest:
                taken = seconds(work)
            bench.report(title, bench.size, _in_words(taken, longest), "1 s elsewhere; 2 s in it")
        with _probing(web, corpus, other) as longest:
            taken = _upload_beside_long_jobs(bench, web, corpus)
        bench.report("An upload beside three audits", 1_000, _in_words(taken, longest))


def _in_words(taken: float, longest: dict[str, float]) -> str:
    waits = "; ".join(f"{name} {wait:.2f} s" for name, wait in longest.items())
    return f"{taken:.1f} s. The longest: {waits}"


@contextmanager
def _probing(web: Web, corpus: Corpus, other: Corpus) -> Iterator[dict[str, float]]:
    """Yields the longest wait of each kind of request, which are made all the while."""
    probes: dict[str, Callable[[Web], float]] = {
        "edit elsewhere": _editing(other),
        "edit in it": _editing(corpus),
        "login page": lambda client: client.answer(reverse("accounts:login"))[0],
    }
    longest, ended = dict.fromkeys(probes, 0.0), threading.Event()

    def probe(name: str) -> None:
        client = Web(web.port, web.user)
        while not ended.wait(_SECONDS_BETWEEN_PROBES):
            longest[name] = max(longest[name], probes[name](client))
        connection.close()

    with ThreadPoolExecutor(len(probes)) as pool:
        running = [pool.submit(probe, name) for name in probes]
        try:
            yield longest
        finally:
            ended.set()
    for each in running:
        each.result()


def _editing(corpus: Corpus) -> Callable[[Web], float]:
    keys, random = list(corpus.sentences().values_list("pk", flat=True)), Random(1)

    def edit(client: Web) -> float:
        sentence = corpus.all_sentences.get(pk=random.choice(keys))
        edits = [{"op": "set-lemma", "node": sentence.tree.tokens[0].id, "value": uuid4().hex}]
        body = msgspec.json.encode(
            {"request": uuid4(), "version": sentence.version, "edits": edits}
        )
        taken, status = client.answer(f"{sentence.get_absolute_url()}change/", body)
        if status not in (200, 409, 503):  # saved, overtaken, or told to wait
            raise RuntimeError(f"an edit was answered with {status}")
        return taken

    return edit


def _undo(web: Web, corpus: Corpus) -> None:
    """As its page has it done."""
    last = corpus.change_sets.latest("pk")
    finished(queue.enqueue(PLAN_UNDO, "Planning", web.user, corpus, key=last.pk))
    undoing = last.undoings.get()
    finished(queue.enqueue(APPLY, "Undoing", web.user, corpus, key=undoing.pk, seen=None))


def _at_once(web: Web, user: User, path: str) -> None:
    """Each asks again when it is told to wait, as a browser does."""

    def fetch(client: Web) -> None:
        while client.answer(path)[1] == 503:
            time.sleep(2)

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        list(pool.map(fetch, [Web(web.port, user) for _ in range(_AT_ONCE)]))


def _upload_beside_long_jobs(bench: Bench, web: Web, corpus: Corpus) -> float:
    audits = [queue.enqueue("audit", "Auditing", web.user, corpus) for _ in range(3)]
    time.sleep(5)
    start = time.perf_counter()
    job = Job(kind="inspect", title="Reading", author=web.user, arguments={"encoding": ""})
    finished(queue_with_uploads(job, [SimpleUploadedFile("a.xml", bench.file(1_000).read_bytes())]))
    taken = time.perf_counter() - start
    for audit in audits:
        queue.cancel(audit)
    return taken
