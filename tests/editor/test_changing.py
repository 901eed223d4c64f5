"""The requests behind the sentence page."""

from uuid import uuid4

import pytest
from lxml import html

from conversion.edits import SetPos
from tests.trees import tiger_xml, tree
from treebrowser.corpora.changes import commit
from treebrowser.corpora.models import Action
from treebrowser.corpora.steps import edit_step

REPAIR = {"op": "set-label", "node": "s2_4", "value": "HD"}


@pytest.fixture
def url(corpus):
    return corpus.sentences().get(name="s2").get_absolute_url()


@pytest.fixture
def send(owner_client, url):
    def send(version, *edits, **fields):
        change = {"request": str(uuid4()), "version": version, "edits": edits} | fields
        response = owner_client.post(f"{url}change/", change, content_type="application/json")
        return response.status_code, response.json()

    return send


def test_an_edit_answers_with_the_new_picture_and_marks_what_changed(send):
    status, answer = send(0, REPAIR)
    assert (status, answer["made"], answer["state"]["failing"]) == (200, 1, [])
    assert answer["state"]["picture"].count('class="arc highlighted"') == 2
    assert answer["state"]["nodes"]["s2_501"]["reason"] == (
        "Its head is “kalt”, by rule 2: exactly one HD or PH."
    )


def test_the_history_names_phrases_by_their_words(send, owner_client, url):
    send(0, {"op": "reattach", "node": "s2_3", "value": "s2_500"})
    record = owner_client.get(f"{url}record/").text
    assert "“sehr”: moved from AP “sehr kalt” to S “Es ist sehr kalt”" in record


def test_a_retried_request_applies_once(send):
    request = str(uuid4())
    answers = [send(0, REPAIR, request=request) for _ in range(2)]
    assert [(status, answer["made"]) for status, answer in answers] == [(200, 1), (200, 1)]
    assert Action.objects.count() == 1


def test_a_request_that_is_tried_again_on_a_later_version_applies_once(send):
    insert = {"op": "insert-word", "node": "new", "value": "Nun"}
    request = str(uuid4())
    assert [send(version, insert, request=request)[1]["made"] for version in (0, 1)] == [1, 1]
    assert Action.objects.count() == 1


def test_an_edit_that_was_made_and_undone_meanwhile_goes_on_top(send):
    merge = {"op": "merge", "node": "s2_3", "value": "s2_4"}
    send(0, merge)
    assert send(1, merge, since=0)[1]["needless"]
    send(1, action="undo")
    assert send(2, merge, since=0)[1]["made"] == 3


def test_a_stale_edit_is_refused_with_who_changed_what(send):
    send(0, REPAIR)
    status, answer = send(0, {"op": "set-pos", "node": "s2_3", "value": "ADJD"})
    assert (status, answer["state"]["version"], Action.objects.count()) == (409, 1, 1)
    assert "“kalt”: label MO → HD" in answer["changes"]
    assert "owner" in answer["changes"]


def test_an_impossible_edit_is_refused_with_the_reason(send):
    status, answer = send(0, REPAIR, {"op": "reattach", "node": "s2_500", "value": "s2_501"})
    assert (status, Action.objects.count()) == (422, 0)
    assert "own descendant" in answer["reason"]


def test_removing_what_a_secondary_edge_names_asks_first(send):
    send(0, {"op": "add-secondary", "node": "s2_1", "parent": "s2_501", "value": "SB"})
    removal = {"op": "remove-node", "node": "s2_501"}
    status, answer = send(1, removal)
    assert (status, answer["confirm"]) == (422, True)
    assert send(1, removal, confirmed=True)[1]["state"]["nodes"]["s2_1"].get("secondary") is None


@pytest.mark.parametrize(("children", "asks"), [(["s2_2"], False), (["s2_1", "s2_2"], True)])
def test_merging_asks_only_if_a_secondary_edge_goes(send, children, asks):
    shared = {"op": "add-secondary", "parent": "s2_501", "value": "SB"}
    send(0, *(shared | {"node": child} for child in children))
    _, answer = send(1, {"op": "merge", "node": "s2_1"})
    assert answer.get("confirm", False) == asks
    if not asks:
        assert answer["state"]["nodes"]["s2_1"]["secondary"] == [["s2_501", "SB"]]


@pytest.mark.parametrize("body", [b"", b"[]", b"\xff", b'{"request": "x", "version": -1}'])
def test_nonsense_is_a_bad_request(owner_client, url, body):
    response = owner_client.post(f"{url}change/", body, content_type="application/json")
    assert response.status_code == 400


def test_a_preview_changes_nothing(owner_client, url):
    response = owner_client.post(f"{url}preview/", [REPAIR], content_type="application/json")
    assert "failing" not in response.json()["picture"]
    assert not Action.objects.exists()


def test_an_earlier_version_is_compared_and_restored(send, owner_client, url, corpus):
    send(0, REPAIR)
    assert owner_client.get(f"{url}versions/0/").text.count("label-box highlighted") == 2
    owner_client.post(f"{url}versions/0/", {"seen": 0})
    assert corpus.failing_count() == 2
    owner_client.post(f"{url}versions/0/", {"seen": 1})
    assert corpus.failing_count() == 3


def test_restore_reports_whether_the_version_is_back(send, owner_client, url):
    send(0, REPAIR)
    assert owner_client.post(f"{url}versions/0/", {"seen": 0}).url == f"{url}versions/0/"
    assert [owner_client.post(f"{url}versions/0/", {"seen": 1}).url for _ in range(2)] == [url, url]
    assert Action.objects.count() == 2


def test_only_a_sentence_that_failed_is_listed_as_repaired(owner_client, corpus):
    def relabel(name, *labels):
        url = corpus.sentences().get(name=name).get_absolute_url()
        for version, label in enumerate(labels):
            edit = {"op": "set-label", "node": f"{name}_{4 if name == 's2' else 1}", "value": label}
            change = {"request": str(uuid4()), "version": version, "edits": [edit]}
            owner_client.post(f"{url}change/", change, content_type="application/json")

    relabel("s1", "EP")
    relabel("s2", "HD")
    relabel("s3", "HD", "EP")  # fails in between
    assert [action.failing_change for action in Action.objects.order_by("pk")] == [0, -1, 1, -1]
    page = html.fromstring(owner_client.get(corpus.get_absolute_url(), {"status": "edited"}).text)
    assert page.xpath("//tbody//td[3]/span/text()") == ["Edited", "Repaired", "Edited"]


def test_pickers_offer_what_repairs_first_and_then_what_the_corpus_has(owner_client, url):
    def offered(node, kind):
        query = {"node": node, "kind": kind, "repairs": "true"}
        return owner_client.get(f"{url}choices/", query).json()["options"]

    assert [*map(tuple, offered("s2_4", "labels")[:3])] == [
        ("HD", True),
        ("PH", True),
        ("MO", False),
    ]
    assert offered("s2_3", "tags")[0] == ["ADV", False]


def test_removing_what_another_layer_names_asks_first(owner_client, make_corpus, tmp_path):
    layer = '</graph><sem><fenode idref="s1_501"/></sem>'
    xml = tiger_xml(tree("[S [NP/SB Es/PPER/NK ] regnet/VVFIN/HD ]")).replace("</graph>", layer)
    (tmp_path / "frames.xml").write_text(xml)
    url = make_corpus(tmp_path / "frames.xml").sentences().get().get_absolute_url()
    edits = [{"op": "reattach", "node": "s1_1", "value": "s1_500"}]  # empties the NP
    change = {"request": str(uuid4()), "version": 0, "edits": edits}
    answer = owner_client.post(f"{url}change/", change, content_type="application/json").json()
    assert answer["reason"].startswith("Another annotation layer names NP “Es”")
    assert not Action.objects.exists()


def test_the_picker_offers_a_tag_that_has_just_come_into_use(make_corpus, owner_client):
    corpus = make_corpus(tree("[S Es/PPER/HD ]", "s1"), tree("[S Er/PPER/HD ]", "s2"))
    first, second = corpus.sentences()

    def offered():
        answer = owner_client.get(f"{second.get_absolute_url()}choices/?kind=tags&node=s2_1")
        return [option[0] for option in answer.json()["options"]]

    assert "NEU" not in offered()
    commit(corpus, [edit_step(first, [SetPos("s1_1", "NEU")])], None)
    assert "NEU" in offered()
