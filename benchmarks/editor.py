"""How long an edit takes: at the server, and from the key to the new picture."""

import shutil
from collections.abc import Sequence
from itertools import islice
from random import Random
from statistics import median
from urllib.parse import urlencode
from uuid import uuid4

import msgspec
from django.db.models.functions import Length
from django.urls import reverse
from playwright.sync_api import sync_playwright

from benchmarks.bench import Bench, in_ms, p95
from benchmarks.pages import worked_corpus
from benchmarks.web import Web, serving
from conversion.drawing import LAPTOP_CANVAS
from conversion.edits import SetLabel
from treebrowser.corpora.models import Corpus, StoredSentence
from treebrowser.editor.requests import ChangeRequest

_LONG = 80
# The milliseconds to the frame of the first picture, and from the last key to that of the next.
_STOPWATCH = """
let start = 0;
window.laps = [];
addEventListener("keydown", (event) => {
    start = event.timeStamp;
    laps.splice(1);
}, {capture: true});
const stop = () => laps.push(performance.now() - start);
new MutationObserver((changes) => {
    if (changes.some(({target, addedNodes}) => target.id === "stage" && addedNodes.length))
        requestAnimationFrame(() => setTimeout(stop));
}).observe(document, {childList: true, subtree: true});
"""


def run(bench: Bench) -> None:
    large, random = worked_corpus(bench), Random(1)
    size = large.sentence_count()
    with serving() as web:
        times = edit_each(web, sample(large, 300, random), random)
        bench.report("One edit at the server, p95", size, p95(times), "30 ms")
        if bench.data:
            squoia = bench.imported(bench.data / "squoia", "squoia", "smultron")
            times = edit_each(web, sample(squoia, 300, random), random)
            bench.report("One edit at the server, p95", "SQUOIA", p95(times), "50 ms")
            by_length = squoia.sentences().order_by(Length("text").desc())
            long = [s for s in islice(by_length, 30) if len(s.tree.tokens) >= _LONG]
            lengths = sorted(len(sentence.tree.tokens) for sentence in long)
            times = edit_each(web, long * (60 // len(long)), random)
            words = f"SQUOIA, {lengths[0]} to {lengths[-1]} words"
            bench.report(
                "The same on long sentences, beside the large corpus", words, p95(times), "80 ms"
            )
        # Opening a sentence would start the first audit, which then shares the cores.
        corpus, size = bench.stored(), bench.size
        web.request(reverse("findings:findings", args=[corpus.pk]))
        web.wait_for_jobs(corpus)
        opening, editing = _in_the_browser(web, sample(corpus, 60, random))
        bench.report("From opening a sentence to its picture, p95", size, p95(opening))
        bench.report("From key press to new picture, p95", size, p95(editing), "50 ms")
        bench.report("The same, median", size, in_ms(median(editing)))


def sample(corpus: Corpus, count: int, random: Random) -> list[StoredSentence]:
    keys = random.sample(list(corpus.sentences().values_list("pk", flat=True)), count)
    return list(corpus.sentences().filter(pk__in=keys))


def edit_each(web: Web, sentences: Sequence[StoredSentence], random: Random) -> list[float]:
    times = []
    for stale in sentences:
        sentence = StoredSentence.objects.get(pk=stale.pk)
        word = random.choice(sentence.tree.tokens)
        edit = SetLabel(word.id, "MO" if word.label != "MO" else "NK")
        body = msgspec.json.encode(ChangeRequest(uuid4(), sentence.version, edits=[edit]))
        view = urlencode({**LAPTOP_CANVAS, "focus": word.id})  # so a long sentence is folded
        times.append(web.request(f"{sentence.get_absolute_url()}change/?{view}", body))
    return times


def _in_the_browser(
    web: Web, sentences: Sequence[StoredSentence]
) -> tuple[list[float], list[float]]:
    """The seconds until each sentence's first picture, and those from a key to its second."""
    opening, editing = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=web.url, viewport={"width": 1366, "height": 768})
        page.add_init_script(_STOPWATCH)
        page.context.add_cookies(
            [{"name": n, "value": v, "url": web.url} for n, v in web.cookies.items()]
        )
        for sentence in sentences:
            word = sentence.tree.tokens[0]
            page.goto(f"{sentence.get_absolute_url()}?node={word.id}", wait_until="networkidle")
            page.keyboard.type("l" + ("mo" if word.label != "MO" else "nk"), delay=100)
            page.keyboard.press("Enter")
            page.wait_for_timeout(300)  # asking at once would take a core from the edit
            first, second = page.wait_for_function("() => laps[1] && laps").json_value()[:2]
            opening.append(first / 1000)
            editing.append(second / 1000)
    return opening, editing
