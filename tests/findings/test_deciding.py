"""Repairing and dismissing single findings, and what that does to the others."""

import pytest
from lxml import html
from msgspec.structs import replace

from conversion import edits as e
from tests.findings.planting import audit_with, finding
from tests.findings.visiting import button, click, edit, listed, offered, page, undo, url
from tests.treefiles import saved
from tests.trees import tiger_xml, tree
from treebrowser.findings.models import Dismissal, FindingKind, encode_repairs
from treebrowser.review.decisions import Kind, decide

TEXT = (
    "[S [NP/SB die/ART/NK Firma/NN/NK Roth/NN/NK ] ruft/VVFIN/HD "
    "[NP/OA die/ART/NK Bank/NN/NK ] oft/ADV/MO ] ./$."
)


@pytest.fixture
def corpus(make_corpus):
    return make_corpus(*(tree(TEXT, name) for name in "abcdef"))


def name_in(sentence, word=3, **options):
    return finding(sentence, e.SetPos(f"{sentence}_{word}", "NE"), **options)


def adjective_in(sentence, **options):
    return finding(sentence, e.SetPos(f"{sentence}_7", "ADJD"), **options)


def phrase(corpus, name, label):
    return next(p.id for p in corpus.sentences().get(name=name).tree.phrases if p.label == label)


def test_a_repair_applies_from_the_list_once_and_is_undone_there(corpus, owner_client):
    key = audit_with(corpus, name_in("a"), name_in("b")).findings.earliest("pk").pk
    pressed = button(owner_client, corpus, "a", "Apply")
    assert owner_client.post(*pressed).status_code == 302
    assert "changed meanwhile" in owner_client.post(*pressed).text
    assert [str(entry) for entry in corpus.edits.all()] == ["“Roth”: tag NN → NE"]
    assert listed(owner_client, corpus) == ["b"]
    click(owner_client, corpus, "a", "Undo", f"?shown={key}")
    assert listed(owner_client, corpus) == ["a", "b"]


@pytest.mark.parametrize("edits", ["", "[]", "{", '[{"op": "set-pos", "node": "x", "value": "A"}]'])
def test_what_is_no_repair_is_refused(corpus, owner_client, edits):
    answer = owner_client.post(url("repair", corpus, "a"), {"seen": 0, "edits": edits})
    assert (answer.status_code, corpus.actions.count()) == (400, 0)


def test_a_repair_is_called_confident_or_a_guess_and_a_missing_one_is_named(corpus, owner_client):
    audit_with(corpus, name_in("a", confident=True), name_in("b"), finding("c", node="c_3"))
    rows = page(owner_client, url("findings", corpus)).xpath("//ol/li")
    panels = [page(owner_client, url("suggestions", corpus, name)) for name in "abc"]
    words = ["Confident", "Guess", "No repair is plausible"]
    for shown in rows, panels:
        assert [[w for w in words if w in each.text_content()] for each in shown] == [
            [word] for word in words
        ]


def test_working_through_selects_the_node_in_every_sentence(corpus, owner_client):
    audit_with(
        corpus, name_in("c", score=0.9), name_in("a", score=0.2), adjective_in("a", score=0.5)
    )
    (link,) = page(owner_client, url("findings", corpus)).xpath("//a[.='Work through them']/@href")
    assert "node=c_3" in owner_client.get(url("findings", corpus) + link).url
    query = {"selection": corpus.selections.get().pk, "after": corpus.sentences().get(name="c").pk}
    following = owner_client.get(f"{corpus.get_absolute_url()}next/", query, follow=True)
    assert html.fromstring(following.text).xpath("//@data-matched") == ["a_7"]


def test_a_dismissal_covers_the_same_doubt_next_door_and_no_other(corpus, owner_client):
    others = finding("a", e.SetPos("a_1", "PDAT")), name_in("a", 6), name_in("b")
    audit_with(corpus, name_in("a", score=0.9), *others)
    click(owner_client, corpus, "a", "Dismiss")
    audit_with(corpus, name_in("a", 2), *others)
    assert sorted(listed(owner_client, corpus)) == ["a", "a", "b"]
    click(owner_client, corpus, "a", "Bring back", "?dismissed=1")
    assert len(listed(owner_client, corpus)) == 4
    assert not Dismissal.objects.exists()


def test_swapped_labels_are_one_doubt(corpus, owner_client):
    subject, object_ = phrase(corpus, "a", "SB"), phrase(corpus, "a", "OA")
    swaps = e.SetLabel(subject, "OA"), e.SetLabel(object_, "SB")
    audit_with(corpus, *(finding("a", swap) for swap in swaps))
    click(owner_client, corpus, "a", "Dismiss")
    assert listed(owner_client, corpus) == []


def test_a_dismissed_kind_sinks_also_in_later_audits_until_it_is_brought_back(corpus, owner_client):
    found = name_in("a", score=0.7), name_in("b", score=0.6), adjective_in("c", score=0.5)
    audit_with(corpus, *found)
    pressed = button(owner_client, corpus, "a", "Dismiss")
    for _ in range(2):
        owner_client.post(*pressed)
    assert (listed(owner_client, corpus), corpus.outcomes.count()) == (["c", "b"], 1)
    audit_with(corpus, *found[1:])
    assert listed(owner_client, corpus) == ["c", "b"]
    audit_with(corpus, *found)
    click(owner_client, corpus, "a", "Bring back", "?dismissed=1")
    assert listed(owner_client, corpus) == ["a", "b", "c"]
    assert set(FindingKind.objects.values_list("factor", flat=True)) == {1}


def test_a_kind_repaired_by_hand_rises_also_in_later_audits_until_that_is_undone(
    corpus, owner_client
):
    found = adjective_in("a", score=0.4), name_in("b", score=0.3), name_in("c", score=0.3)
    audit_with(corpus, *found)
    edit(corpus, "c", e.SetLemma("c_3", "Roth"))
    assert listed(owner_client, corpus) == ["a", "b", "c"]
    edit(corpus, "c", e.SetPos("c_3", "NE"))
    assert listed(owner_client, corpus) == ["b", "a"]
    audit_with(corpus, *found[:2])
    assert listed(owner_client, corpus) == ["b", "a"]
    undo(corpus, "c")
    assert listed(owner_client, corpus) == ["a", "b"]


def test_a_repair_that_nobody_looked_at_before_the_next_audit_teaches_too(
    corpus, owner_client, run_jobs
):
    audit_with(corpus, name_in("a"))
    edit(corpus, "a", e.SetPos("a_3", "NE"))
    owner_client.post(url("audit", corpus))
    run_jobs()
    assert [str(outcome) for outcome in corpus.outcomes.all()] == ["An unlikely NN: repaired"]


def test_many_outcomes_make_the_probability_the_share_that_was_repaired(corpus, owner_client):
    kind = audit_with(corpus, name_in("a", score=0.9), name_in("b", score=0.9)).kinds.get()
    edit(corpus, "b", e.SetPos("b_3", "NE"))
    alike = {"cause": kind.cause, "repair_kind": kind.repair_kind, "score": 0.9}
    for number in range(600):
        action = None if number % 4 else corpus.actions.get()
        corpus.outcomes.create(node=str(number), action=action, **alike)
    (row,) = owner_client.get(url("findings", corpus)).context["rows"]
    assert row.finding.probability == pytest.approx(0.25, abs=0.01)


def test_no_finding_proposes_to_undo_a_repair_at_another_node(corpus, owner_client):
    audit_with(corpus, finding("a", e.SetPos("a_3", "NE"), e.SetPos("a_2", "NE")))
    edit(corpus, "a", e.SetPos("a_2", "ADJA"))
    assert listed(owner_client, corpus) == offered(owner_client, corpus, "a") == []
    undo(corpus, "a")
    assert listed(owner_client, corpus) == ["a"]


def test_no_finding_proposes_what_a_repair_has_made_wrong(corpus, owner_client):
    subject, object_ = phrase(corpus, "a", "SB"), phrase(corpus, "a", "OA")
    edit(corpus, "a", e.SetLabel(subject, "DA"))
    audit_with(corpus, *(finding("a", e.SetLabel(node, "SB")) for node in (subject, object_)))
    click(owner_client, corpus, "a", "Apply")
    assert listed(owner_client, corpus) == []


def test_a_finding_goes_when_all_that_it_cites_was_decided_the_other_way(corpus, owner_client):
    for name in "bc":
        edit(corpus, name, e.SetPos(f"{name}_3", "NE"))
    audit_with(corpus, name_in("a", examples=["b_3", "c_3"]))
    edit(corpus, "b", e.SetPos("b_3", "NN"))
    assert listed(owner_client, corpus) == ["a"]
    edit(corpus, "c", e.SetPos("c_3", "NN"))
    assert listed(owner_client, corpus) == []
    assert not corpus.outcomes.exists()
    undo(corpus, "c")
    assert listed(owner_client, corpus) == ["a"]


def test_paging_reaches_each_finding_once_in_the_taught_order(corpus, owner_client, monkeypatch):
    monkeypatch.setattr("treebrowser.findings.views.findings.PAGE_SIZE", 2)
    audit_with(corpus, *map(name_in, "abcd"), *(adjective_in(name, score=0.45) for name in "ef"))
    click(owner_client, corpus, "a", "Dismiss")
    seen, queries = [], [""]
    while queries:
        seen += listed(owner_client, corpus, queries[0])
        queries = page(owner_client, url("findings", corpus) + queries[0]).xpath("//a[@rel]/@href")
    assert seen == list("efbcd")


def test_after_many_edits_findings_wait_for_a_job(corpus, owner_client, run_jobs, monkeypatch):
    monkeypatch.setattr("treebrowser.findings.open_findings._MOST_IN_A_REQUEST", 1)
    audit_with(corpus, *map(name_in, "abc"))
    edit(corpus, "a", e.SetPos("a_3", "NE"))
    edit(corpus, "b", e.SetLemma("b_3", "Roth"))
    assert (listed(owner_client, corpus), offered(owner_client, corpus, "a")) == (["c"], [])
    assert "Checking the findings" in owner_client.get(url("findings", corpus)).text
    assert [(job.kind, job.state) for job in run_jobs()] == [("rechecking", "done")]
    assert listed(owner_client, corpus) == ["b", "c"]


def test_a_sentence_that_is_set_aside_has_no_findings(corpus, owner_client):
    audit_with(corpus, *map(name_in, "ab"))
    corpus.sentences().filter(name="a").update(aside_reason="Not German")
    assert (listed(owner_client, corpus), offered(owner_client, corpus, "a")) == (["b"], [])


def test_reviews_hold_no_finding_back(corpus, owner, owner_client, monkeypatch):
    monkeypatch.setattr("treebrowser.findings.open_findings._MOST_IN_A_REQUEST", 1)
    audit_with(corpus, *map(name_in, "abc"))
    for sentence in corpus.sentences():
        decide(sentence, 0, Kind.ACCEPT, owner, "")
    assert (listed(owner_client, corpus), corpus.jobs.count()) == (["a", "b", "c"], 0)


def test_a_repair_that_an_edit_has_spoilt_returns_on_undo(corpus, owner_client):
    (found,) = audit_with(corpus, name_in("a")).findings.all()
    second = replace(found.repairs[0], edits=(e.Reattach("a_3", phrase(corpus, "a", "OA")),))
    found.repairs_document = encode_repairs([*found.repairs, second])
    found.save()
    edit(corpus, "a", e.RemoveNode(phrase(corpus, "a", "OA")))
    assert len(offered(owner_client, corpus, "a")) == 1
    undo(corpus, "a")
    assert len(offered(owner_client, corpus, "a")) == 2


def test_the_list_names_the_file_where_ids_repeat(make_corpus, owner_client, tmp_path):
    files = [saved(tmp_path, tiger_xml(tree(TEXT, "a")), name) for name in ("1.xml", "2.xml")]
    corpus = make_corpus(*files, name="twice")
    audit_with(corpus, name_in("a"))
    assert page(owner_client, url("findings", corpus)).xpath("//*[@class='namesake']/text()") == [
        "2.xml"
    ]
