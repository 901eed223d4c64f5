from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import IO, Any

import msgspec

from conversion.converter import Failure
from conversion.corrections.files import read_corrections_at
from conversion.corrections.run import CorrectionRun
from conversion.files.output import atomic_output
from conversion.formats import DEPENDENCY_FORMATS, TREE_WRITERS
from conversion.formats.conll.joining import Output, joining
from conversion.formats.reading import TreeFile, numbered_records, sentence_id, tree_files_at
from conversion.formats.repeats import RepeatedIds
from conversion.formats.writing import Entry, describe_losses, write_archive, write_trees
from conversion.management import options as shared
from conversion.management.base import SOME_FAIL, BaseTreebrowserCommand
from conversion.misfits import note_misfits
from conversion.parallel import batched
from conversion.pipeline import convert_entries, corrected
from conversion.plurals import counted
from conversion.schemes.rules import RuleSet
from conversion.ud import require_ud


class Command(BaseTreebrowserCommand):
    help = "Convert tree files to dependencies, or to another tree format."

    def add_arguments(self, parser: ArgumentParser) -> None:
        shared.add_input(parser)
        shared.add_format(parser, [*DEPENDENCY_FORMATS, *TREE_WRITERS])
        shared.add_output(parser)
        shared.add_per_file(parser)
        shared.add_rules(parser)
        parser.add_argument("--failures", metavar="FILE", type=Path, help="list them as JSON lines")
        parser.add_argument(
            "--corrections", metavar="FILE", type=Path, action="append", help="may be repeated"
        )
        shared.add_force(parser)

    def run(self, **options: Any) -> int:
        rules, to = shared.chosen_rules(options), options["to"]
        if to == "ud":
            require_ud(rules)
        files = tree_files_at(options["paths"], options["encoding"], self.progress)
        _check_outputs(options, files)
        run = None
        if options["corrections"]:
            run = CorrectionRun(
                read_corrections_at(options["corrections"], options["encoding"]), rules
            )
        ids = (sentence_id(record) for file in files for record in file.records())
        entries = corrected(numbered_records(files, self.progress, "Converting"), run, ids)
        # Both outputs appear when this block ends, and neither does after an error.
        with ExitStack() as stack:
            self.ids = RepeatedIds()
            out = stack.enter_context(atomic_output(options["output"]))
            listing = options["failures"] and stack.enter_context(
                atomic_output(options["failures"])
            )
            failed = 0
            if to in DEPENDENCY_FORMATS:
                note_misfits(files, rules, self.progress)
                names = dict(enumerate(file.name for file in files))
                with joining(out, to, names, self.progress) as joined:
                    notes, failed = self._write_dependencies(entries, rules, to, joined, listing)
            else:
                if listing:
                    entries = self._listing_failures(entries, rules, listing)
                notes = self._write_trees(files, entries, to, out, options["per_file"])
            if run and not options["force"]:
                run.refuse_if_foreign()
        for note in chain(run.notes() if run else (), self.ids.notices(), notes):
            self.progress.note(note)
        return SOME_FAIL if failed else 0

    def _write_dependencies(
        self,
        entries: Iterator[Entry],
        rules: RuleSet,
        to: str,
        out: Output,
        listing: IO[bytes] | None,
    ) -> tuple[list[str], int]:
        total = failed = 0
        for batch in convert_entries(entries, rules, to):
            for file, text in batch.written.items():
                out.write(text, file)
            self.ids.add(batch.sentence_ids)
            total += len(batch.sentence_ids)
            failed += len(batch.failed)
            self._list(batch.failed, listing)
        summary = f"Converted {total - failed:,} of {counted(total, 'sentence')}; {failed:,} fail."
        return [summary], failed

    def _write_trees(
        self,
        files: list[TreeFile],
        entries: Iterator[Entry],
        to: str,
        out: IO[bytes],
        per_file: bool,
    ) -> list[str]:
        def with_ids_noted() -> Iterator[Entry]:
            for entry in entries:
                self.ids.add([entry.edited.id if entry.edited else sentence_id(entry.record)])
                yield entry

        if per_file:
            losses = write_archive(files, with_ids_noted(), to, out)
        else:
            losses = write_trees(files, with_ids_noted(), to, Path(files[0].name).stem, out)
        return [*describe_losses(losses, to), f"Wrote {counted(self.ids.total, 'sentence')}."]

    def _listing_failures(
        self, entries: Iterator[Entry], rules: RuleSet, listing: IO[bytes]
    ) -> Iterator[Entry]:
        for batch in batched(entries):
            for converted in convert_entries(batch, rules, "conllx"):
                self._list(converted.failed, listing)
            yield from batch

    def _list(self, failed: list[tuple[str, list[Failure]]], listing: IO[bytes] | None) -> None:
        for sentence, failures in failed:
            for f in failures:
                if listing:
                    row = {"sentence": sentence, "code": f.code, "node": f.node}
                    listing.write(msgspec.json.encode(row | {"message": f.message}) + b"\n")
                else:
                    place = f" at {f.node}" if f.node else ""
                    self.progress.note(f"{sentence}: {f.code}{place}: {f.message}")


def _check_outputs(options: dict[str, Any], files: list[TreeFile]) -> None:
    """A slip of the hand must not replace a treebank by something else. Correcting it may."""
    shared.check_per_file(options)
    taken = {path.resolve() for path in options["corrections"] or ()}
    trees = {file.source.path.resolve() for file in files}
    first, packed = files[0], files[0].source.member or files[0].source.gzipped
    same_kind = first.format.name == options["to"] and not (packed or options["per_file"])
    in_place = same_kind and len(files) == 1
    shared.claim_output(options["output"], taken, set() if in_place else trees)
    shared.claim_output(options["failures"], taken, trees)
