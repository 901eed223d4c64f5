from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from conversion.evaluation.inputs import read_texts
from conversion.evaluation.profiling.profiles import Profile, combined, profile
from conversion.evaluation.profiling.tables import (
    PAPER_TABLES,
    UNKNOWN_FORMS,
    commonest_unknown,
    figures,
    unknown_table,
)
from conversion.files.output import atomic_output
from conversion.formats.inputs import open_path
from conversion.management import options as shared
from conversion.management.base import BaseTreebrowserCommand
from conversion.management.reports import add_report_options, report, set_names

_UNKNOWN_FORMS_LISTED = 20


class Command(BaseTreebrowserCommand):
    help = "Count sentences, unknown forms, pronouns, imperatives and questions in each PATH."

    def add_arguments(self, parser: ArgumentParser) -> None:
        shared.add_input(parser)
        help_text = "the training data; a form is unknown if it is not there"
        parser.add_argument("--reference", metavar="PATH", type=Path, help=help_text)
        add_report_options(parser)

    def run(self, **options: Any) -> None:
        def read(path: Path) -> Profile:
            files = open_path(path, options["encoding"], self.progress)
            return profile(read_texts(files, self.progress))

        def described(one: Profile) -> dict[str, Any]:
            forms = commonest_unknown(one, known, _UNKNOWN_FORMS_LISTED) if known else []
            return {**figures(one, known), "unknown_forms": forms}

        shared.spare_inputs(options, "paths", "reference")
        reference = read(options["reference"]) if options["reference"] else None
        known = reference.forms if reference else None
        profiles = [read(path) for path in options["paths"]]
        sets = dict(zip(set_names(options["paths"]), map(described, profiles), strict=True))
        data = described(combined(profiles))
        data["sets"] = [{"name": name} | found for name, found in sets.items()]
        if reference:
            data["reference"] = figures(reference, None)
            tables = [
                table.table({"(reference)": data["reference"]} | sets) for table in PAPER_TABLES
            ]
            tables += [unknown_table(name, found["unknown_forms"]) for name, found in sets.items()]
        else:
            tables = [table.table(sets) for table in PAPER_TABLES if table is not UNKNOWN_FORMS]
        with atomic_output(options["output"]) as out:
            out.write(report(options, data, tables))
