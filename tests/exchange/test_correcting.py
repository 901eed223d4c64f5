"""Corrections files on a stored corpus."""

import json

import pytest
from django.core.management import call_command

from conversion.corrections.files import Corrections
from conversion.edits import IntroduceNode, Reattach, SetLemma
from conversion.progress import SILENT
from tests.change_sets import press, undone
from tests.treefiles import saved
from tests.trees import tiger_xml, tree
from treebrowser.corpora.change_sets.applying import apply
from treebrowser.corpora.counts import edit_counts
from treebrowser.exchange.correcting import plan_corrections

TEXT = "[S Sie/PPER/SB lacht/VVFIN/HD [AP/MO sehr/ADV/MO laut/ADJD/MO ] ]"
TREES = [tree(TEXT, f"s{n}") for n in range(1, 9)]
FACTS = """\
correct_edge_label(1,4,hd).
additional_node(node(2,502,500,'$phrase','$phrase',mo,avp,[])).
correct_attachment(2,3,502). correct_attachment(2,4,502). unnecessary_node(2,501).
correct_poscat(3,77,nn).
correct_poscat(99,1,nn).
"""


@pytest.fixture
def corpus(make_corpus):
    return make_corpus(*TREES)


def correct(corpus, text=FACTS):
    corrections = Corrections()
    corrections.add(text, "f.pl")
    change_set, run = plan_corrections(corpus, corrections, None, SILENT)
    apply(change_set)
    return run, change_set


def counts(corpus):
    return {row: n for row, n in edit_counts(corpus.edits.all()).items() if n}


def test_facts_become_logged_edits_with_one_action_for_each_sentence(corpus):
    _, change_set = correct(corpus)

    assert counts(corpus) == {
        "change function label": 1, "reattach edge": 2, "introduce node": 1, "remove node": 1,
    }  # fmt: skip
    assert (change_set.actions.count(), corpus.failing_count()) == (2, 7)
    assert (
        change_set.proposals.get(effect="skipped").reason
        == "f.pl, line 4: Sentence s3 has no node s3_77."
    )


def test_a_second_time_changes_nothing_even_after_other_edits(corpus, repair):
    correct(corpus)
    repair(corpus, "s2", SetLemma("s2_1", "sie"))
    before = counts(corpus)

    run, change_set = correct(corpus)

    assert (change_set.actions.count(), run.already_right, counts(corpus)) == (0, 2, before)


def test_an_applied_file_undoes_as_a_whole_and_applies_again(corpus):
    undone(correct(corpus)[1])

    assert ([s.tree for s in corpus.sentences().order_by("pk")], counts(corpus)) == (TREES, {})
    assert correct(corpus)[0].changed == 2


def test_an_annotators_new_phrase_is_not_taken_for_the_files(corpus, repair):
    repair(corpus, "s2", IntroduceNode("new", "NP", "s2_500", "SB"), Reattach("s2_1", "new"))

    run, _ = correct(corpus)

    assert "already has a node s2_502" in run.problems()[0].cause


def test_the_page_previews_and_then_applies(corpus, upload, owner, owner_client, run_jobs):
    url = upload(corpus, "corrections", FACTS, "f.pl").result["url"]

    page = owner_client.get(url).text
    assert "“laut”: label MO → HD" in page
    assert "Would convert" in page
    assert "f.pl, line 4" in page
    assert counts(corpus) == {}

    press(owner_client, url)
    assert corpus.edits.filter(author=owner).count() == 5


def test_the_page_applies_a_foreign_file_only_if_the_user_insists(
    corpus, upload, owner_client, run_jobs
):
    foreign = "correct_poscat(1,1,ne)." + "".join(
        f"correct_poscat({n},77,ne)." for n in range(2, 9)
    )
    url = upload(corpus, "corrections", foreign, "f.pl").result["url"]

    assert "seems to belong to another corpus" in owner_client.get(url).text
    press(owner_client, url)
    assert counts(corpus) == {}
    press(owner_client, url, force="on")
    assert counts(corpus) == {"change PoS": 1}


def test_the_page_names_the_line_of_a_malformed_file(corpus, upload):
    job = upload(corpus, "corrections", "\ncorrect_poscat(1,1", "f.pl")

    assert job.error.startswith("f.pl, line 2: expected")


def test_the_commands(cli, tmp_path):
    cli("import", saved(tmp_path, tiger_xml(*TREES)), "--corpus", "c")
    saved(tmp_path, FACTS, "f.pl")

    dry = cli("correct", "c", "f.pl", "--dry-run")
    malformed = cli("correct", "c", "f.pl", "trees")
    real = cli("correct", "c", "f.pl")

    assert dry.stdout.splitlines()[0] == "s1\t“laut”: label MO → HD"
    assert (malformed.returncode, real.returncode) == (2, 0)
    assert "5 edits in 2 sentences" in real.stderr
    assert "f.pl, line 4: s3 stays as it was" in real.stderr
    assert "correct_edge_label(1,4,hd)." in cli("export", "c", "--to", "corrections").stdout
    trees = cli("export", "c", "--to", "export")
    assert (trees.returncode, trees.stdout.count("#BOS")) == (0, 8)


def test_the_command_stores_a_file_that_only_joins_sentences(make_corpus, tmp_path):
    corpus = make_corpus(*TREES)

    call_command("correct", corpus.name, saved(tmp_path, "join_sentences(1,2).", "f.pl"))

    assert corpus.sentences().count() == len(TREES) - 1


def test_the_published_corrections_give_the_counts_of_table_4(cli, shared):
    cli("import", shared / "smultron", "--corpus", "c", "--rules", "smultron")

    for _ in range(2):
        cli("correct", "c", *(shared / "corrections").glob("*economy.pl"))

    stats = json.loads(cli("stats", "c", "--json").stdout)
    assert (stats["failed"], list(stats["edits"].values())) == (0, [19, 11, 9, 0, 3, 3, 1, 0])
