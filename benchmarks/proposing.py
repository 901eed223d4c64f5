"""Proposed trees: the speed of training and parsing, and how right the trees are."""

import json
from pathlib import Path

import conversion
from benchmarks.bench import Bench
from benchmarks.keys import TREEBANKS, part_of
from conversion.trees.sentence import Sentence

_TARGET_F1 = {"pcc": "78", "squoia": "85"}


def run(bench: Bench) -> None:
    table, trees = bench.scratch / "dependencies.conll09", bench.scratch / "proposed.xml"
    bench.command("convert", bench.file(), "--rules", bench.rules, "-o", table)
    usage = bench.command("trees", "parse", table, "--rules", bench.rules, "-o", trees)
    bench.report("`trees parse` on dependencies", bench.size, bench.in_yardsticks(usage))
    if bench.data:
        for name in TREEBANKS:
            on_treebank(bench, bench.data / name)


def on_treebank(bench: Bench, folder: Path) -> None:
    name, rules, target = folder.name, TREEBANKS[folder.name], _TARGET_F1[folder.name]
    sentences = list(conversion.read(folder))
    test = [sentence for sentence in sentences if part_of(sentence.id) == "aside"]
    training, gold, words, table, model, trees = (
        bench.scratch / f"{name}-{file}"
        for file in ("train.xml", "gold.xml", "words.conll", "gold.conll", "model", "trees.xml")
    )
    conversion.write((s for s in sentences if part_of(s.id) == "tuning"), training, "tigerxml")
    conversion.write(test, gold, "tigerxml")
    # All are parsed, for the speed. Only those for testing are in `gold`, and get scored.
    words.write_text("".join(map(_only_words, sentences)), encoding="utf-8")
    usage = bench.command("trees", "train", training, "--rules", rules, "-o", model)
    taken = f"{usage.seconds:.0f} s, {usage.cpu_seconds:.0f} CPU s"
    bench.report(f"`trees train`, {name}", len(sentences) - len(test), taken, "180 s for 2,000")

    usage = bench.command("trees", "parse", words, "--rules", rules, "--model", model, "-o", trees)
    size = sum(len(sentence.tokens) for sentence in sentences)
    speed = f"{size / usage.seconds:,.0f} words a second, {size / usage.cpu_seconds:,.0f} per CPU s"
    bench.report(f"`trees parse` on words, {name}", len(sentences), speed, "1,000 a second")
    bench.report(f"From words, {name}", len(test), _scores(bench, gold, trees), f"F1 {target}")

    bench.command("convert", gold, "--rules", rules, "-o", table)
    for how, options in ("with a model", ["--model", model]), ("without a model", []):
        bench.command("trees", "parse", table, "--rules", rules, *options, "-o", trees)
        found = f"{_scores(bench, gold, trees)}; {_converting_back(bench, trees, table, rules)}"
        bench.report(f"From dependencies {how}, {name}", len(test), found, "F1 96; 99%")


def _only_words(sentence: Sentence) -> str:
    rows = (f"{n}\t{token.form}" + "\t_" * 8 for n, token in enumerate(sentence.tokens, 1))
    return "\n".join([f"# sent_id = {sentence.id}", *rows]) + "\n\n"


def _scores(bench: Bench, gold: Path, trees: Path) -> str:
    report = bench.scratch / "scores.json"
    bench.command("trees", "score", gold, trees, "--json", "-o", report)
    found = json.loads(report.read_bytes())
    return (
        f"F1 {found['f1']:.1f}, of discontinuous phrases {found['discontinuous']['f1']:.1f}; "
        f"tags {found['tags']:.1f}; {found['sentences']:,} compared"
    )


def _converting_back(bench: Bench, trees: Path, table: Path, rules: str) -> str:
    again = bench.scratch / "again.conll"
    bench.command("convert", trees, "--rules", rules, "-o", again)
    given, found = (path.read_text("utf-8").strip().split("\n\n") for path in (table, again))
    same = sum(one == other for one, other in zip(given, found, strict=True))
    return f"{same / len(given):.1%} convert back"
