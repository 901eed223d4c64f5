from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from conversion.management.base import UNEXPECTED
from conversion.plurals import counted
from treebrowser.corpora.management.base import DatabaseCommand, corpus_named
from treebrowser.corpora.models import Corpus
from treebrowser.jobs.database import snapshot
from treebrowser.operations.verifying.corpus import faults_of, faults_of_database


class Command(DatabaseCommand):
    help = "Check that the stored trees, conversions and statistics follow from the log."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", metavar="NAME", nargs="*", help="default: every corpus")

    def run(self, **options: Any) -> int:
        found = 0
        named = [corpus_named(name).pk for name in options["names"]]  # which may have to wait
        with snapshot():
            corpora = list(Corpus.objects.filter(pk__in=named) if named else Corpus.objects.all())
            for fault in self._faults(corpora):
                self.stdout.write(fault)
                found += 1
            sentences = sum(corpus.sentence_count() for corpus in corpora)
        verdict = f"faults: {found:,}" if found else "all is in order"
        self.progress.note(f"Checked {counted(sentences, 'sentence')}; {verdict}.")
        return UNEXPECTED if found else 0

    def _faults(self, corpora: list[Corpus]) -> Iterator[str]:
        yield from (f"the database: {fault}" for fault in faults_of_database())
        for corpus in corpora:
            yield from (f"{corpus}: {fault}" for fault in faults_of(corpus, self.progress))
