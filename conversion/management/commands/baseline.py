from argparse import ArgumentParser, ArgumentTypeError
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from conversion.converter.fitting import try_rule_sets
from conversion.errors import InputError
from conversion.evaluation.baseline import udpipe
from conversion.evaluation.baseline.experiment import Settings, run_baseline, usable
from conversion.evaluation.baseline.lexicon import read_lexicon
from conversion.evaluation.baseline.tables import baseline_tables
from conversion.evaluation.scoring.parses import read_gold
from conversion.files.output import atomic_output
from conversion.files.sources import find_sources
from conversion.formats.conll.table import TokenTable
from conversion.formats.inputs import open_path
from conversion.formats.reading import TreeFile, all_records, read_record
from conversion.management import options as shared
from conversion.management.base import BaseTreebrowserCommand
from conversion.management.reports import add_report_options, report, set_names
from conversion.progress import SILENT
from conversion.schemes.rulefiles import BUILT_IN

_SENTENCES_TRIED = 500
_SETTINGS = {
    "folds": (2, "for jackknifing the tags that the parser learns from"),
    "tagger_iterations": (1, "passes over the training data"),
    "parser_iterations": (1, "passes over the training data"),
    "workers": (1, "models trained at once"),
}


class Command(BaseTreebrowserCommand):
    help = "Train UDPipe's tagger and parser, and score them before and after normalisation."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--train", metavar="PATH", type=Path, required=True)
        parser.add_argument(
            "--test", metavar="PATH", type=Path, nargs="+", action="extend", required=True
        )
        help_text = "on each line a form, and after it its tags"
        parser.add_argument("--lexicon", metavar="FILE", type=Path, help=help_text)
        for name, (least, purpose) in _SETTINGS.items():
            parser.add_argument(
                f"--{name.replace('_', '-')}",
                metavar="N",
                type=partial(_at_least, least),
                default=getattr(Settings(), name),
                help=f"{purpose}; default: %(default)s",
            )
        shared.add_encoding(parser)
        add_report_options(parser)
        shared.add_rules(parser)
        help_text = (
            "for test sets of trees; default: your rule file, or else the set that fits best"
        )
        parser.add_argument("--test-rules", metavar="RULES", help=help_text)

    def run(self, **options: Any) -> None:
        if not udpipe.is_installed():
            raise InputError(udpipe.INSTALL_HINT)
        shared.spare_inputs(options, "train", "test", "lexicon")
        training = self._gold(options["train"], options["rules"], options)
        own_rules = None if options["rules"] in BUILT_IN else options["rules"]
        tests = {
            name: self._gold(path, options["test_rules"] or own_rules, options)
            for name, path in zip(set_names(options["test"]), options["test"], strict=True)
        }
        lexicon = None
        if options["lexicon"]:
            sources, encoding = find_sources([options["lexicon"]]), options["encoding"]
            lexicon = read_lexicon(sources, training, tests.values(), encoding, self.progress)
        settings = Settings(**{name: options[name] for name in _SETTINGS})
        # Opened first, so that a wrong path does not come to light after hours of training.
        with atomic_output(options["output"]) as out:
            outcomes = run_baseline(training, tests, lexicon, settings, self.progress)
            results = [outcome.result for outcome in outcomes]
            out.write(report(options, {"results": results}, baseline_tables(results).values()))

    def _gold(self, path: Path, rules: str | None, options: dict[str, Any]) -> list[TokenTable]:
        files = open_path(path, options["encoding"], self.progress)
        if not rules and (trees := [file for file in files if isinstance(file, TreeFile)]):
            sample = islice(all_records(trees, SILENT, ""), _SENTENCES_TRIED)
            rules = try_rule_sets(list(map(read_record, sample)))[0].name
            self.progress.note(f"{path}: converting with the rule set {rules}")
        chosen = shared.chosen_rules(options | {"rules": rules or options["rules"]})
        return usable(read_gold(files, chosen, self.progress), str(path), self.progress)


def _at_least(least: int, text: str) -> int:
    if not text.isdecimal() or int(text) < least:
        raise ArgumentTypeError(f"must be a whole number, at least {least}")
    return int(text)
