"""Test sets: the speed of `profile`, `normalize` and `score`, and how well umlauts are restored."""

import re
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from django.urls import reverse

from benchmarks.bench import Bench, seconds
from benchmarks.web import serving
from conversion.evaluation.inputs import read_texts
from conversion.evaluation.profiling.profiles import profile
from conversion.evaluation.scoring.alignment import align
from conversion.evaluation.scoring.parses import read_output
from conversion.evaluation.spelling.normalizer import Normalizer
from conversion.formats.inputs import open_path
from conversion.progress import SILENT
from treebrowser.corpora.derived import InDatabase
from treebrowser.corpora.profile import ProfileOf
from treebrowser.studies.stored.outputs import ScoresOf, gold_parses, store_output
from treebrowser.studies.stored.spelling import PreviewOf

_FOLDS = 10
_SPELLED_OUT = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss"}
)


def run(bench: Bench) -> None:
    gold, output = bench.scratch / "gold.conllu", bench.scratch / "output.conllu"
    bench.command("convert", bench.file(), "--rules", bench.rules, "--to", "conllu", "-o", gold)
    output.write_text(_with_errors(gold.read_text("utf-8")), "utf-8")
    _commands(bench, gold, output)
    _pages(bench, output)
    if bench.data:
        right, tokens = umlaut_accuracy(bench.data / "pcc")
        work = "Umlauts and ß restored in PCC, by tenths of its files"
        bench.report(work, f"{tokens:,} tokens", f"{right / tokens:.2%} right", "99%")


def _commands(bench: Bench, gold: Path, output: Path) -> None:
    spelled_out = bench.scratch / "spelled-out.conllu"
    spelled_out.write_text(gold.read_text("utf-8").translate(_SPELLED_OUT), "utf-8")
    for name in ("profile", "normalize"):
        usage = bench.command(name, spelled_out, "--reference", gold, runs=2)
        work = f"`{name}` of CoNLL-U, with a reference of the same size"
        bench.report(work, bench.size, bench.in_yardsticks(usage), "3 yardsticks")
        usage = bench.command(name, bench.file())
        bench.report(f"`{name}` of TIGER-XML", bench.size, bench.in_yardsticks(usage))

    ours = bench.command("score", gold, output, runs=2).seconds
    reading = "read.Conllu", "zone=gold", f"files={gold}", "read.Conllu", "zone=pred"
    scenario = *reading, f"files={output}", "eval.Parsing", "gold_zone=gold"
    theirs = bench.command(*scenario, program="udapy", runs=2).seconds
    measured = f"{ours:.1f} s; udapi's `eval.Parsing` takes {theirs / ours:.1f} times as long"
    bench.report("`score`", bench.size, measured, "2 times")
    usage = bench.command("score", gold, output, "--compare", gold)
    bench.report("`score --compare`", bench.size, bench.in_yardsticks(usage))


def _pages(bench: Bench, file: Path) -> None:
    corpus = bench.stored()
    predicted = read_output(open_path(file, None, SILENT), corpus.rules, None)
    pairs = align(gold_parses(corpus, SILENT), predicted, SILENT)
    output = store_output(corpus, "output", None, ((gold.key, found) for gold, found in pairs))
    scores = ScoresOf(corpus, output.pk)
    pages: list[tuple[str, InDatabase[Any], str, list[int]]] = [
        ("Profile", ProfileOf(corpus), "profile", []),
        ("Normalisation", PreviewOf(corpus), "normalize", []),
        ("Scores", scores, "score", [output.pk]),
        ("Worst sentences", scores, "score_worst", [output.pk]),
    ]
    with serving() as web:
        for title, analysis, view, keys in pages:
            analysis.forget()
            counting = seconds(partial(analysis.current, SILENT))
            page = web.p95(reverse(f"studies:{view}", args=[corpus.pk, *keys]))
            measured = f"{page}, after a job of {counting:.1f} s"
            bench.report(f"{title} page", bench.size, measured, "100 ms")


def _with_errors(conllu: str) -> str:
    """A tenth of the tokens get another tag and label, and depend on the root instead."""
    random, blocks = Random(0), []
    for block in conllu.split("\n\n"):
        rows = [line.split("\t") for line in block.split("\n")]
        tokens = [row for row in rows if len(row) > 1]
        root = next((row[0] for row in tokens if row[6] == "0"), "")
        for row in tokens:
            if row[6] != "0" and random.random() < 0.1:
                row[4], row[6], row[7] = random.choice(tokens)[4], root, "mo"
        blocks.append("\n".join(map("\t".join, rows)))
    return "\n\n".join(blocks)


def umlaut_accuracy(folder: Path) -> tuple[int, int]:
    """How many tokens with ae, oe, ue or ss come out right, of how many.

    Each file is spelled out and restored, with the files of the other folds as the reference.
    """
    files = [list(read_texts([file], SILENT)) for file in open_path(folder, None, SILENT)]
    outcomes: Counter[bool] = Counter()
    for fold in range(_FOLDS):
        others = (file for number, file in enumerate(files) if number % _FOLDS != fold)
        reference = profile(text for file in others for text in file).forms
        texts = [text for file in files[fold::_FOLDS] for text in file]
        spelled_out = [
            text.with_columns(FORM=[form.translate(_SPELLED_OUT) for form in text.forms])
            for text in texts
        ]
        normalizer = Normalizer(["umlauts"], profile(spelled_out).forms, reference, {})
        for text, plain in zip(texts, spelled_out, strict=True):
            restored = normalizer.forms(plain)
            outcomes.update(
                found == wanted
                for given, found, wanted in zip(plain.forms, restored, text.forms, strict=True)
                if re.search("ae|oe|ue|ss", given.lower())
            )
    return outcomes[True], outcomes.total()
