"""Other tree formats, corrections and new versions, through the command line and the web."""

from uuid import uuid4

from benchmarks.bench import Bench
from benchmarks.web import serving

_SHARE_CORRECTED = 25  # one sentence in so many, as in TIGER's published corrections
_FACTS = [
    "correct_lemma({},1,neu).", "correct_surf({},1,neu).", "correct_poscat({},1,nn).",
    "correct_morph({},1,[case-nom]).", "allow_roots({}).",
]  # fmt: skip


def run(bench: Bench) -> None:
    out, source = bench.scratch / "out", bench.file()

    def timed(work: str, *arguments: object) -> None:
        bench.report(work, bench.size, bench.in_yardsticks(bench.command(*arguments)))

    for to in ("export", "discbracket"):
        path = bench.scratch / f"trees.{to}"
        bench.command("convert", source, "--to", to, "-o", path)
        timed(f"`convert` from {to}", "convert", path, "--rules", bench.rules, "-o", out)

    facts = bench.scratch / "facts.pl"
    numbers = range(1, bench.size + 1, _SHARE_CORRECTED)
    facts.write_text("".join(f"correct_lemma({n},1,neu).\n" for n in numbers))
    timed("`convert --corrections`", "convert", source, "--corrections", facts, "-o", out)

    # These change their corpus, so it is their own.
    corpus = bench.imported(source, f"exchange-{bench.scratch.stat().st_mtime_ns}", bench.rules)
    timed("`correct`, one sentence in 25", "correct", corpus.name, facts)
    for to in ("corrections", "tigerxml", "export"):
        timed(f"`export --to {to}`", "export", corpus.name, "--to", to, "-o", out)
    newer = bench.scratch / "newer.xml"
    newer.write_bytes(source.read_bytes().replace(b'pos="KOUS"', b'pos="KOUI"'))
    timed("`update`, with one tag renamed", "update", corpus.name, newer)

    with serving() as web:
        page = f"/corpora/{corpus.pk}/export/?to="
        for work, url in {
            "Preview of what a format cannot hold": page + "export",
            "Download as TIGER-XML": page + "tigerxml&download=1",
        }.items():
            bench.report(work, bench.size, f"{web.request(url):.1f} s")

    _memory_of_correct(bench)


def _memory_of_correct(bench: Bench) -> None:
    """Of one sentence in five. The largest corpus serves other topics, so it stays as it is."""
    facts, twice = bench.scratch / "facts.pl", 2 * bench.size
    own = bench.imported(bench.file(twice), f"correct-{uuid4().hex}", bench.rules)
    for size, corpus, options in (
        (twice, own, []),
        (10 * bench.size, bench.stored(10 * bench.size), ["--dry-run"]),
    ):
        numbers = range(1, size + 1, len(_FACTS))
        facts.write_text("".join(f"{fact.format(n)}\n" for fact in _FACTS for n in numbers))
        usage = bench.command("correct", corpus.name, facts, *options)
        work = " ".join(["`correct", *options]) + "`, with as many facts as sentences"
        bench.report(work, size, f"{usage.seconds:.0f} s; {usage.megabytes:.0f} MB", "300 MB")
