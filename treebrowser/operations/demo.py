"""The demo corpus, which a new installation starts with."""

from django.contrib.auth.models import User
from django.db import transaction

from conversion.formats.reading import tree_files_at
from conversion.progress import SILENT
from conversion.schemes.rulefiles import load_rules
from treebrowser.assets import ASSETS
from treebrowser.corpora.models import Corpus
from treebrowser.exchange.importing import import_corpus


def load_demo(owner: User | None = None) -> Corpus:
    files = tree_files_at([ASSETS / "fixtures/demo.xml"])
    return import_corpus("demo", load_rules("tiger"), files, owner, SILENT)


@transaction.atomic
def load_demo_if_new() -> None:
    if not User.objects.exists() and not Corpus.with_drafts.exists():
        load_demo()
