from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from conversion.corrections.facts import SentenceKey
from conversion.corrections.writing import write_corrections
from conversion.diagnosis.checks.standing import StandingChecks, load_checks
from conversion.diagnosis.report import Report, Row
from conversion.diagnosis.survey import (
    Documents,
    Survey,
    encode_sentence,
    part_size,
    survey_batches,
)
from conversion.files.output import atomic_output
from conversion.formats.base import Record
from conversion.formats.headers import with_headers
from conversion.formats.reading import TreeFile, all_records, read_record, tree_files_at
from conversion.learning.installation import fetch_encoder
from conversion.management import options as shared
from conversion.management.base import SOME_FAIL, BaseTreebrowserCommand
from conversion.management.terminal import harmless
from conversion.misfits import note_misfits
from conversion.parallel import batched, collect_less_often, same_workers
from conversion.plurals import counted
from conversion.progress import SILENT
from conversion.schemes.rules import RuleSet


class Command(BaseTreebrowserCommand):
    help = "List the failures and the suspected errors of tree files, with repairs for each."

    def add_arguments(self, parser: ArgumentParser) -> None:
        shared.add_input(parser)
        parser.add_argument("--json", action="store_true", help="write JSON lines")
        shared.add_output(parser)
        parser.add_argument(
            "--reference",
            metavar="PATH",
            type=Path,
            action="append",
            help="further trees in the same scheme, only to learn from; may be repeated",
        )
        parser.add_argument(
            "--repairs",
            metavar="FILE",
            type=Path,
            help="write the confident repairs of failing sentences, for convert --corrections",
        )
        parser.add_argument(
            "--checks", metavar="FILE", type=Path, help="standing checks to apply as well"
        )
        parser.add_argument(
            "--thorough",
            action="store_true",
            help="also train a parser on the trees, over a pretrained encoder; that takes minutes, "
            "and downloads the encoder once",
        )
        shared.add_rules(parser)
        shared.add_target(parser, "with ud, list the failures for Universal Dependencies too")

    def run(self, **options: Any) -> int:
        collect_less_often()
        rules = shared.chosen_rules(options)
        checks = load_checks(options["checks"]) if options["checks"] else []
        files = self._open(options["paths"], options["encoding"])
        others = self._open(options["reference"] or [], options["encoding"])
        _check_outputs(options, files + others)
        # Both outputs appear when this block ends, and neither does after an error.
        with ExitStack() as stack:
            out = stack.enter_context(atomic_output(options["output"]))
            repairs = options["repairs"] and stack.enter_context(atomic_output(options["repairs"]))
            rules = with_headers(rules, files)
            # Before the survey, so that the two never need their memory at the same time.
            predicted = self._predicted(files, others, rules) if options["thorough"] else {}
            references = self._references(others, rules) if others else None
            standing = StandingChecks(checks, rules.scheme)
            report = Report(rules, self.progress, repairing=bool(repairs))
            for part in self._parts(files, rules):
                with same_workers():  # new ones for each part, or their memory would grow
                    survey = survey_batches(part, read_record, rules)
                    own, before = len(survey), report.sentences
                    if predicted:
                        survey.add_predictions({n - before: p for n, p in predicted.items()})
                    if checks:
                        survey.add_violations(standing, self.progress)
                    report.add(Survey.joined([survey, references]) if references else survey, own)
                    survey.clear()  # with references, the report has emptied only a copy
            for problem in standing.problems():
                self.progress.note(problem)
            out.writelines(map(_as_json if options["json"] else _as_text, report.rows()))
            if repairs:
                changed = [(SentenceKey(old.id, n), old, new) for n, old, new in report.repaired]
                write_corrections(changed, repairs, self.progress)
        counts = f"{report.failing:,} fail; {counted(report.findings, 'finding')}"
        self.progress.note(f"Audited {counted(report.sentences, 'sentence')}: {counts}.")
        if repairs:
            self.progress.note(f"Wrote confident repairs for {len(changed):,} of those that fail.")
        if not options["thorough"]:
            self.progress.note("This was the quick audit. With --thorough it finds more.")
        return SOME_FAIL if report.failing else 0

    def _predicted(
        self, files: list[TreeFile], others: list[TreeFile], rules: RuleSet
    ) -> dict[int, bytes]:
        own, more = (
            [encode_sentence(read_record(record)) for record in all_records(some, SILENT, "")]
            for some in (files, others)
        )
        fetch_encoder(self.progress)
        from conversion.learning.folds import held_out_predictions  # JAX is slow to import

        return held_out_predictions(Documents(own + more), len(own), rules, self.progress)

    def _open(self, paths: list[Path], encoding: str | None) -> list[TreeFile]:
        return tree_files_at(paths, encoding, self.progress) if paths else []

    def _references(self, files: list[TreeFile], rules: RuleSet) -> Survey:
        """Of a large corpus, only the first part."""
        survey = survey_batches(next(self._parts(files, rules)), read_record, rules)
        self.progress.note(f"Learning from {counted(len(survey), 'reference sentence')} too.")
        return survey

    def _parts(self, files: list[TreeFile], rules: RuleSet) -> Iterator[Iterator[list[Record]]]:
        """Each as its batches, which must be read before the next part."""
        note_misfits(files, rules, self.progress)
        total = sum(1 for _ in all_records(files, self.progress, "Counting the sentences"))
        records, size = all_records(files, SILENT, ""), part_size(total)

        def batches() -> Iterator[list[Record]]:
            for batch in batched(islice(records, size)):
                self.progress.advance(len(batch))
                yield batch

        for start in range(0, total, size):
            self.progress.start(f"Reading part {start // size + 1}" if start else "Reading", size)
            yield batches()


def _check_outputs(options: dict[str, Any], files: list[TreeFile]) -> None:
    taken: set[Path] = set()
    inputs = [*(file.source.path for file in files), options["checks"]]
    for path in options["output"], options["repairs"]:
        shared.claim_output(path, taken, {each.resolve() for each in inputs if each})


def _as_json(row: Row) -> bytes:
    return msgspec.json.encode(row) + b"\n"


def _as_text(row: Row) -> bytes:
    message = row.message.removesuffix(row.evidence).rstrip()  # the first suggestion cites it
    place = f" at {row.node}" if row.node else ""
    lines = [f"{row.sentence}  {row.code}{place} ({row.score:.2f})", f"  {message}"]
    for n, text in enumerate(row.descriptions, 1):
        lines.append(f"  {n}. {text} ({'confident' if row.confident and n == 1 else 'guess'})")
    if not row.descriptions:
        lines.append("  No repair is plausible.")
    if row.examples:
        lines.append(f"  Compare {', '.join(row.examples)}")
    return harmless("\n".join([*lines, "", ""])).encode()
