"""The speed of the quick audit."""

import random
import re
from pathlib import Path

from benchmarks.bench import Bench

_SYLLABLES = ["ba", "de", "fi", "go", "ku", "la", "me", "ni", "po", "ru", "sa", "te"]


def run(bench: Bench) -> None:
    usage = bench.command("audit", varied(bench), "--rules", bench.rules, "--json")
    bench.report("The quick `audit`", bench.size, bench.in_yardsticks(usage), "12 yardsticks")
    for copies in 2, 10:  # each is a part of its own, and so learns nothing from the others
        usage = bench.command("audit", *[varied(bench)] * copies, "--rules", bench.rules, "--json")
        taken = f"{usage.seconds:.0f} s; {usage.megabytes:.0f} MB"
        bench.report("The quick `audit`", copies * bench.size, taken, "1,000 MB")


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
