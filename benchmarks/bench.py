"""What every topic works with: the corpora, the yardstick, and ways to measure."""

import re
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import psutil
from lxml import etree

from conversion.formats.reading import all_records, tree_files_at
from conversion.progress import SILENT
from treebrowser.corpora.models import Corpus
from treebrowser.corpora.schema import ensure_database

PROGRAMS = Path(sys.executable).parent


class Usage(NamedTuple):
    seconds: float
    megabytes: float  # the peak of all its processes together
    cpu_seconds: float


class Bench:
    def __init__(
        self, source: Path, rules: str, size: int, data: Path | None, scratch: Path
    ) -> None:
        self.source, self.rules, self.size = source, rules, size
        self.data, self.scratch = data, scratch
        ensure_database()

    def file(self, size: int | None = None) -> Path:
        """The source's sentences over and over, each under a new id."""
        path = self.scratch / f"{size or self.size}.xml"
        if not path.exists():
            files = tree_files_at([self.source])
            texts = cycle(record.text for record in all_records(files, SILENT, ""))
            with path.open("w", encoding="utf-8") as out:
                out.write('<?xml version="1.0" encoding="UTF-8"?>\n<corpus id="bench">\n<body>\n')
                for number, text in enumerate(islice(texts, size or self.size), 1):
                    out.write(re.sub(r'(?<==")s\d+(?=["_])', f"s{number}", text) + "\n")
                out.write("</body>\n</corpus>\n")
        return path

    def stored(self, size: int | None = None) -> Corpus:
        """That file as a corpus."""
        return self.imported(self.file(size), f"bench-{size or self.size}", self.rules)

    def imported(self, path: Path, name: str, rules: str) -> Corpus:
        corpora = Corpus.objects.filter(name=name)
        if not corpora.exists():
            self.command("import", path, "--corpus", name, "--rules", rules)
        return corpora.get()

    @cached_property
    def yardstick(self) -> float:
        """Seconds for lxml to read the file and do nothing with it; the best of three."""

        def read() -> None:
            for _, element in etree.iterparse(self.file(), tag="s"):
                element.clear()
                body = element.getparent()
                while body is not None and element.getprevious() is not None:
                    del body[0]

        self.file()
        return min(seconds(read) for _ in range(3))

    def command(self, *arguments: object, program: str = "treebrowser", runs: int = 1) -> Usage:
        """From start to finish, as a user runs it; the fastest of the runs."""
        return min(_measure([PROGRAMS / program, *arguments]) for _ in range(runs))

    def report(self, work: str, size: int | str, measured: str, target: str = "") -> None:
        size = f"{size:,}" if isinstance(size, int) else size
        print(f"| {work} | {size} | {measured} | {target} |", flush=True)

    def in_yardsticks(self, usage: Usage) -> str:
        ratio = usage.seconds / self.yardstick
        return f"{usage.seconds:.1f} s, {ratio:.1f} yardsticks; {usage.megabytes:.0f} MB"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_ms(taken: float) -> str:
    return f"{taken * 1000:.0f} ms"


def p95(times: Iterable[float]) -> str:
    return in_ms(statistics.quantiles(times, n=20, method="inclusive")[-1])


def _measure(command: list[object]) -> Usage:
    start, peak, spent = time.perf_counter(), 0, _cpu_seconds_of_children()
    quiet = subprocess.DEVNULL
    with subprocess.Popen(list(map(str, command)), stdout=quiet, stderr=quiet) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                family = [parent, *parent.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.2 if time.perf_counter() - start > 1 else 0.01)
    if process.returncode not in (0, 1):
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Usage(time.perf_counter() - start, peak / 1e6, _cpu_seconds_of_children() - spent)


def _cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
