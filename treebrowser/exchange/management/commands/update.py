from argparse import ArgumentParser
from typing import Any

from conversion.errors import InputError
from conversion.files.output import atomic_output
from conversion.formats.reading import tree_files_at
from conversion.management import options as shared
from conversion.plurals import counted
from treebrowser.corpora.change_sets.applying import apply
from treebrowser.corpora.change_sets.planner import planner_of
from treebrowser.corpora.change_sets.previews import effect_counts, loss_counts
from treebrowser.corpora.change_sets.proposing import Effect, temporary
from treebrowser.corpora.management.base import DatabaseCommand, corpus_named
from treebrowser.corpora.models import ChangeSet
from treebrowser.corpora.writes import decode_write
from treebrowser.exchange.importing import note_repeated_ids
from treebrowser.exchange.update.planning import NewVersion
from treebrowser.jobs.queue import in_foreground

_ALWAYS_COUNTED = Effect.CONFLICT, Effect.MERGED, Effect.CHANGED, Effect.ADDED, Effect.REMOVED


class Command(DatabaseCommand):
    help = "Merge a new version of the source files into a stored corpus, keeping the repairs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")
        shared.add_input(parser)
        parser.add_argument(
            "--dry-run", action="store_true", help="list the changes; store nothing"
        )
        parser.add_argument(
            "--force", action="store_true", help="even if the files seem to be another corpus"
        )

    def run(self, **options: Any) -> None:
        corpus = corpus_named(options["name"])
        files = tree_files_at(options["paths"], options["encoding"], self.progress)
        with in_foreground(f"Updating {corpus}", self.progress) as progress:
            update = NewVersion(corpus, files, progress)
            if update.doubts and not options["force"]:
                raise InputError(
                    " ".join([*update.doubts, "To merge it all the same, add --force."])
                )
            with temporary(change_set := update.propose(None)):
                if options["dry_run"]:
                    _list_changes(change_set)
                    progress.note(f"{_summary(change_set)} This was a dry run: nothing was stored.")
                    return
                if planner_of(change_set).has_work():  # else it would only outdate others' previews
                    apply(change_set, progress)
                self._report(change_set)

    def _report(self, change_set: ChangeSet) -> None:
        conflicts = change_set.proposals.filter(effect=Effect.CONFLICT)
        for name, reason in conflicts.values_list("sentence__name", "reason"):
            reasons = reason.replace("\n", " ")
            self.progress.note(f"{name}: in conflict, so it keeps its repairs. {reasons}")
        if change_set.proposals.filter(effect=Effect.ADDED).exists():
            note_repeated_ids(change_set.corpus, self.progress)
        self.progress.note(_summary(change_set))
        if conflicts.exists():
            self.progress.note("Settle the conflicts in the browser, under Repair, Conflicts.")


def _summary(change_set: ChangeSet) -> str:
    counts = dict.fromkeys(_ALWAYS_COUNTED, 0) | effect_counts(change_set)
    counts[Effect.UNCHANGED] = counts.get(Effect.UNCHANGED, 0) + change_set.arguments["untouched"]
    effects = "; ".join(f"{effect.label}: {n:,}" for effect, n in counts.items()).capitalize()
    losses = "".join(f" Drops {counted(n, what)}." for what, n in loss_counts(change_set).items())
    figures = "".join(f" {name}: {n:,}." for name, n in change_set.figures if n)
    return f"{effects}.{figures}{losses}"


def _list_changes(change_set: ChangeSet) -> None:
    listed = change_set.proposals.exclude(effect=Effect.UNCHANGED)
    rows = listed.values_list("sentence__name", "effect", "reason", "write_document")
    with atomic_output(None) as out:
        for name, effect, reason, write in rows.iterator():
            name = name or decode_write(write or b"").columns["name"]
            line = f"{name}\t{Effect(effect).label.lower()}\t{reason}".replace("\n", " ")
            out.write(f"{line.rstrip()}\n".encode())
