from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from conversion.errors import InputError
from conversion.evaluation.scoring.alignment import align
from conversion.evaluation.scoring.parses import (
    COLUMNS,
    IN_UD,
    Columns,
    output_columns,
    read_gold,
    read_output,
    target_of,
)
from conversion.evaluation.scoring.scores import MEASURES, Scores, Tally, score
from conversion.evaluation.scoring.significance import compare
from conversion.evaluation.scoring.tables import (
    MOST_CONFUSIONS,
    comparison_table,
    label_figures,
    score_tables,
)
from conversion.files.output import atomic_output
from conversion.formats.inputs import open_path
from conversion.formats.reading import TreeFile
from conversion.management import options as shared
from conversion.management.base import BaseTreebrowserCommand
from conversion.management.reports import add_report_options, report, set_names
from conversion.misfits import note_misfits
from conversion.schemes.rules import Target


class Command(BaseTreebrowserCommand):
    help = "Score a parser's output: tag accuracy, UAS and LAS. Trees are converted first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("gold", metavar="GOLD", type=Path)
        parser.add_argument("system", metavar="SYSTEM", type=Path)
        help_text = "a second system, to test the difference with a paired bootstrap"
        parser.add_argument("--compare", metavar="SYSTEM", type=Path, help=help_text)
        help_text = "the parser read normalised text, so forms may differ in that way"
        parser.add_argument("--normalized", action="store_true", help=help_text)
        help_text = "of CoNLL-2009 output; default: the predicted ones, unless all those are empty"
        parser.add_argument("--columns", choices=COLUMNS, help=help_text)
        shared.add_encoding(parser)
        add_report_options(parser)
        shared.add_rules(parser)
        shared.add_target(parser, "default: ud if one side has trees and the other is in UD")

    def run(self, **options: Any) -> None:
        shared.spare_inputs(options, "gold", "system", "compare")
        scores, columns, target = self._score(options["system"], options)
        data, tables = _described(scores), list(score_tables(scores).values())
        data |= {"columns": columns, "target": target}
        if other := options["compare"]:
            theirs, _, their_target = self._score(other, options)
            if their_target != target:
                raise InputError("only one of the two systems is in UD", str(other))
            data["comparison"] = compare(scores, theirs)
            first, second = set_names([options["system"], other])
            tables.append(comparison_table(first, second, data["comparison"]))
        with atomic_output(options["output"]) as out:
            out.write(report(options, data, tables))

    def _score(
        self, system: Path, options: dict[str, Any]
    ) -> tuple[Scores, Columns | None, Target]:
        rules, encoding, progress = shared.chosen_rules(options), options["encoding"], self.progress
        gold_files, files = (open_path(p, encoding, progress) for p in (options["gold"], system))
        trees = [file for file in (*gold_files, *files) if isinstance(file, TreeFile)]
        note_misfits(trees, rules, progress)
        target = options["target"] or (target_of([*gold_files, *files]) if trees else "tiger")
        if target == "ud":
            progress.note(IN_UD)
        gold = read_gold(gold_files, rules, progress, target)
        columns = output_columns(files, options["columns"], progress)
        output = read_output(files, rules, columns, target)
        pairs = align(gold, output, progress, normalized=options["normalized"])
        scores = score(pairs, rules.scheme.is_punctuation, progress)
        if not scores.measures:
            other = "; --columns chooses others" if columns else ""
            cause = f"nothing to score: the two sides have neither tags nor heads in common{other}"
            raise InputError(cause, str(system))
        return scores, columns, target


def _described(scores: Scores) -> dict[str, Any]:
    def figures(tally: Tally) -> dict[str, Any]:
        return {"tokens": tally.tokens} | {name: scores.percent(tally, name) for name in MEASURES}

    return {
        "sentences": scores.sentence_count,
        **figures(scores.overall),
        "without_punctuation": figures(scores.words),
        "by_label": {row.label: label_figures(row) for row in scores.labels},
        "by_length": {
            name: {"sentences": group.sentences, **figures(group.tally)}
            for name, group in scores.by_length.items()
        },
        "label_confusions": [c._asdict() for c in scores.label_confusions[:MOST_CONFUSIONS]],
        "tag_confusions": [c._asdict() for c in scores.tag_confusions[:MOST_CONFUSIONS]],
    }
