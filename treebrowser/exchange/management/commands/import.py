from argparse import ArgumentParser
from typing import Any

from conversion.formats.reading import tree_files_at
from conversion.management import options as shared
from conversion.plurals import counted
from treebrowser.corpora.management.base import DatabaseCommand, corpus_named
from treebrowser.exchange.importing import add_files, import_corpus
from treebrowser.jobs.queue import in_foreground


class Command(DatabaseCommand):
    help = "Store tree files as a corpus, and convert them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        shared.add_input(parser)
        parser.add_argument("--corpus", metavar="NAME", required=True)
        parser.add_argument("--add", action="store_true", help="add to a corpus, under its rules")
        shared.add_rules(parser)
        shared.add_target(parser, "with ud, a sentence also fails if it gives no valid UD")

    def run(self, **options: Any) -> None:
        rules, name = shared.chosen_rules(options), options["corpus"]
        files = tree_files_at(options["paths"], options["encoding"], self.progress)
        with in_foreground(f"Importing {name}", self.progress) as progress:
            if options["add"]:
                corpus = corpus_named(name)
                sentences, failing = corpus.sentence_count(), corpus.failing_count()
                add_files(corpus, files, None, progress)
            else:
                corpus, sentences, failing = import_corpus(name, rules, files, None, progress), 0, 0
        sentences, failing = corpus.sentence_count() - sentences, corpus.failing_count() - failing
        self.progress.note(f"Imported {counted(sentences, 'sentence')}; {failing:,} fail.")
