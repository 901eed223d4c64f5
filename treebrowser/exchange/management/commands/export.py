from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from conversion.errors import InputError
from conversion.evaluation.spelling.normalizer import KINDS
from conversion.files.output import atomic_output
from conversion.management import options as shared
from conversion.management.base import SOME_FAIL
from conversion.plurals import counted
from treebrowser.corpora.management.base import DatabaseCommand, corpus_named
from treebrowser.corpora.models import Corpus
from treebrowser.exchange.dependency_exports import FAILS
from treebrowser.exchange.exporting import CORRECTIONS, FORMATS, ExportOptions, export
from treebrowser.exchange.releases.exporting import export_release, release_named


class Command(DatabaseCommand):
    help = "Write a stored corpus with its corrections."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")
        shared.add_format(parser, list(FORMATS))
        shared.add_output(parser)
        shared.add_per_file(parser)
        parser.add_argument(
            "--reviewed-only", action="store_true", help="only untouched and approved sentences"
        )
        parser.add_argument(
            "--with-proposed", action="store_true", help="also those that nobody has accepted"
        )
        release = parser.add_argument_group("a release, instead of the corpus as it is now")
        release.add_argument("--release", metavar="RELEASE")
        release.add_argument("--manifest", metavar="FILE", type=Path, help="write its manifest too")
        normalise = parser.add_argument_group("normalise the forms, in the output only")
        for name, title in KINDS.items():
            normalise.add_argument(f"--{name}", action="store_true", help=title)

    def run(self, **options: Any) -> int:
        corpus = corpus_named(options["name"])
        respell = [name for name in KINDS if options[name]]
        chosen = ExportOptions(
            options["to"],
            options["reviewed_only"],
            respell,
            options["per_file"],
            options["with_proposed"],
        )
        shared.check_per_file(options)
        if options["release"] is not None:
            return self._export_release(corpus, chosen, options)
        if options["manifest"]:
            raise InputError("only a release has a manifest; name one with --release")
        with atomic_output(options["output"]) as out:
            written, left_out = export(corpus, chosen, out, self.progress)
        for sentence in left_out:
            self.progress.note(f"{sentence.name}: left out, {sentence.reason}")
        what = "the corrections of " if chosen.to == CORRECTIONS else ""
        what += counted(written, "sentence")
        self.progress.note(f"Wrote {what}; left out {len(left_out):,}.")
        return SOME_FAIL if any(sentence.reason.startswith(FAILS) for sentence in left_out) else 0

    def _export_release(
        self, corpus: Corpus, chosen: ExportOptions, options: dict[str, Any]
    ) -> int:
        if any(chosen.choice) or chosen.respell or chosen.per_file:
            raise InputError("a release is written as it was made; only --to chooses anything")
        release = release_named(corpus, options["release"])
        left_out = export_release(
            release, chosen.to, options["output"], options["manifest"], self.progress
        )
        for omission in left_out:
            self.progress.note(f"{omission.sentence}: left out, {omission.reason}")
        return SOME_FAIL if any(omission.reason.startswith(FAILS) for omission in left_out) else 0
