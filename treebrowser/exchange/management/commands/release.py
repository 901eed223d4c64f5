from argparse import ArgumentParser
from typing import Any

from conversion.plurals import counted
from treebrowser.corpora.management.base import DatabaseCommand, corpus_named
from treebrowser.exchange.choosing import NOT_ACCEPTED
from treebrowser.exchange.releases.making import make_release
from treebrowser.exchange.releases.manifest import manifest_of
from treebrowser.jobs.queue import in_foreground


class Command(DatabaseCommand):
    help = "Keep a corpus as it is now under a name, for `export --release`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("release", metavar="RELEASE", help="such as 1.0")
        parser.add_argument(
            "--reviewed-only", action="store_true", help="only untouched and approved sentences"
        )
        parser.add_argument(
            "--with-proposed", action="store_true", help="also those that nobody has accepted"
        )

    def run(self, **options: Any) -> None:
        corpus, name = corpus_named(options["name"]), options["release"]
        with in_foreground(f"Releasing {corpus} {name}", self.progress) as progress:
            made = make_release(
                corpus,
                name,
                None,
                progress,
                reviewed_only=options["reviewed_only"],
                with_proposed=options["with_proposed"],
            )
        proposed = sum(each.reason == NOT_ACCEPTED for each in manifest_of(made).left_out)
        self.progress.note(
            f"Released {counted(made.sentences - proposed, 'sentence')} as {made}; "
            f"the dependency formats leave out {made.left_out - proposed:,}."
        )
        if proposed:
            self.progress.note(f"No format holds the {proposed:,} that nobody has accepted.")
