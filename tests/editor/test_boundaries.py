"""Splitting and joining sentences on the sentence page."""

from uuid import uuid4

import pytest

from conversion.edits import AddSecondary, SetHead, SetLabel, SetUdHead
from tests.boundaries import HEADING, TEXTS, ask, join, split, stored, texts
from tests.exchange.versions import counts, state_of
from tests.treefiles import saved
from tests.trees import tiger_xml, tree, trees
from treebrowser.operations.verifying.corpus import faults_of
from treebrowser.review.decisions import decide

SPLIT = {"op": "split-sentence", "node": "s2_3"}
JOIN = {"op": "join-sentence", "value": "s4"}


@pytest.fixture
def corpus(make_corpus):
    corpus = make_corpus(*trees(*TEXTS))
    yield corpus
    corpus.refresh_from_db()
    assert list(faults_of(corpus)) == []


@pytest.fixture
def post(owner_client):
    def run(sentence, *edits, **more):
        body = {"request": uuid4(), "version": sentence.version, "edits": edits} | more
        return owner_client.post(f"{sentence.get_absolute_url()}change/", body, "application/json")

    return run


def test_the_second_part_gets_the_next_number_and_its_nodes_are_named_after_it(corpus, post):
    answer = post(stored(corpus, "s2"), SPLIT).json()
    assert [*texts(corpus)] == ["s1", "s2", "s6", "s3", "s4", "s5"]
    assert stored(corpus, "s2").tree == tree("[NP Erstes/ADJA/NK Kapitel/NN/NK ]", "s2")
    second = tree("[S Wir/PPER/SB kamen/VVFIN/HD an/PTKVZ/SVP ] ./$.", "s6")
    assert stored(corpus, "s6").tree == second
    assert (counts(corpus), corpus.failing_count(), corpus.sentence_count()) == ({"other": 1}, 0, 6)
    assert "Wir kamen an" in answer["state"]["neighbours"]


def test_a_reviewer_is_told_why_the_second_part_has_no_edits(corpus, post, owner_client):
    post(stored(corpus, "s2"), SPLIT)
    queue = f"{corpus.get_absolute_url()}review/"
    for url in queue, f"{queue}{stored(corpus, 's6').pk}/":
        assert "split off from the sentence before it" in owner_client.get(url).text.lower()


def test_a_join_keeps_both_trees_their_edits_and_their_notes(corpus, post, owner, owner_client):
    ask(stored(corpus, "s4"), SetLabel("s4_2", "PNC"))
    decide(gone := stored(corpus, "s4"), 1, "note", owner, "A station")
    post(stored(corpus, "s3"), JOIN)
    joined = stored(corpus, "s3")
    assert joined.tree == tree(f"{TEXTS[2]} [NP Gallen/NE/NK Ost/NE/PNC ] ./$.", "s3")
    assert counts(corpus) == {"change function label": 1, "other": 1}
    page = owner_client.get(gone.get_absolute_url(), follow=True)
    assert page.context["sentence"] == joined
    assert "A station" in owner_client.get(f"{joined.get_absolute_url()}record/").text


@pytest.mark.parametrize(("name", "edit"), [("s2", SPLIT), ("s3", JOIN)])
def test_it_undoes_and_redoes_as_one(corpus, post, name, edit):
    before = state_of(corpus)
    post(stored(corpus, name), edit)
    after = state_of(corpus)
    for action, expected in [("undo", before), ("redo", after), ("undo", before)]:
        assert post(stored(corpus, name), action=action).status_code == 200
        assert state_of(corpus) == expected


def test_undoing_in_the_second_part_leads_to_the_whole_sentence_even_when_retried(corpus, post):
    before = texts(corpus)
    post(whole := stored(corpus, "s2"), SPLIT)
    second, request = stored(corpus, "s6"), uuid4()
    for _ in range(2):
        assert post(second, action="undo", request=request).json()["made"] == 2
    assert texts(corpus) == before
    assert second.corpus.all_sentences.get(pk=second.pk).successor == whole


def test_undo_waits_until_later_edits_of_the_other_part_are_undone(corpus, post):
    split(stored(corpus, "s2"), 2)
    ask(stored(corpus, "s6"), SetLabel("s6_3", "MO"))
    refusal = post(stored(corpus, "s2"), action="undo").json()["reason"]
    assert refusal.startswith("s6 has been changed since. Undo that there first")
    post(stored(corpus, "s6"), action="undo")
    assert post(stored(corpus, "s2"), action="undo").status_code == 200
    post(stored(corpus, "s2"), action="redo")
    post(stored(corpus, "s6"), action="redo")
    assert stored(corpus, "s6").tree.find("s6_3").label == "MO"


def test_no_version_is_restored_across_a_split(corpus, post):
    split(stored(corpus, "s2"), 2)
    for name in "s2", "s6":
        refusal = post(stored(corpus, name), action="restore", target=0).json()["reason"]
        assert "split or joined since" in refusal


@pytest.mark.parametrize(("name", "edit"), [("s2", SPLIT), ("s3", JOIN)])
def test_a_retry_a_stale_page_and_a_second_click_do_it_once(corpus, post, name, edit):
    seen, request = stored(corpus, name), uuid4()
    assert [post(seen, edit, request=request).json()["made"] for _ in range(2)] == [1, 1]
    once = state_of(corpus)
    assert post(seen, edit).status_code == 409
    assert post(stored(corpus, name), edit).json()["needless"]
    assert state_of(corpus) == once


def test_an_edit_of_a_sentence_that_was_joined_meanwhile_says_where_to_make_it(corpus, post):
    seen = stored(corpus, "s4")
    join(stored(corpus, "s3"))
    answer = post(seen, {"op": "set-label", "node": "s4_2", "value": "PNC"})
    assert answer.status_code == 422
    assert answer.json()["reason"].startswith("s4 is now a part of s3.")


def test_a_join_is_only_with_the_sentence_that_was_shown(corpus, post):
    split(stored(corpus, "s2"), 2)
    answer = post(stored(corpus, "s2"), {"op": "join-sentence", "value": "s3"})
    assert answer.json()["reason"].startswith("The next sentence is now s6.")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (
            "#BOS 1 0 0 0\nJa ITJ -- -- 0\n#EOS 1\n#BOS 2 3 9 1\nNa ITJ -- -- 0 %% sic\n#EOS 2\n",
            None,
        ),
        (
            "(VROOT (ITJ 0=Ja))\n(VROOT (ITJ 0=Na))\tsic\n",
            "That would remove the comments that s2 has in its file.",
        ),
    ],
)
def test_a_join_asks_only_where_it_cannot_keep_comments(make_corpus, post, tmp_path, text, reason):
    corpus = make_corpus(saved(tmp_path, text))
    answer = post(stored(corpus, "s1"), {"op": "join-sentence", "value": "s2"})
    assert answer.json().get("reason") == reason


def test_other_layers_are_asked_about_unless_their_parts_come_together(make_corpus, post, tmp_path):
    layer = '</graph><sem><frame><fenode idref="s2_1"/><fenode idref="s2_4"/></frame></sem>'
    source = tiger_xml(tree(HEADING, "s2")).replace("</graph>", layer)
    corpus = make_corpus(saved(tmp_path, source, "frames.xml"))
    assert "other annotation layers" in post(stored(corpus, "s2"), SPLIT).json()["reason"]
    post(stored(corpus, "s2"), SPLIT, confirmed=True)
    assert post(stored(corpus, "s2"), {"op": "join-sentence", "value": "s3"}).status_code == 200


def test_links_on_one_side_stay_and_those_across_the_cut_are_asked_about(corpus, post):
    links = AddSecondary("s2_500", "s2_501", "SB"), SetUdHead("s2_3", "s2_2")
    ask(stored(corpus, "s2"), *links, SetHead("s2_501", "s2_4"), SetUdHead("s2_5", "s2_3"))
    answer = post(stored(corpus, "s2"), SPLIT).json()
    assert answer["confirm"]
    assert answer["reason"] == (
        "That would remove the secondary edge SB to NP “Erstes Kapitel”; the UD head of “Wir”."
    )
    post(stored(corpus, "s2"), SPLIT, confirmed=True)
    second = stored(corpus, "s6").tree
    assert (second.phrases[0].head, second.tokens[2].attributes) == ("s6_2", {"ud_head": "s6_1"})


@pytest.mark.parametrize(
    ("name", "edits", "reason"),
    [
        ("s2", [{"op": "split-sentence", "node": "s2_1"}], "begin the second sentence"),
        ("s2", [{"op": "split-sentence", "node": "s2_500"}], "this needs a word"),
        ("s2", [SPLIT, {"op": "allow-roots"}], "with no other edit"),
        ("s5", [JOIN], "last sentence of its file"),
    ],
)
def test_the_impossible_is_refused(corpus, post, name, edits, reason):
    assert reason in post(stored(corpus, name), *edits).json()["reason"]


def test_what_is_set_aside_stays_out_of_the_exports(corpus, post, owner):
    for name in "s2", "s4":
        decide(stored(corpus, name), 0, "set-aside", owner, "Garbled")
    post(stored(corpus, "s2"), SPLIT)
    assert stored(corpus, "s6").aside_reason == "Garbled"
    assert "s4 is set aside" in post(stored(corpus, "s3"), JOIN).json()["reason"]


@pytest.mark.parametrize("from_the_front", [True, False])
def test_a_long_text_can_be_cut_into_many_sentences(make_corpus, from_the_front):
    corpus = make_corpus(*trees(" ".join(f"w{n}/NN" for n in range(30)), TEXTS[0]))
    for _ in range(29):
        longest = max(corpus.sentences().exclude(name="s2"), key=lambda each: len(each.text))
        split(longest, 1 if from_the_front else -1)
    assert [*texts(corpus).values()][:-1] == [f"w{n}" for n in range(30)]
