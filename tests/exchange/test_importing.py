"""An import is all or nothing, and hidden until it ends."""

from secrets import token_hex

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from conversion.edits import SetPos
from conversion.errors import InputError
from conversion.files.sources import find_sources
from conversion.formats.reading import open_tree_files
from conversion.progress import SILENT, Progress
from conversion.schemes.rulefiles import load_rules
from tests.installation import DEMO, repeated_demo
from tests.trees import tree
from treebrowser.corpora.access import corpora_of
from treebrowser.corpora.changes import commit
from treebrowser.corpora.models import (
    Attempt,
    Corpus,
    Proposal,
    SourceFile,
    StoredFailure,
    StoredSentence,
)
from treebrowser.corpora.steps import edit_step
from treebrowser.exchange.importing import add_files, import_corpus
from treebrowser.jobs import liveness
from treebrowser.jobs.models import Job
from treebrowser.jobs.progress import CancelledError
from treebrowser.jobs.publishing import clean_up
from treebrowser.jobs.queue import in_foreground
from treebrowser.operations.verifying.corpus import faults_of

TIGER = load_rules("tiger")


def files(*paths):
    return open_tree_files(find_sources(paths))


def row_counts():
    models = Corpus, SourceFile, StoredSentence, Attempt, StoredFailure, Proposal
    return [model._base_manager.count() for model in models]


@pytest.fixture
def large(tmp_path, monkeypatch):
    """So large that the first sentences are stored while the last are still unread."""
    monkeypatch.setattr("treebrowser.exchange.importing._SENTENCES_PER_TRANSACTION", 12)
    return repeated_demo(tmp_path / "large.xml", 6)


class Midway(Progress):
    """Does something once, when some of the new sentences are stored."""

    def __init__(self, action):
        self.action, self.before = action, row_counts()[2:]

    def advance(self, units=1):
        if self.action and row_counts()[2:] != self.before:
            assert connection.savepoint_ids == [], "reading must hold no transaction open"
            action, self.action = self.action, None
            action()


def cancel():
    raise CancelledError


def test_a_fault_at_the_end_of_the_last_file_leaves_no_corpus(owner, large):
    large.write_bytes(large.read_bytes()[:-500])
    with pytest.raises(InputError, match=r"large\.xml, line \d+"):
        import_corpus("new", TIGER, files(DEMO, large), owner, SILENT)
    assert row_counts() == [0] * 6


@pytest.mark.django_db(transaction=True)
def test_cancelling_leaves_a_corpus_as_it_was(demo, large):
    before = row_counts()
    with pytest.raises(CancelledError), in_foreground("Adding", Midway(cancel)) as progress:
        add_files(demo, files(large), None, progress)
    assert row_counts() == before


@pytest.mark.django_db(transaction=True)
def test_nothing_shows_until_all_is_stored(demo, large):
    seen = []

    def look():
        now = Corpus.objects.get()
        rows = now.sentences().order_by("pk"), now.attempts(), now.files()
        seen.extend([now.sentence_count(), now.failing_count(), *(each.count() for each in rows)])

    with in_foreground("Adding", Midway(look)) as progress:
        add_files(demo, files(large), None, progress)
    assert seen == [80, 15, 80, 80, 1]
    assert (demo.sentences().count(), demo.failing_count()) == (7 * 80, 7 * 15)


@pytest.mark.django_db(transaction=True)
def test_an_import_that_was_taken_for_dead_does_not_show(owner, large):
    def take_for_dead():
        liveness.fail(Job.objects.get(), liveness.INTERRUPTED)

    with (
        pytest.raises(CancelledError),
        in_foreground("Importing", Midway(take_for_dead)) as progress,
    ):
        import_corpus("new", TIGER, files(large), owner, progress)
    clean_up()
    assert row_counts() == [0] * 6


def test_of_two_imports_under_one_name_the_later_is_refused(owner, large):
    def overtake():
        assert not corpora_of(owner).exists()
        import_corpus("same", TIGER, files(DEMO), owner, SILENT)

    with pytest.raises(InputError, match="already a corpus named 'same'"):
        import_corpus("same", TIGER, files(large), owner, Midway(overtake))
    assert (Corpus.with_drafts.count(), StoredSentence.objects.count()) == (1, 80)


def test_an_upload_is_imported_once_though_two_tabs_ask(owner_client, run_jobs):
    owner_client.post("/upload/", {"uploads": SimpleUploadedFile("demo.xml", DEMO.read_bytes())})
    (inspected,) = run_jobs()
    for name in "first", "second":
        owner_client.post(inspected.result["url"], {"name": name, "rules": "tiger"})
    errors = [job.error for job in run_jobs()]
    assert errors == ["", "this upload has been imported already, or has expired"]


@pytest.mark.parametrize(
    ("names", "proposed"),
    [
        (["news-2.xml"], "news-2"),
        (["news-01.xml", "news-02.xml"], "news"),
        (["1.xml", "2.xml"], "1"),
    ],
)
def test_the_name_proposed_for_a_corpus(owner_client, run_jobs, names, proposed):
    uploads = [SimpleUploadedFile(name, DEMO.read_bytes()) for name in names]
    owner_client.post("/upload/", {"uploads": uploads})
    (inspected,) = run_jobs()
    assert owner_client.get(inspected.result["url"]).context["form"]["name"].value() == proposed


def test_values_too_long_for_an_index_are_stored_or_refused_on_both_databases(make_corpus):
    long = token_hex(3_000)
    corpus = make_corpus(tree(f"[{long} Es/{long}/MO so/ADV/MO ]"))
    commit(corpus, [edit_step(corpus.sentences().get(), [SetPos("s1_1", "PPER")])], None)
    assert corpus.sentences().get().original.tokens[0].tag == long
    assert list(faults_of(corpus)) == []
    with pytest.raises(InputError, match="has an id of 6,000 characters; the limit is 500"):
        make_corpus(tree("[S Es/PPER/HD ]", long), name="other")
