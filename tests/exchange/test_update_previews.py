"""The preview of an update, once it is used or the corpus has changed."""

from conversion.edits import SetLabel
from tests.change_sets import effects, press, proposed_update
from tests.exchange.versions import (
    NEW,
    repaired,
    sentence,
    trees,
)
from tests.treefiles import saved
from tests.trees import tiger_xml
from treebrowser.corpora.change_sets.applying import apply
from treebrowser.review.decisions import Kind, decide


class TestOldPreviews:
    def test_one_that_was_used_does_not_apply_again(self, corpus, upload, owner_client):
        urls = []
        for text in (NEW, NEW.replace('"Er"', '"Man"')):
            urls.append(upload(corpus, "update", text, "trees.xml").result["url"])
            press(owner_client, urls[-1])
        page = owner_client.post(urls[0], {"seen": 10**6}, follow=True)
        assert "applied already" in page.text
        assert trees(corpus)[1] == sentence(1, "Man")

    def test_one_that_another_update_has_overtaken_is_refused(self, corpus, upload, owner_client):
        texts = NEW, NEW.replace('"Er"', '"Man"')
        old, new = (upload(corpus, "update", text, "trees.xml").result["url"] for text in texts)
        press(owner_client, new)
        assert "out of date" in owner_client.post(old, {"seen": 10**6}, follow=True).text
        assert trees(corpus)[1] == sentence(1, "Man")

    def test_a_late_repair_needs_another_look_only_if_it_brings_a_conflict(
        self, corpus, upload, owner_client, repair
    ):
        url = upload(corpus, "update", NEW, "trees.xml").result["url"]
        seen = {"seen": corpus.revision}
        repair(corpus, "s5", SetLabel("s5_4", "HD"))
        assert "Look again" in owner_client.post(url, seen, follow=True).text
        seen = {"seen": corpus.revision}
        repair(corpus, "s1", SetLabel("s1_4", "HD"))
        owner_client.post(url, seen)
        assert trees(corpus)[1] == repaired(1, "Er")

    def test_edits_made_after_the_planning_are_not_lost(self, corpus, repair, tmp_path):
        change_set = proposed_update(corpus, saved(tmp_path, NEW, "trees.xml"))
        for n in (1, 5):
            repair(corpus, f"s{n}", SetLabel(f"s{n}_4", "HD"))
        apply(change_set)
        assert trees(corpus)[1::2] == [repaired(1, "Er"), repaired(3), repaired(5)]
        assert effects(change_set)["conflict"] == ["s3", "s4", "s5"]


def test_a_note_made_after_the_planning_keeps_its_sentence(corpus, owner, tmp_path):
    change_set = proposed_update(corpus, saved(tmp_path, NEW, "trees.xml"))
    decide(corpus.sentences().get(name="s5"), 0, Kind.NOTE, owner, "Ask upstream about this one")
    apply(change_set)
    assert effects(change_set)["conflict"] == ["s3", "s4", "s5"]


def test_it_shows_which_sentences_would_newly_fail(make_corpus, upload, owner_client):
    corpus = make_corpus(repaired(1), repaired(2), sentence(3))
    new = tiger_xml(sentence(1), repaired(2, "Er"), sentence(3, "Es"))
    page = owner_client.get(upload(corpus, "update", new, "trees.xml").result["url"])
    assert [row.effect for row in page.context["rows"]] == ["Would fail", "Changed", "Changed"]
