from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from conversion.corrections.files import read_corrections_at
from conversion.files.output import atomic_output
from conversion.management import options as shared
from conversion.plurals import counted
from conversion.progress import Progress
from treebrowser.corpora.change_sets.applying import apply
from treebrowser.corpora.change_sets.planner import CHANGED_MEANWHILE
from treebrowser.corpora.change_sets.previews import loss_counts
from treebrowser.corpora.change_sets.proposing import temporary
from treebrowser.corpora.management.base import DatabaseCommand, corpus_named
from treebrowser.corpora.models import ChangeSet
from treebrowser.corpora.writes import decode_write
from treebrowser.exchange.correcting import plan_corrections
from treebrowser.jobs.queue import in_foreground


class Command(DatabaseCommand):
    help = "Apply corrections files to a stored corpus, as logged edits that undo as a whole."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("files", metavar="FILE", nargs="+", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="list the edits; store nothing")
        shared.add_force(parser)
        shared.add_encoding(parser)

    def run(self, **options: Any) -> None:
        corpus = corpus_named(options["name"])
        corrections = read_corrections_at(options["files"], options["encoding"])
        with in_foreground(f"Correcting {corpus}", self.progress) as progress:
            change_set, run = plan_corrections(corpus, corrections, None, progress)
            with temporary(change_set):
                if not options["force"]:
                    run.refuse_if_foreign()
                if options["dry_run"]:
                    _list_edits(change_set)
                elif run.changed or run.boundaries:
                    self._apply(change_set, progress)
        for note in run.notes():
            self.progress.note(note)
        if options["dry_run"]:
            self.progress.note("This was a dry run: nothing was stored.")

    def _apply(self, change_set: ChangeSet, progress: Progress) -> None:
        apply(change_set, progress)
        for late in change_set.proposals.filter(reason=CHANGED_MEANWHILE):
            progress.note(
                f"{late.sentence} was edited meanwhile, and stays as it is; apply the file again."
            )
        for what, number in loss_counts(change_set).items():
            progress.note(f"The corrections dropped {counted(number, what)}.")


def _list_edits(change_set: ChangeSet) -> None:
    proposals = change_set.unwritten()
    with atomic_output(None) as out:
        for name, document in proposals.values_list("sentence__name", "write_document").iterator():
            edits = decode_write(document or b"").logged_edits()
            out.writelines(f"{name}\t{edit}\n".encode() for edit in edits)
