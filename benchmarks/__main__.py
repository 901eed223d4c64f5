"""python -m benchmarks CORPUS [--data FOLDER] [--only TOPIC...]"""

import argparse
import os
import tempfile
from importlib import import_module
from pathlib import Path

# Each is a module here with a function run(bench).
TOPICS = [
    "commands",
    "exchange",
    "uploads",
    "editor",
    "focus",
    "proposals",
    "pages",
    "review",
    "search",
    "diagnosis",
    "findings",
    "accuracy",
    "thorough",
    "evaluation",
    "fields",
    "proposing",
    "operations",
    "waiting",
]


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks", description="Print a table of figures."
    )
    parser.add_argument("corpus", type=Path, help="TIGER-XML, repeated to the size wanted")
    parser.add_argument("--rules", default="tiger")
    parser.add_argument(
        "--sentences", type=int, default=50_000, help="the large size is ten times it"
    )
    parser.add_argument("--data", type=Path, help="a folder with pcc/, squoia/ and fields/")
    parser.add_argument("--only", nargs="+", choices=TOPICS, default=TOPICS, metavar="TOPIC")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the corpora between runs")
    parser.add_argument("--database", metavar="URL", default="", help="an empty PostgreSQL one")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (options.keep or Path(temporary)).resolve()
        scratch.mkdir(exist_ok=True)
        # Before Django is set up: a benchmark must never see the user's own data.
        os.environ["TREEBROWSER_HOME"] = str(scratch / "home")
        os.environ["DJANGO_SETTINGS_MODULE"] = "treebrowser.settings"
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command line does
        os.environ["DATABASE_URL"] = options.database
        os.environ.pop("TREEBROWSER_URL", None)
        import_module("django").setup()
        bench = import_module("benchmarks.bench").Bench(
            options.corpus, options.rules, options.sentences, options.data, scratch
        )
        print("| work | size | measured | target |\n|---|---|---|---|")
        for topic in options.only:
            import_module(f"benchmarks.{topic}").run(bench)


if __name__ == "__main__":
    main()
