from argparse import ArgumentParser
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from conversion.errors import InputError
from conversion.evaluation.inputs import read_texts
from conversion.evaluation.profiling.profiles import form_counts
from conversion.evaluation.spelling.conll_files import normalize_conll
from conversion.evaluation.spelling.decisions import doubts_file, read_decisions
from conversion.evaluation.spelling.normalizer import KINDS, Normalizer
from conversion.evaluation.spelling.summary import Summary
from conversion.evaluation.spelling.tree_files import normalize_trees
from conversion.files.output import atomic_output
from conversion.files.sources import find_sources
from conversion.formats.conll.reader import ConllFile
from conversion.formats.inputs import open_path
from conversion.management import options as shared
from conversion.management.base import BaseTreebrowserCommand

_DOUBTS_SHOWN = 10


class Command(BaseTreebrowserCommand):
    help = "Write a file of trees or CoNLL again, with its forms spelled as TIGER spells them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        kinds = parser.add_argument_group("what to normalise (default: all three)")
        for kind, title in KINDS.items():
            kinds.add_argument(f"--{kind}", action="store_true", help=title)
        for name, metavar, help_text in [
            ("--reference", "PATH", "a corpus whose spelling to follow"),
            ("--doubtful", "FILE", "list the doubtful forms as CSV, to edit for --decisions"),
            ("--decisions", "FILE", "CSV: in each row a form, and how to write it"),
        ]:
            parser.add_argument(name, metavar=metavar, type=Path, help=help_text)
        shared.add_encoding(parser)
        shared.add_output(parser)

    def run(self, **options: Any) -> None:
        encoding, progress = options["encoding"], self.progress
        shared.spare_inputs(options, "reference", "decisions")  # FILE itself may be replaced
        shared.spare_inputs(options, "file", "reference", output="doubtful")
        shared.claim_output(options["doubtful"], set(), {(options["output"] or Path()).resolve()})
        file, *more = open_path(options["file"], encoding, progress)
        if more:
            raise InputError("this holds several files; name one", str(options["file"]))
        kinds = [kind for kind in KINDS if options[kind]] or list(KINDS)
        reference_files = options["reference"] and open_path(
            options["reference"], encoding, progress
        )
        reference = form_counts(read_texts(reference_files or [], progress))
        decided = find_sources([options["decisions"]]) if options["decisions"] else []
        decisions = read_decisions(decided, encoding)
        normalizer_for = partial(Normalizer, kinds, reference=reference, decisions=decisions)
        with ExitStack() as outputs:
            out = outputs.enter_context(atomic_output(options["output"]))
            listing = options["doubtful"] and outputs.enter_context(
                atomic_output(options["doubtful"])
            )
            if isinstance(file, ConllFile):
                own = form_counts(read_texts([file] if "umlauts" in kinds else [], progress))
                summary = normalize_conll(file, normalizer_for(own), out, progress)
            else:
                summary = normalize_trees(file, normalizer_for, out, progress)
            if listing:
                listing.write(doubts_file(summary, decisions).encode())
        for kind in kinds:
            gain = (
                f"; unknown tokens {-summary.made_known(kind, reference):+,}" if reference else ""
            )
            progress.note(f"{KINDS[kind]}: {summary.changed(kind):,} changed{gain}.")
        self._note_doubts(summary, decisions, options["doubtful"])

    def _note_doubts(self, summary: Summary, decisions: dict[str, str], file: Path | None) -> None:
        undecided = [(form, d) for form, d in summary.commonest_doubts() if form not in decisions]
        if not undecided:
            return
        self.progress.note(f"Doubtful forms, which got the first spelling: {len(undecided):,}")
        for form, doubt in undecided[:_DOUBTS_SHOWN]:
            self.progress.note(f"  {form} ({doubt.count:,}): {' or '.join(doubt.options)}")
        step = (
            f"edit the second column of {file}"
            if file
            else "list them with --doubtful FILE, edit that"
        )
        self.progress.note(f"To decide them, {step}, and give it to --decisions.")
