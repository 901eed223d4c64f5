import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from lxml import html

from tests.trees import tiger_xml, tree
from treebrowser.corpora.selections import select
from treebrowser.corpora.worklist import STATUSES, Worklist
from treebrowser.editor.claims import claim
from treebrowser.editor.models import Claim


def listed(client, corpus, **query):
    response = client.get(corpus.get_absolute_url(), query)
    return [sentence.name for sentence, _ in response.context["rows"]]


def press_next(client, corpus, after=None):
    key = corpus.sentences().get(name=after).pk if after else 0
    response = client.get(f"{corpus.get_absolute_url()}next/", {"after": key}, follow=True)
    return response.context["sentence"].name if "state" in response.context else None


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ({}, "s2 s4 s5 s1 s3"),
        ({"status": "failing"}, "s2 s4 s5"),
        ({"status": "converting"}, "s1 s3"),
        ({"code": "several-roots"}, "s4"),
        ({"category": "AP"}, "s2 s5"),
        ({"status": "edited"}, ""),
        ({"status": "?", "after": "x", "selection": "9" * 30}, "s2 s4 s5 s1 s3"),
    ],
)
def test_filters(owner_client, corpus, query, names):
    assert listed(owner_client, corpus, **query) == names.split()


def test_a_sentence_set_aside_is_no_longer_to_repair(owner_client, corpus):
    corpus.sentences().filter(name="s2").update(aside_reason="Not German")
    assert listed(owner_client, corpus, status="failing") == ["s4", "s5"]
    assert listed(owner_client, corpus) == ["s4", "s5", "s1", "s2", "s3"]


def test_pages_hold_every_sentence_once(owner_client, make_corpus):
    texts = ["[AP kalt/ADJD/MO ]" if n % 2 else "kalt/ADJD" for n in range(130)]
    corpus = make_corpus(*(tree(text, f"s{n}") for n, text in enumerate(texts)))
    names, after = [], ""
    while after is not None:
        context = owner_client.get(corpus.get_absolute_url(), {"after": after}).context
        names += [sentence.name for sentence, _ in context["rows"]]
        after = context["page"]["next_after"]
    assert names == [f"s{n}" for n in (*range(1, 130, 2), *range(0, 130, 2))]


def test_a_selection_keeps_its_order(owner_client, corpus):
    keys = [corpus.sentences().get(name=name).pk for name in ("s3", "s1")]
    assert listed(owner_client, corpus, selection=select(corpus, "Two", keys).pk) == ["s3", "s1"]


def test_going_to_an_id(owner_client, corpus):
    response = owner_client.get(corpus.get_absolute_url(), {"id": " 3 "})
    assert response.url == corpus.sentences().get(name="s3").get_absolute_url()


def test_going_to_an_id_that_is_not_there_says_so_and_stays_in_the_list(owner_client, corpus):
    query = {"id": "s99", "status": "failing"}
    response = owner_client.get(corpus.get_absolute_url(), query, follow=True)
    assert "There is no sentence with the id “s99”." in response.text
    assert len(response.context["rows"]) == 3


def test_sentences_with_the_same_id_show_their_file(owner_client, make_corpus, tmp_path):
    (tmp_path / "monday.xml").write_text(tiger_xml(tree("Ja/PTKANT"), tree("Gut/ADJD", "s2")))
    (tmp_path / "friday.xml").write_text(tiger_xml(tree("Nein/PTKANT")))
    corpus = make_corpus(tmp_path / "monday.xml", tmp_path / "friday.xml")

    def files(url):
        return html.fromstring(owner_client.get(url).text).xpath("//*[@class='namesake']/text()")

    assert sorted(files(corpus.get_absolute_url())) == ["friday.xml", "monday.xml"]
    assert files(corpus.sentences().get(text="Nein").get_absolute_url()) == ["friday.xml"]
    assert files(corpus.sentences().get(name="s2").get_absolute_url()) == []


def test_next_goes_round_the_failing_sentences(owner_client, corpus):
    assert [press_next(owner_client, corpus, name) for name in ("s1", "s2", "s5")] == [
        "s2",
        "s4",
        "s2",
    ]


def test_two_people_who_press_next_get_different_sentences(owner_client, corpus, make_user, owner):
    others = [Client(), Client()]
    others[0].force_login(make_user("annotator", corpus))
    others[1].force_login(make_user("reviewer", corpus))
    corpus.sentences().filter(name="s4").update(assignee=owner)
    assert [press_next(client, corpus) for client in (*others, owner_client)] == ["s2", "s5", "s4"]
    assert press_next(others[0], corpus, "s2") is None


def test_a_sentence_left_open_for_long_is_handed_out_again(owner_client, corpus, make_user):
    claim(corpus, corpus.sentences().get(name="s2").pk, make_user("annotator", corpus))
    assert press_next(owner_client, corpus) == "s4"
    Claim.objects.update(until=timezone.now())
    assert press_next(owner_client, corpus) == "s2"


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans by its statistics")
def test_no_short_list_reads_all_sentences(corpus, owner):
    """A new column can tip SQLite's choice of index."""
    with CaptureQueriesContext(connection) as queries:
        Worklist(corpus, owner, {}).counts()
        for status in STATUSES.keys() - {"all", "converting"}:
            Worklist(corpus, owner, {"status": status}).page("")
        Worklist(corpus, owner, {"status": "proposed", "order": "unsure"}).page("")
    for sql in [query["sql"] for query in queries]:
        plan = str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}").fetchall())
        assert "sentences_by_" not in plan, sql


def test_where_nothing_fails_next_goes_on_through_the_text(owner_client, make_corpus):
    corpus = make_corpus(tree("kalt/ADJD", "s1"), tree("warm/ADJD", "s2"))
    page = owner_client.get(corpus.sentences().first().get_absolute_url())
    form = html.fromstring(page.text).get_element_by_id("next")

    assert form.text_content().split() == ["Next", "n"]
    following = owner_client.get(form.action, dict(form.fields), follow=True)
    assert following.context["sentence"].name == "s2"
