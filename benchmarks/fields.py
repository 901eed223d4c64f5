"""Topological fields: the speed of deriving, training and parsing, and the parsers' accuracy."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.bench import Bench
from conversion.fields.files import read_fields
from conversion.fields.parsers import modelfile, parser
from conversion.fields.parsers.settings import Settings
from conversion.fields.scoring import score
from conversion.fields.spans import Analysis
from conversion.files.sources import find_sources
from conversion.formats.conll.table import TokenTable

_FOLDS = 3


def run(bench: Bench) -> None:
    usage = bench.command("fields", "derive", bench.file(), "-o", bench.scratch / "derived")
    bench.report("fields derive", bench.size, bench.in_yardsticks(usage))
    if bench.data is None:
        return
    training, news = bench.data / "fields/train.conllup", bench.scratch / "news.conllup"
    bench.command("fields", "derive", bench.data / "pcc", "-o", news)
    sentences, sermon, pcc = map(_read, [training, bench.data / "fields/sermon.conllup", news])
    for settings in (Settings(), Settings("pcfg")):
        method, model = settings.method, bench.scratch / "fields.model"
        targets = ("60 s", "6,000", "93.5") if settings == Settings() else ("", "", "")
        spent = _cpu_seconds(bench, "train", training, "--method", method, "-o", model)
        bench.report(f"fields train, {method}", len(sentences), f"{spent:.0f} CPU s", targets[0])
        spent = _cpu_seconds(bench, "parse", news, "--model", model, "-o", bench.scratch / "parsed")
        speed = f"{sum(len(s.forms) for s in pcc) / spent:,.0f} tokens per CPU s"
        bench.report(f"fields parse, {method}", len(pcc), speed, targets[1])
        trained = modelfile.load(model.read_bytes(), model.name)
        for name, gold, target in [("sermon", sermon, targets[2]), ("news", pcc, "")]:
            bench.report(f"F1 on the {name}, {method}", len(gold), _accuracy(trained, gold), target)
        if settings == Settings():
            _memory(bench, model)
            spent = _cpu_seconds(bench, "train", training, "--encoder", "-o", model)
            bench.report("fields train, crf, --encoder", len(sentences), f"{spent:.0f} CPU s")
            trained = modelfile.load(model.read_bytes(), model.name)
            for name, gold in [("sermon", sermon), ("news", pcc)]:
                own_tags = _f1(gold, list(trained.parse(gold, own_tags=True)))
                bench.report(f"F1 on the {name}, tags by the encoder", len(gold), own_tags, "92")
        modern, found = _cross_validated(sentences, settings)
        bench.report(f"F1 cross-validated, {method}", len(modern), _f1(modern, found))


def _memory(bench: Bench, model: Path) -> None:
    """Of trees, for which it runs the most processes. The larger input takes two minutes."""
    for size in (bench.size // 5, bench.size * 2):
        arguments = bench.file(size), "--model", model, "-o", bench.scratch / "parsed"
        usage = bench.command("fields", "parse", *arguments)
        bench.report("fields parse, crf", size, bench.in_yardsticks(usage), "300 MB")


def _accuracy(trained: parser.Parser, gold: Sequence[TokenTable]) -> str:
    ranking = trained.score(gold).ranking
    assert ranking
    own_tags = _f1(gold, list(trained.parse(gold, own_tags=True)))
    return (
        f"{ranking.reranked.f1:.2f}; before reranking {ranking.first.f1:.2f}, "
        f"oracle {ranking.oracle.f1:.2f}, own tags {own_tags}"
    )


def _cross_validated(
    sentences: Sequence[TokenTable], settings: Settings
) -> tuple[list[TokenTable], list[Analysis]]:
    """Each third of the modern sentences is parsed by a model of all other sentences."""
    modern = [sentence for sentence in sentences if sentence.id.startswith("Modern")]
    gold: list[TokenTable] = []
    found: list[Analysis] = []
    for fold in (modern[start::_FOLDS] for start in range(_FOLDS)):
        held_out = {sentence.id for sentence in fold}
        gold += fold
        found += parser.train([s for s in sentences if s.id not in held_out], settings).parse(fold)
    return gold, found


def _f1(gold: Sequence[TokenTable], found: Sequence[Analysis]) -> str:
    return f"{score(gold, found).without_punctuation.overall.f1:.2f}"


def _read(path: Path) -> list[TokenTable]:
    return read_fields(find_sources([path]))


def _cpu_seconds(bench: Bench, *arguments: object) -> float:
    """Of the whole command, with its start and the loading of the model."""
    return bench.command("fields", *arguments).cpu_seconds
