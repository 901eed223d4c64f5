"""Groups of findings, ticks and exceptions, and corpora in which very much fails."""

from urllib.parse import urlencode

import pytest
from django.urls import reverse

from conversion import edits as e
from tests.change_sets import press, proposed_update, undone
from tests.findings.planting import audit_with, finding
from tests.findings.visiting import click, edit, group_link, listed, offered, page, ticked, url
from tests.toy_treebank import headless, mistagged, toy_treebank
from tests.treefiles import saved
from tests.trees import tiger_xml, tree
from treebrowser.corpora.change_sets.applying import apply
from treebrowser.findings.models import BestRepair, FindingKind, GroupException
from treebrowser.jobs.models import Job


def article_in(name, **options):
    return finding(name, e.SetPos(f"{name}_4", "ART"), **options)


@pytest.fixture
def doubted(make_corpus):
    corpus = make_corpus(*map(mistagged, "abcd"))
    confident = (article_in(name, confident=True) for name in "abc")
    audit_with(corpus, *confident, article_in("d", code="improbable-tag"))
    return corpus


@pytest.fixture
def link(doubted, owner_client):
    return group_link(owner_client, doubted, "?of=findings")


def tick(client, preview, name, value):
    shown = page(client, preview)
    (case,) = shown.xpath(f"//article[.//a='{name}']//input/@value")
    (path,) = shown.xpath("//@data-ticks")
    assert client.post(path, {"case": case, "ticked": value}).status_code == 204


def test_findings_apply_as_a_group_in_which_only_confident_ones_start_ticked(
    doubted, link, owner_client
):
    (row,) = page(owner_client, url("groups", doubted) + "?of=findings").xpath("//tbody/tr")
    assert " ".join(row.text_content().split()) == (
        "4 2.0 An unlikely PRELS Tag the PRELS ART ✓ 3 confident ? 1 guess Review"
    )
    assert ticked(owner_client, link) == ["a", "b", "c"]
    press(owner_client, owner_client.get(link).url)
    assert listed(owner_client, doubted) == ["d"]
    assert doubted.outcomes.count() == 3
    undone(doubted.change_sets.get(state="applied"))
    assert listed(owner_client, doubted) == list("abcd")


def test_only_confident_repairs_of_failures_start_ticked(audited, owner_client):
    for row in BestRepair.objects.all():
        sure = "true" if row.sentence.name == "f1" else "false"
        row.document = row.document.rpartition('"confident"')[0] + f'"confident":{sure}}}]'
        row.save()
    assert ticked(owner_client, group_link(owner_client, audited)) == ["f1"]


def test_an_exception_stays_unticked_for_everyone_until_it_is_ticked(
    doubted, link, owner_client, make_user
):
    preview = owner_client.get(link).url
    tick(owner_client, preview, "b", "false")
    assert ticked(owner_client, preview) == ticked(owner_client, link) == ["a", "c"]
    audit_with(doubted, *(article_in(name, confident=True) for name in "abcd"))
    owner_client.force_login(make_user("annotator", doubted))
    preview = owner_client.get(link).url
    assert ticked(owner_client, preview) == ["a", "c", "d"]
    assert "Left out by owner." in owner_client.get(preview).text
    tick(owner_client, preview, "b", "true")
    assert ticked(owner_client, link) == list("abcd")


def test_what_was_left_out_when_applying_stays_so_though_it_becomes_confident(
    doubted, link, owner_client
):
    preview = owner_client.get(link).url
    press(owner_client, preview, case=page(owner_client, preview).xpath("//article//@value")[:1])
    audit_with(doubted, *(article_in(name, confident=True) for name in "bcd"))
    assert page(owner_client, link).xpath("//article//a/text()") == list("bcd")
    assert ticked(owner_client, link) == []


def test_an_exception_follows_its_node_into_a_new_version(doubted, link, owner_client, tmp_path):
    tick(owner_client, owner_client.get(link).url, "b", "false")
    renumbered = tiger_xml(*map(mistagged, "abcd")).replace('"b_', '"x_')
    apply(proposed_update(doubted, saved(tmp_path, renumbered, "trees.xml")))
    assert GroupException.objects.get().node == "x_4"


def test_a_finding_that_is_dismissed_meanwhile_is_unticked(doubted, link, owner_client):
    preview = owner_client.get(link).url
    click(owner_client, doubted, "a", "Dismiss")
    assert ticked(owner_client, preview) == ["b", "c"]
    assert page(owner_client, link).xpath("//article//a/text()") == list("bcd")


def test_the_rule_set_that_fits_is_named_instead_of_grouping(make_corpus, owner_client, run_jobs):
    text = "[S [MPN/SB Eva/NE/PNC Roth/NE/PNC ] lacht/VVFIN/HD ] ./$."
    corpus = make_corpus(*(tree(text, f"s{n}") for n in range(30)))
    shown = page(owner_client, url("groups", corpus))
    assert shown.xpath("//main//h2/text()") == [
        "The rule set negra fits these trees better than tiger"
    ]
    assert (run_jobs(), BestRepair.objects.count()) == ([], 0)
    (form,) = shown.xpath("//main//form")
    assert form.action == reverse("rules:switch", args=[corpus.pk])
    assert form.xpath("button/@value") == ["negra"]
    for kind in "audit", "grouping":  # the page loads itself again when a job ends
        assert page(owner_client, f"{url('groups', corpus)}?anyway=1").xpath("//*[@data-job]")
        assert [job.kind for job in run_jobs()] == [kind]
    assert BestRepair.objects.count() == 30


def test_many_failures_are_grouped_by_one_job(make_corpus, owner_client, run_jobs):
    corpus = make_corpus(*(headless("gut", f"f{n}") for n in range(12)), *toy_treebank(40))
    owner_client.get(url("groups", corpus))
    corpus.jobs.update(state=Job.State.CANCELLED)  # the audit would have grouped them
    for _ in range(2):
        assert "Grouping the failures" in owner_client.get(url("groups", corpus)).text
    assert owner_client.get(url("progress", corpus), {"kind": "grouping"}).json()["active"]
    assert not BestRepair.objects.exists()
    assert [(job.kind, job.state) for job in run_jobs()] == [("grouping", "done")]
    assert page(owner_client, url("groups", corpus)).xpath("//td/strong/text()") == ["12"]


def test_a_picture_shows_a_word_of_the_changed_phrase(make_corpus, owner_client):
    text = (
        "[S Und/KON/JU nun/ADV/MO hat/VAFIN/HD [NP/SB die/ART/NK neue/ADJA/NK Leiterin/NN/NK ] "
        "[NP/OA genügend/PIAT/NK Zeit/NN/NK ] [VP/MO [NP/OA den/ART/NK richtigen/ADJA/NK "
        "Weg/NN/NK ] [VZ/HD zu/PTKZU/PM suchen/VVINF/HD ] ] ] ./$."
    )
    corpus = make_corpus(sentence := tree(text, "a"))
    (phrase,) = (phrase for phrase in sentence.phrases if phrase.category == "VP")
    audit_with(corpus, finding("a", e.SetLabel(phrase.id, "OC")))
    kind = FindingKind.objects.get()
    query = urlencode({"of": "findings", "cause": kind.cause, "repair": kind.repair_kind})
    shown = page(owner_client, f"{url('group', corpus)}?{query}")
    assert "suchen" in shown.xpath("//svg//text/text()")


def test_a_picture_shows_the_changed_words_and_the_gap_between_them(make_corpus, owner_client):
    middle = " ".join(f"[PP/MO in/APPR/AC Ort{n}/NE/NK ]" for n in range(18))
    text = f"[S [NP/SB die/ART/NK Katze/NN/NK ] sieht/VVFIN/HD {middle} dort/ADV/MO ]"
    corpus = make_corpus(tree(text, "a"), tree(text, "b"))
    subject = corpus.sentences().first().tree.tokens[0].parent
    audit_with(
        corpus, finding("a", e.Reattach("a_40", subject)), finding("b", e.DeleteWord("b_40"))
    )
    for kind in FindingKind.objects.all():
        query = urlencode({"of": "findings", "cause": kind.cause, "repair": kind.repair_kind})
        texts = page(owner_client, f"{url('group', corpus)}?{query}").xpath("//svg//text/text()")
        assert "dort" in texts
        assert "Ort9" not in texts
        assert any("…" in text for text in texts)


def test_a_checks_group_is_named_by_what_its_messages_share(make_corpus, owner_client):
    text = "[S Er/PPER/SB hat/VAFIN/HD [VP/OC {}/VVINF/HD ] ]"
    corpus = make_corpus(tree(text.format("gelacht"), "a"), tree(text.format("geweint"), "b"))
    audit = audit_with(corpus, *(finding(n, e.SetPos(f"{n}_3", "VVPP"), code="c") for n in "ab"))
    for row in audit.findings.all():
        row.message = f"After “hat”, {row.message}"
        row.save()
    (row,) = page(owner_client, url("groups", corpus) + "?of=findings").xpath("//tbody/tr")
    assert row.xpath("td")[2].text_content() == "After “hat”, “…” is doubtful c"
    preview = page(owner_client, group_link(owner_client, corpus, "?of=findings"))
    assert "After “hat”, “…” is doubtful: Tag the VVINF VVPP" in preview.findtext(".//h1")


def test_applying_a_group_leaves_the_list_nothing_to_check(
    doubted, link, owner_client, monkeypatch
):
    monkeypatch.setattr("treebrowser.findings.open_findings._MOST_IN_A_REQUEST", 0)
    press(owner_client, owner_client.get(link).url)
    assert listed(owner_client, doubted) == ["d"]
    assert (doubted.outcomes.count(), doubted.jobs.count()) == (3, 0)


def test_a_failure_that_the_sentence_page_has_seen_is_grouped_already(audited, owner_client):
    for name in "f0", "f1":
        edit(audited, name, e.SetLemma(f"{name}_1", "der"))
        offered(owner_client, audited, name)
    assert page(owner_client, url("groups", audited)).xpath("//td/strong/text()") == ["3"]
    assert not audited.jobs.active()
