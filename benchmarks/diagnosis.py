"""The speed of the quick audit."""

import random
import re
from pathlib import Path

from benchmarks.bench import Bench

_SYLLABLES = ["ba", "de", "fi", "go", "ku", "la", "me", "ni", "po", "ru", "sa", "te"]


def run(bench: Bench) -> None:
    path = varied(bench)
    usage = bench.command("audit", path, "--rules", bench.rules, "--json")
    bench.report("`audit`, with repairs", bench.size, bench.in_yardsticks(usage), "60 s")


def varied(bench: Bench) -> Path:
    """Repeated sentences vouch for each other and are quick to count, so their words are varied.

    One word in 200 also takes another's tag, which gives the audit something to find.
    """
    path, chance, tags = bench.scratch / f"varied-{bench.size}.xml", random.Random(1), ["NN"]

    def vary(token: re.Match[str]) -> str:
        start, tag, end = token.groups()
        if tag in ("NN", "NE", "ADJA", "VVFIN", "VVPP"):
            added = "".join(chance.choices(_SYLLABLES, k=chance.choice([0, 0, 0, 1, 1, 2])))
            start = re.sub(r'(?<=word=")(\w)', rf"\1{added}", start)
        tags.append(tag)
        return start + (chance.choice(tags) if chance.random() < 0.005 else tag) + end

    if not path.exists():
        with bench.file().open(encoding="utf-8") as lines, path.open("w", encoding="utf-8") as out:
            out.writelines(re.sub(r'(<t [^>]*pos=")(\w+)(")', vary, line) for line in lines)
    return path
