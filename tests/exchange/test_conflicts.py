"""Each conflicting change is settled by itself, and the log tells what happened."""

import io
import re
from zipfile import ZipFile

import pytest

from conversion.corrections.applying import apply_facts
from conversion.corrections.facts import SentenceKey
from conversion.corrections.files import Corrections, sentence_hash
from conversion.edits import RemoveNode, SetLabel, SetLemma, SetPos
from conversion.formats.reading import read_sentences
from conversion.formats.writing import write_sentences
from tests.exchange.versions import NEW, counts, plain, repaired, trees
from tests.treefiles import saved
from tests.trees import tiger_xml, tree
from treebrowser.corpora.changes import commit
from treebrowser.corpora.steps import restore_step, undo_step
from treebrowser.exchange.conflicts import settle
from treebrowser.operations.verifying.corpus import faults_of

OLD = "[S Sie/PPER/SB lacht/VVFIN/HD [AP/MO sehr/ADV/MO laut/ADJD/MO ] ]"
UPSTREAM = "[S Sie/PDS/SB lachte/VVFIN/HD [AP/MO sehr/ADV/MO laut/ADJD/PH ] ]"


@pytest.fixture
def choose(owner):
    def choose(corpus, name, side, number=0):
        stored = corpus.sentences().get(name=name)
        settle(corpus, stored.pk, number, side, stored.revision, owner)
        assert list(faults_of(corpus)) == []
        return corpus.all_sentences.get(pk=stored.pk)

    return choose


@pytest.fixture
def disputed(make_corpus, repair, update):
    """Both sides changed a tag and a label. We also changed a lemma, they a form and the ids."""
    corpus = make_corpus(tree(OLD))
    repair(corpus, "s1", SetPos("s1_1", "NE"), SetLabel("s1_4", "HD"), SetLemma("s1_3", "sehr"))
    update(corpus, trees=tiger_xml(tree(UPSTREAM, "s7")))
    return corpus


def values(stored):
    first, second, third, fourth = stored.tree.tokens
    return first.tag, second.form, third.lemma, fourth.label


def assert_corrections_fit_the_new_version(corpus, exported):
    corrections, new = Corrections(), tree(UPSTREAM, "s7")
    corrections.add(exported(corpus, "corrections").decode("latin-1"), "ours.pl")
    assert [stamp.value for stamp in corrections.hashes(SentenceKey("s7"))] == [sentence_hash(new)]
    assert [apply_facts(corrections.facts(SentenceKey("s7")), new, new).sentence] == trees(corpus)


def test_while_it_is_open_all_other_changes_of_both_sides_hold(disputed, exported, owner_client):
    stored = disputed.sentences().get()
    assert (values(stored), len(stored.conflicts)) == (("NE", "lachte", "sehr", "HD"), 2)
    assert_corrections_fit_the_new_version(disputed, exported)
    panel = owner_client.get(f"{stored.get_absolute_url()}state/").json()["state"]["verdict"]
    assert "2 open conflicts" in panel
    assert "tag PPER → PDS" in panel


def test_each_is_settled_by_itself_and_logged_as_it_was(disputed, choose, exported):
    choose(disputed, "s7", "upstream")
    stored = choose(disputed, "s7", "ours")
    assert (values(stored), stored.conflicts) == (("PDS", "lachte", "sehr", "HD"), [])
    assert [action.summary for action in stored.actions.order_by("version")[2:]] == [
        "Took upstream's (“Sie”: tag PPER → PDS) instead of ours (“Sie”: tag PPER → NE)",
        "Kept ours (“laut”: label MO → HD) instead of upstream's (“laut”: label MO → PH)",
    ]
    assert counts(disputed) == {"change function label": 1, "other": 1}
    assert_corrections_fit_the_new_version(disputed, exported)


def test_an_edit_counts_while_a_part_of_it_holds(make_corpus, repair, update, choose):
    corpus = make_corpus(tree(OLD))
    repair(corpus, "s1", RemoveNode("s1_500"))
    update(
        corpus, trees=tiger_xml(tree(OLD.replace("lacht/VVFIN/HD [AP/MO", "[AP/MO lacht/VVFIN/HD")))
    )
    assert [phrase.category for phrase in choose(corpus, "s1", "upstream").tree.phrases] == ["AP"]
    assert counts(corpus) == {"remove node": 1}


def test_a_dropped_repair_counts_again_once_that_is_undone(disputed, choose):
    commit(disputed, [undo_step(choose(disputed, "s7", "upstream"))], None)
    assert counts(disputed) == {"change PoS": 1, "change function label": 1, "other": 1}
    assert list(faults_of(disputed)) == []


def test_a_repair_restored_from_before_the_update_is_in_the_corrections(disputed, choose, exported):
    choose(disputed, "s7", "upstream")
    stored = choose(disputed, "s7", "upstream")
    assert counts(disputed) == {"other": 1}
    commit(disputed, [restore_step(stored, 1)], None)
    assert values(disputed.sentences().get()) == ("NE", "lacht", "sehr", "HD")
    assert counts(disputed) == {"change PoS": 1, "change function label": 1, "other": 2}
    assert_corrections_fit_the_new_version(disputed, exported)
    assert list(faults_of(disputed)) == []


def test_a_restored_phrase_does_not_keep_other_repairs_out_of_the_corrections(
    make_corpus, repair, update, exported
):
    corpus = make_corpus(tree(OLD))
    repair(corpus, "s1", SetLabel("s1_4", "HD"))
    update(corpus, trees=tiger_xml(tree(OLD.replace("PPER", "PDS"))))
    repair(corpus, "s1", RemoveNode("s1_500"))
    commit(corpus, [restore_step(corpus.sentences().get(), 1)], None)
    assert b"correct_edge_label(1,4,hd)." in exported(corpus, "corrections")
    assert list(faults_of(corpus)) == []


def test_what_is_settled_is_not_asked_again(corpus, update, choose):
    update(corpus, trees=NEW)
    for name in ("s3", "s4"):
        choose(corpus, name, "ours")
    update(corpus, trees=NEW)
    assert [s.conflicts for s in corpus.sentences()] == [[]] * 6


def test_a_conflict_ends_when_a_later_version_fits(corpus, update):
    update(corpus, trees=NEW)
    update(corpus, trees=plain(1, 2, 3, 4))
    assert [(s.conflicts, s.kept) for s in corpus.sentences()] == [([], False)] * 4
    assert trees(corpus)[2:] == [repaired(3), repaired(4)]


def test_a_kept_sentence_holds_its_place_even_before_the_header(
    corpus, update, choose, exported, tmp_path
):
    update(corpus, trees=plain(5, 6))
    choose(corpus, "s2", "ours")
    choose(corpus, "s3", "upstream")
    written = read_sentences([saved(tmp_path, exported(corpus, "tigerxml"))])
    assert [each.id for each in written] == ["s2", "s4", "s5", "s6"]
    assert b"correct_" not in exported(corpus, "corrections"), "upstream has neither"


@pytest.mark.parametrize("side", ["ours", "upstream"])
def test_a_sentence_that_upstream_brings_back_returns_with_its_repairs(
    corpus, update, choose, side
):
    update(corpus, trees=NEW)
    key = choose(corpus, "s4", side).pk
    assert counts(corpus) == {"change function label": 3 if side == "ours" else 2}
    update(corpus, trees=plain(4, 1, 2, 3))
    first = corpus.sentences().first()
    assert (first.pk, first.tree, first.kept, first.aside_reason) == (key, repaired(4), False, "")
    assert counts(corpus) == {"change function label": 3}


def test_the_pages_refuse_a_choice_that_is_out_of_date(corpus, update, owner_client, repair):
    update(corpus, trees=NEW)
    first = owner_client.get(f"/corpora/{corpus.pk}/conflicts/").context["page"].rows[0]
    url = f"/corpora/{corpus.pk}/conflicts/{first.pk}/"
    assert "“laut”: label MO → PH" in owner_client.get(url).text
    repair(corpus, "s3", SetPos("s3_1", "PDS"))
    stale = owner_client.post(url, {"take": "upstream", "seen": first.revision}, follow=True)
    assert "changed meanwhile" in stale.text
    choice = {"take": "upstream", "seen": stale.context["sentence"].revision}
    assert owner_client.post(url, choice, follow=True).context["sentence"].name == "s4"
    assert "your choice is not used" in owner_client.post(url, choice, follow=True).text
    assert "That conflict is settled" in owner_client.get(url, follow=True).text


def test_a_release_is_not_made_unaware_of_open_conflicts(disputed, owner_client):
    page = owner_client.get(f"/corpora/{disputed.pk}/releases/")
    assert "1 sentence with an open conflict" in page.text


@pytest.mark.parametrize("to", ["tigerxml", "export", "conllu"])
@pytest.mark.parametrize("source", ["tigerxml", "export"])
def test_a_kept_sentence_whose_id_was_taken_gets_another_in_the_output(
    make_corpus, repair, update, exported, tmp_path, source, to
):
    def version(*clauses):
        write_sentences(
            [tree(f"[S {clause} ]", f"s{n}") for n, clause in enumerate(clauses, 1)],
            source, "c", out := io.BytesIO(),
        )  # fmt: skip
        return out.getvalue().decode()

    removed, staying = "Hunde/NN/SB bellen/VVFIN/HD", "Es/PPER/SB regnet/VVFIN/HD oft/ADV/MO"
    update(corpus := make_corpus(tree(OLD)), trees=version(removed, staying))
    repair(corpus, "s1", SetPos("s1_1", "NE"))
    update(corpus, trees=version(staying))
    corpus.sentences().update(aside_reason="")
    assert [(s.name, s.kept) for s in corpus.sentences()] == [("s1", True), ("s1", False)]

    text = exported(corpus, to).decode()
    pattern = {"tigerxml": ' id="(.*?)"', "export": r"#BOS (\d+)", "conllu": "sent_id = (.*)"}[to]
    assert len(ids := re.findall(pattern, text)) == len(set(ids)) >= 2
    if to != "conllu":
        with ZipFile(io.BytesIO(exported(corpus, to, per_file=True))) as archive:
            assert re.findall(pattern, archive.read(archive.namelist()[0]).decode())[1:] == ids[1:]


def test_a_file_that_came_with_repeats_keeps_them(make_corpus, update, exported):
    update(corpus := make_corpus(tree(OLD)), trees=plain(1, 1))
    assert exported(corpus, "tigerxml").decode() == plain(1, 1)
