"""A change set says what it drops, applies once, keeps nobody waiting, and undoes as a whole."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from conversion.edits import AddSecondary, RemoveNode, SetLabel, SetLemma
from conversion.progress import Progress
from tests.change_sets import applied, effects, press, proposed, undone
from tests.trees import tree
from treebrowser.corpora.change_sets.applying import apply
from treebrowser.corpora.changes import commit
from treebrowser.corpora.models import ChangeSet, Corpus, Proposal
from treebrowser.corpora.steps import edit_step, undo_step
from treebrowser.jobs.publishing import clean_up
from treebrowser.operations.verifying.corpus import faults_of
from treebrowser.review.decisions import Kind, decide
from treebrowser.ui.waiting import BusyError

HEADLESS_AP = "[S Es/PPER/SB ist/VAFIN/HD [AP/PD sehr/ADV/MO kalt/ADJD/MO ] ] ./$."
NAMES = "s1", "s2", "s3"
REPAIRS = {name: [SetLabel(f"{name}_4", "HD")] for name in NAMES}


@pytest.fixture
def corpus(make_corpus):
    return make_corpus(*(tree(HEADLESS_AP, name) for name in NAMES))


def named(corpus, name):
    return corpus.sentences().get(name=name)


def edit(corpus, name, *edits):
    assert commit(corpus, [edit_step(named(corpus, name), edits)], None) == []


def test_the_preview_names_what_goes_and_the_undo_brings_it_back(corpus, owner, owner_client):
    edit(corpus, "s1", AddSecondary("s1_1", "s1_501", "SB"))
    change_set = proposed(corpus, {"s1": [RemoveNode("s1_501")]}, owner)
    decide(named(corpus, "s1"), 1, Kind.APPROVE, owner, "")  # after the planning
    before = named(corpus, "s1")
    page = owner_client.get(change_set.get_absolute_url()).text
    assert "This would drop 1 approval and 1 secondary edge." in page
    assert "has a secondary edge (SB), which would go too" in page
    press(owner_client, change_set)
    assert (named(corpus, "s1").verdict, named(corpus, "s1").tree.secondary_edges) == ("", ())
    press(owner_client, owner_client.post(f"{change_set.get_absolute_url()}undo/").url)
    after = named(corpus, "s1")
    assert (after.tree, after.verdict, after.verdict_by) == (before.tree, "approved", owner)
    record = owner_client.get(f"{after.get_absolute_url()}record/").text
    assert "approved" in record
    assert "Edited since" not in record


def test_it_is_not_applied_unseen_after_an_edit_but_an_unrelated_one_is_no_matter(
    corpus, owner, owner_client
):
    change_set = proposed(corpus, {name: REPAIRS[name] for name in NAMES[:2]}, owner)
    url, form = change_set.get_absolute_url(), {"seen": change_set.revision, "case": NAMES}
    edit(corpus, "s1", SetLemma("s1_1", "es"))
    assert "Look again" in owner_client.post(url, form, follow=True).text
    form["seen"] = corpus.revision
    edit(corpus, "s3", SetLemma("s3_1", "es"))
    owner_client.post(url, form)
    assert (effects(change_set), corpus.failing_count()) == (
        {"skipped": ["s1"], "repaired": ["s2"]},
        2,
    )
    assert "applied already" in owner_client.post(url, form, follow=True).text


def test_one_that_is_partly_undone_says_so_and_the_rest_can_follow(corpus, owner_client):
    change_set, listing = applied(corpus, REPAIRS), f"/corpora/{corpus.pk}/change-sets/"
    edit(corpus, "s2", SetLemma("s2_1", "es"))
    assert effects(undone(change_set)) == {"broken": ["s1", "s3"], "skipped": ["s2"]}
    assert named(corpus, "s2").tree.tokens[0].lemma == "es"
    for url in (listing, change_set.get_absolute_url()):
        assert "Partly undone" in owner_client.get(url).text
    commit(corpus, [undo_step(named(corpus, "s2"))], None)
    assert effects(undone(change_set)) == {"broken": ["s2"]}
    assert "Partly undone" not in owner_client.get(listing).text


def test_a_long_one_is_applied_and_undone_by_jobs(
    corpus, owner, owner_client, run_jobs, monkeypatch
):
    monkeypatch.setattr("treebrowser.corpora.change_sets.planner.BATCH_SIZE", 2)
    change_set = proposed(corpus, REPAIRS, owner)
    press(owner_client, change_set)
    assert (corpus.failing_count(), len(run_jobs()), corpus.failing_count()) == (3, 1, 0)
    owner_client.post(f"{change_set.get_absolute_url()}undo/")
    press(owner_client, run_jobs()[0].result["url"])
    assert (len(run_jobs()), corpus.failing_count()) == (1, 3)


class TestWhileItIsWritten:
    @pytest.fixture
    def interrupted(self, corpus, monkeypatch):
        """Of s1 and s2, only the first is written."""

        class Dying(Progress):
            def start(self, step, total=None):
                raise KeyboardInterrupt

        monkeypatch.setattr("treebrowser.corpora.change_sets.applying.BATCH_SIZE", 1)
        with pytest.raises(KeyboardInterrupt):
            apply(proposed(corpus, {name: REPAIRS[name] for name in NAMES[:2]}), Dying())
        return Corpus.objects.get()

    def test_verifying_its_corpus_finishes_it_first(self, installation, interrupted):
        assert installation.output("verify", interrupted.name) == ""
        assert interrupted.change_sets.get().state == "applied"

    def test_only_edits_of_its_unwritten_sentences_are_told_to_wait(
        self, interrupted, owner_client
    ):
        def change(sentence):
            edits = [{"op": "set-lemma", "node": f"{sentence.name}_1", "value": "es"}]
            body = {"request": str(uuid4()), "version": sentence.version, "edits": edits}
            return owner_client.post(
                f"{sentence.get_absolute_url()}change/", body, "application/json"
            )

        answers = [change(sentence) for sentence in interrupted.sentences()]
        assert [answer.status_code for answer in answers] == [200, 503, 200]
        assert answers[1]["Retry-After"]
        assert "is being applied" in answers[1].text

    def test_decisions_about_its_unwritten_sentences_wait_too(self, interrupted, owner):
        with pytest.raises(BusyError):
            decide(named(interrupted, "s2"), 0, Kind.SET_ASIDE, owner, "Unreadable")

    def test_no_download_has_half_of_it(self, interrupted, owner_client):
        url = f"/corpora/{interrupted.pk}/export/?to=conllx&download=1"
        waiting = owner_client.get(url, HTTP_ACCEPT="text/html")
        assert (waiting.status_code, waiting["Refresh"]) == (503, "2")
        clean_up()
        assert b"".join(owner_client.get(url).streaming_content).count(b"kalt") == 2
        assert list(faults_of(Corpus.objects.get())) == []


def test_a_preview_is_its_authors_and_goes_after_a_week(corpus, owner, make_user, client):
    kept, unused = applied(corpus, {"s1": REPAIRS["s1"]}, owner), proposed(corpus, REPAIRS, owner)
    client.force_login(make_user("reviewer", corpus))
    assert [client.get(each.get_absolute_url()).status_code for each in (kept, unused)] == [
        200,
        404,
    ]
    ChangeSet.objects.update(created=timezone.now() - timedelta(days=8))
    clean_up()
    assert (list(ChangeSet.with_drafts.all()), Proposal.objects.count()) == ([kept], 1)
