"""Split and joined sentences in exports, corrections files and new versions."""

import re

import pytest
from lxml import etree

from conversion.edits import SetLabel
from conversion.progress import SILENT
from tests.boundaries import (
    BEGINNING,
    END,
    HEADING,
    RAIN,
    SNOW,
    TEXTS,
    ask,
    correct,
    join,
    split,
    stored,
    texts,
)
from tests.change_sets import effects, undone
from tests.exchange.versions import counts, state_of
from tests.treefiles import saved
from tests.trees import tiger_xml, tree, trees
from treebrowser.corpora.change_sets.applying import apply
from treebrowser.corpora.change_sets.planner import OutdatedError, planner_of
from treebrowser.review.decisions import decide

TITLE, ARRIVAL = HEADING.replace("] [", "]|[").split("|")
IMPORTED = tiger_xml(*trees(*TEXTS))
EXPORT = (
    "#FORMAT 3\r\n#BOS 7 2 99 1 %% a heading\r\nKapitel\tNN\t--\t--\t0\r\n"
    "Wir\tPPER\t--\tSB\t501 %% sic\r\nkamen\tVVFIN\t--\tHD\t501\r\n#501\tS\t--\t--\t0\r\n#EOS 7\r\n"
    "%% next\r\n#BOS 8\r\nJa   PTKANT  --  --  0\r\n#EOS 8\r\n"
)


@pytest.fixture
def corpus(make_corpus):
    """s2 is split, with an edit in its second part, and s3 is joined with s4."""
    corpus = make_corpus(*trees(*TEXTS))
    split(stored(corpus, "s2"), 2)
    ask(stored(corpus, "s6"), SetLabel("s6_3", "MO"))
    join(stored(corpus, "s3"))
    return corpus


@pytest.fixture
def ours(corpus, exported, tmp_path):
    return saved(tmp_path, exported(corpus, "corrections"), "ours.pl")


def test_an_export_differs_only_in_those_sentences(corpus, exported):
    parts = tree(TITLE, "s2"), tree(ARRIVAL.replace("SVP", "MO"), "s6")
    joined = tree(f"{BEGINNING} {END}", "s3")
    expected = tiger_xml(tree(RAIN), *parts, joined, tree(SNOW, "s5"))
    assert exported(corpus, "tigerxml").decode() == expected


def test_both_parts_keep_the_manner_and_the_comments_of_an_export_file(
    make_corpus, exported, tmp_path
):
    corpus = make_corpus(saved(tmp_path, EXPORT))
    split(stored(corpus, "s7"), 1)
    second = "#EOS 7\r\n#BOS 9 2 99 1 %% a heading\r\nWir"
    expected = EXPORT.replace("#EOS 7", "#EOS 9").replace("Wir", second).replace("501", "500")
    assert exported(corpus, "export").decode() == expected


def test_the_comments_of_a_joined_sentence_go_before_the_whole(make_corpus, exported, tmp_path):
    source = EXPORT.replace("#BOS 8", "#BOS 8 %% a reply").replace("--  0", "--  0 %% or Jo")
    corpus = make_corpus(saved(tmp_path, source))
    join(stored(corpus, "s7"))
    moved = "%% next\r\n%% a reply\r\n%% or Jo (Ja)\r\n#BOS 7 2 99 1 %% a heading\r\n"
    assert moved in exported(corpus, "export").decode()

    before, _, after = tiger_xml(*trees(BEGINNING, END)).rpartition("<terminals>")
    source = f"{before}<!-- Ost? --><terminals>{after}"
    corpus = make_corpus(saved(tmp_path, source, "trees.xml"), name="xml")
    join(stored(corpus, "s1"))
    comment, sentence = etree.fromstring(exported(corpus, "tigerxml")).find("body")
    assert (comment.text, len(sentence.findall(".//t"))) == (" Ost? ", 7)
    ask(stored(corpus, "s1"), action="undo")
    assert exported(corpus, "tigerxml").decode() == source


def test_other_layers_follow_their_nodes(make_corpus, exported, tmp_path):
    layer = '</graph><sem><target id="s2_f1"><fenode idref="s2_4"/></target></sem>'
    source = tiger_xml(tree(HEADING, "s2")).replace("</graph>", layer)
    corpus = make_corpus(saved(tmp_path, source, "frames.xml"))
    split(stored(corpus, "s2"), 2)
    assert '<target id="s3_f1"><fenode idref="s3_2"/>' in exported(corpus, "tigerxml").decode()


def test_a_document_that_is_one_sentence_gets_a_root_for_both_parts(
    make_corpus, exported, tmp_path
):
    alone = re.sub("</?(corpus|body)[^>]*>", "", tiger_xml(tree(HEADING)))
    corpus = make_corpus(saved(tmp_path, alone, "alone.xml"))
    split(stored(corpus, "s1"), 2)
    assert etree.fromstring(exported(corpus, "tigerxml")).xpath("//s/@id") == ["s1", "s2"]


def test_a_reviewed_export_has_a_split_once_a_part_is_approved(corpus, exported, owner):
    assert exported(corpus, "tigerxml", reviewed_only=True).decode() == IMPORTED
    assert b"split_sentence" not in exported(corpus, "corrections", reviewed_only=True)
    decide(stored(corpus, "s2"), 1, "approve", owner, "")
    expected = tree(RAIN), tree(TITLE, "s2"), tree(ARRIVAL, "s6"), *trees(*TEXTS)[2:]
    assert exported(corpus, "tigerxml", reviewed_only=True).decode() == tiger_xml(*expected)


def test_the_facts_name_no_word(ours):
    facts = [line for line in ours.read_text().splitlines() if line and line[0] != "%"]
    assert facts == [
        "join_sentences(3,4).",
        "split_sentence(2,3,6).",
        "correct_edge_label(6,3,mo).",
    ]


def test_convert_applies_them(corpus, ours, exported, cli, tmp_path):
    source, out = saved(tmp_path, IMPORTED, "in.xml"), tmp_path / "out.xml"
    cli("convert", source, "--corrections", ours, "--to", "tigerxml", "-o", out)
    assert out.read_bytes() == exported(corpus, "tigerxml")


def test_convert_gives_no_id_that_upstream_has_taken(ours, make_corpus, exported, cli, tmp_path):
    source = saved(tmp_path, tiger_xml(*trees(*TEXTS, "Ende/NN")), "in.xml")
    cli("convert", source, "--corrections", ours, "--to", "tigerxml", "-o", tmp_path / "out.xml")
    correct(newer := make_corpus(source, name="newer"), ours)
    assert stored(newer, "s7").tree == tree(ARRIVAL.replace("SVP", "MO"), "s7")
    assert (tmp_path / "out.xml").read_bytes() == exported(newer, "tigerxml")


def test_a_colleague_keeps_her_own_edits_and_her_own_use_of_the_number(make_corpus, corpus, ours):
    hers = make_corpus(*trees(*TEXTS), name="hers")
    split(stored(hers, "s5"), 1)
    ask(stored(hers, "s2"), SetLabel("s2_3", "OA"))
    correct(hers, ours)
    assert stored(hers, "s7").tree == tree(ARRIVAL.replace("SVP", "MO").replace("SB", "OA"), "s7")
    assert counts(hers) == {"change function label": 2, "other": 3}
    done = state_of(hers)
    correct(hers, ours)
    assert state_of(hers) == done


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        ("join_sentences(1,5).", "The next sentence of its file is not s5."),
        ("split_sentence(1,1,9).", "Each part needs words, and an id of its own."),
        ("split_sentence(1,77,9).", "Sentence s1 has no node s1_77."),
        ("split_sentence(1,2,9). rename_node(9,1,2).", "Two nodes would have the same id."),
        ("split_sentence(2,2,9).", "Here it has been split or joined in another way."),
        ("correct_poscat(4,1,nn).", "Here it has been joined to s3."),
    ],
)
def test_facts_that_do_not_fit_change_nothing(corpus, tmp_path, facts, cause):
    before = state_of(corpus)
    _, run = correct(corpus, saved(tmp_path, facts, "bad.pl"))
    assert [problem.cause for problem in run.problems()] == [cause]
    assert state_of(corpus) == before


def test_a_change_set_never_takes_back_half_of_a_split(make_corpus, ours):
    fresh = make_corpus(*trees(*TEXTS), name="fresh")
    change_set, _ = correct(fresh, ours)
    undoing = planner_of(change_set).undo(None, SILENT)
    ask(stored(fresh, "s6"), SetLabel("s6_1", "OA"))
    with pytest.raises(OutdatedError):
        apply(undoing)
    assert effects(undone(change_set))["skipped"] == ["s2", "s6"]
    assert [*texts(fresh)] == ["s1", "s2", "s6", "s3", "s4", "s5"]


def test_the_same_version_changes_nothing_and_leaves_undo_possible(corpus, update):
    assert effects(update(corpus, trees=IMPORTED)) == {}
    ask(stored(corpus, "s3"), action="undo")
    assert stored(corpus, "s4").tree == tree(END, "s4")


def test_upstreams_changes_reach_the_parts_and_its_new_ids_prevail(corpus, update):
    changed = HEADING.replace("Wir", "Sie"), BEGINNING, END.replace("Ost/NE", "Ost/NN")
    keys = [sentence.pk for sentence in corpus.sentences()]
    update(corpus, trees=tiger_xml(*trees(RAIN, *changed, SNOW, "Ende/NN")))
    assert [sentence.pk for sentence in corpus.sentences()][:-1] == keys
    second = ARRIVAL.replace("SVP", "MO").replace("Wir", "Sie")
    assert stored(corpus, "s7").tree == tree(second, "s7")
    assert stored(corpus, "s3").tree == tree(f"{BEGINNING} {changed[2]}", "s3")


@pytest.mark.parametrize(("at", "word"), [(1, "Erstes"), (2, "Kapitel")])
def test_a_part_is_followed_if_upstream_replaces_its_only_word(make_corpus, update, at, word):
    corpus = make_corpus(*trees(*TEXTS))
    for cut in range(at, 0, -1):
        split(stored(corpus, "s2"), cut)
    expected = [(each.pk, each.text.replace(word, "Buch")) for each in corpus.sentences()]
    update(corpus, trees=IMPORTED.replace(word, "Buch"))
    assert [(each.pk, each.text) for each in corpus.sentences()] == expected


def test_upstream_may_have_made_the_same_split_and_join(corpus, update, exported):
    keys = [sentence.pk for sentence in corpus.sentences()]
    new = tiger_xml(*trees(RAIN, TITLE, ARRIVAL, f"{BEGINNING} {END}", SNOW))
    update(corpus, trees=new)
    assert [sentence.pk for sentence in corpus.sentences()] == keys
    assert exported(corpus, "tigerxml").decode() == new.replace('"SVP"', '"MO"')
    assert exported(corpus, "corrections").endswith(b".\n\ncorrect_edge_label(3,3,mo).\n")
    assert [each.name for each in corpus.sentences().filter(edited=True)] == ["s3"]


def test_a_join_lapses_with_a_warning_if_upstream_puts_a_sentence_between(corpus, update):
    new = trees(*TEXTS)
    new.insert(3, tree("Neu/ADJD", "s9"))
    assert "s3" in update(corpus, trees=tiger_xml(*new)).warnings[0]
    assert [*texts(corpus).values()][3:6] == [sentence.text for sentence in new[2:5]]


def test_both_parts_wait_for_a_decision_if_upstream_removes_their_sentence(corpus, update):
    new = [sentence for sentence in trees(*TEXTS) if sentence.id != "s2"]
    assert effects(update(corpus, trees=tiger_xml(*new))) == {"conflict": ["s2", "s6"]}


def test_an_update_is_not_undone_under_a_later_split(corpus, update):
    change_set = update(corpus, trees=IMPORTED.replace("Morgen", "Heute"))
    split(stored(corpus, "s5"), 1)
    assert planner_of(change_set).undo_refusal().startswith("s5 has been split or joined since.")
    ask(stored(corpus, "s5"), action="undo")
    undone(change_set)
    assert stored(corpus, "s5").tree == tree(SNOW, "s5")


def test_a_backup_holds_all_of_it(installation, new_installation, corpus, exported):
    ask(stored(corpus, "s3"), action="undo")
    installation.output("backup", "all")
    restored = new_installation(sqlite=True)
    restored.output("restore", "all")
    restored.output("verify")
    ours = restored.output("export", "test", "--to", "corrections", "-o", "/dev/stdout")
    assert ours == exported(corpus, "corrections").decode()
