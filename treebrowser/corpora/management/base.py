"""What the commands on the database share."""

import gc

from conversion.errors import InputError
from conversion.management.base import BaseTreebrowserCommand
from treebrowser.corpora.change_sets.applying import wait_until_whole
from treebrowser.corpora.models import Corpus
from treebrowser.corpora.schema import ensure_database
from treebrowser.jobs.faults import explain


class DatabaseCommand(BaseTreebrowserCommand):
    def prepare(self) -> None:
        ensure_database(self.progress)
        gc.freeze()  # or each full collection walks all the code that is loaded

    def explain(self, error: Exception) -> str | None:
        return explain(error)


def corpus_named(name: str) -> Corpus:
    # Namesakes last, so that nobody takes over an address by using it as a name.
    corpora = {corpus.address: corpus for corpus in Corpus.objects.order_by("is_namesake", "name")}
    if corpus := corpora.get(name):
        wait_until_whole(corpus)
        return corpus
    known = ", ".join(corpora) or "none"
    raise InputError(f"there is no corpus named {name!r}; the corpora are: {known}")
