"""convert, import and export against the yardstick, and against treetools."""

from benchmarks.bench import Bench, Usage
from treebrowser.assets import ASSETS
from treebrowser.corpora.models import Corpus

_TARGETS = {
    "convert": "2 yardsticks; 150 MB",
    "import": "3.5 yardsticks; 300 MB",
    "export": "1 yardstick",
}


def run(bench: Bench) -> None:
    out, large = bench.scratch / "out", bench.size * 10
    bench.report("Yardstick: a bare lxml pass", bench.size, f"{bench.yardstick:.2f} s")
    small = bench.command("convert", ASSETS / "fixtures" / "demo.xml", "-o", out, runs=5)
    bench.report("`convert`, start to finish", "the demo", f"{small.seconds:.2f} s", "0.5 s")

    usual = _three_commands(bench, bench.size, runs=3)
    for name, usage in usual.items():
        bench.report(f"`{name}`", bench.size, bench.in_yardsticks(usage), _TARGETS[name])
    for name, usage in _three_commands(bench, large, runs=1).items():
        ratio = usage.seconds / 10 / usual[name].seconds
        measured = (
            f"{usage.seconds:.0f} s, {ratio:.2f} times per sentence; {usage.megabytes:.0f} MB"
        )
        bench.report(f"`{name}`", large, measured, "1.2 times; the same memory")

    in_ud = {"convert": (bench.file(), "--rules", bench.rules), "export": (f"bench-{bench.size}",)}
    for name, source in in_ud.items():
        usage = bench.command(name, *source, "--to", "ud", "-o", out)
        bench.report(f"`{name} --to ud`", bench.size, bench.in_yardsticks(usage), "4 yardsticks")

    ours = bench.command("convert", bench.file(), "--to", "export", "-o", out)
    bench.report("TIGER-XML to export", bench.size, bench.in_yardsticks(ours), "half of treetools")
    formats = "--src-format", "tigerxml", "--dest-format", "export"
    theirs = bench.command("transform", bench.file(), out, *formats, program="treetools-cli")
    bench.report("The same with treetools", bench.size, bench.in_yardsticks(theirs))


def _three_commands(bench: Bench, size: int, runs: int) -> dict[str, Usage]:
    file, out, rules = bench.file(size), bench.scratch / "out", ("--rules", bench.rules)
    name = f"bench-{size}"
    if Corpus.objects.filter(name=name).exists():  # from an earlier run
        name += f"-{Corpus.objects.count()}"
    return {
        "convert": bench.command("convert", file, *rules, "-o", out, runs=runs),
        "import": bench.command("import", file, "--corpus", name, *rules),
        "export": bench.command("export", name, "-o", out, runs=runs),
    }
