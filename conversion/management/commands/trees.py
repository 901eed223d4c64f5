"""`proposing` is imported only where it is used, so that `score` loads no NumPy."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from conversion.evaluation.agreement.counting import compare_files
from conversion.evaluation.agreement.tables import agreement_tables, described
from conversion.files.output import atomic_output
from conversion.files.sources import find_sources
from conversion.formats import DEPENDENCY_FORMATS, TREE_WRITERS
from conversion.formats.reading import read_sentences, tree_files_at
from conversion.management import options as shared
from conversion.management.base import SOME_FAIL, BaseTreebrowserCommand
from conversion.management.reports import add_report_options, report
from conversion.plurals import counted
from conversion.schemes.rulefiles import load_rules
from conversion.schemes.rules import Style
from conversion.ud import require_ud


class Command(BaseTreebrowserCommand):
    help = "Learn to annotate, propose trees for new text, and compare two annotations."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)

        train = actions.add_parser("train", help="a model from tree files")
        shared.add_input(train)
        shared.add_rules(train)
        train.add_argument("-o", "--output", metavar="MODEL", type=Path, required=True)

        parse = actions.add_parser("parse", help="trees for text, CoNLL or unlabelled brackets")
        shared.add_input(parse)
        shared.add_rules(parse)
        parse.add_argument("--model", type=Path, help="input with heads and labels needs none")
        shared.add_format(parse, [*DEPENDENCY_FORMATS, *TREE_WRITERS], default="tigerxml")
        shared.add_output(parse)

        score = actions.add_parser("score", help="agreement on tags, labels and phrases")
        score.add_argument("gold", metavar="GOLD", type=Path)
        score.add_argument("system", metavar="SYSTEM", type=Path)
        score.add_argument("--rules", default="tiger", help="their scheme tells punctuation")
        shared.add_encoding(score)
        add_report_options(score)

    def run(self, **options: Any) -> int | None:
        code: int | None = getattr(self, options["action"])(options)
        return code

    def train(self, options: dict[str, Any]) -> None:
        from conversion.proposing import train

        rules, paths = shared.chosen_rules(options), options["paths"]
        shared.spare_inputs(options, "paths")
        with atomic_output(options["output"]) as out:
            sentences = read_sentences(paths, options["encoding"], self.progress)
            annotator = train(sentences, rules, self.progress)
            out.write(annotator.to_bytes())
        self.progress.note(f"Trained on {counted(annotator.sentences, 'sentence')}.")

    def parse(self, options: dict[str, Any]) -> int:
        from conversion.proposing import Annotator, propose, read_givens
        from conversion.proposing.writing import write_proposed

        rules, to, model = shared.chosen_rules(options), options["to"], options["model"]
        if to == "ud":
            require_ud(rules)
        sources = find_sources(options["paths"])
        shared.spare_inputs(options, "paths", "model")
        annotator = model and Annotator.from_bytes(model.read_bytes(), str(model))
        givens = read_givens(sources, rules, options["encoding"], self.progress)
        self.progress.start("Parsing")
        proposed = propose(givens, rules, annotator, self.progress)
        demanded = {name: options[name] for name in Style.__struct_fields__ if options[name]}
        with atomic_output(options["output"]) as out:
            name = Path(sources[0].name).stem
            failed = write_proposed(proposed, rules, demanded, to, name, out, self.progress)
        return SOME_FAIL if failed else 0

    def score(self, options: dict[str, Any]) -> None:
        shared.spare_inputs(options, "gold", "system")
        gold, system = (
            tree_files_at([path], options["encoding"], self.progress)
            for path in (options["gold"], options["system"])
        )
        found = compare_files(gold, system, load_rules(options["rules"]), self.progress)
        tables = agreement_tables(found, "GOLD", "SYSTEM")
        with atomic_output(options["output"]) as out:
            out.write(report(options, described(found), tables.values()))
