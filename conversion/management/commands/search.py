from argparse import ArgumentParser, ArgumentTypeError
from typing import Any

from conversion.files.output import atomic_output
from conversion.formats.reading import all_records, tree_files_at
from conversion.management import options as shared
from conversion.management.base import BaseTreebrowserCommand
from conversion.query import TIME_LIMIT, parse
from conversion.query.files import matching_ids
from conversion.schemes.rulefiles import load_rules


class Command(BaseTreebrowserCommand):
    help = "List the sentences of tree files that match a TIGERSearch query, or hold a word."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("query", metavar="QUERY", help='such as \'[cat="NP"] > [pos="ADJA"]\'')
        shared.add_input(parser)
        shared.add_output(parser)
        parser.add_argument(
            "--rules", default="tiger", help="whose scheme says what is punctuation; default: tiger"
        )
        parser.add_argument("--count", action="store_true", help="print only their number")
        parser.add_argument(
            "--time-limit",
            metavar="SECONDS",
            type=seconds,
            default=TIME_LIMIT,
            help=f"for matching, reading aside; default: {TIME_LIMIT:g}",
        )

    def run(self, **options: Any) -> None:
        scheme = load_rules(options["rules"]).scheme
        files = tree_files_at(options["paths"], options["encoding"], self.progress)
        records = all_records(files, self.progress, "Searching")
        ids = matching_ids(options["query"], records, options["time_limit"], scheme)
        lines = [str(sum(1 for _ in ids))] if options["count"] else ids
        with atomic_output(options["output"]) as out:
            out.writelines(f"{line}\n".encode() for line in lines)
        if hint := parse(options["query"]).hint:
            self.progress.note(hint)


def seconds(text: str) -> float:
    if not 0 < (value := float(text)) <= 86_400:
        raise ArgumentTypeError("must be above 0, and at most a day")
    return value
