"""`convert`, as a user runs it."""

import json
import zipfile

import pytest

from tests.treefiles import EXPORT, XML, saved
from tests.trees import tiger_xml, tree

GOOD = tree("[S Er/PPER/SB lacht/VVFIN/HD ] ./$.")
FAILING = tree("[AP sehr/ADV/MO gut/ADJD/MO ]", "s2")


@pytest.fixture
def trees(tmp_path):
    return saved(tmp_path, tiger_xml(GOOD, FAILING), "trees.xml")


def test_writes_dependencies_and_touches_no_database(cli, tmp_path):
    result = cli("convert", saved(tmp_path, tiger_xml(GOOD)), "--to", "conllx")

    assert (result.returncode, result.stdout.splitlines()[0]) == (
        0,
        "1\tEr\t_\tPPER\tPPER\t_\t2\tSB\t_\t_",
    )
    assert not (tmp_path / "home").exists()


def test_failing_sentences_are_listed_instead_of_written(cli, tmp_path, trees):
    result = cli("convert", trees, "-o", "out", "--failures", "failures")

    failure = json.loads((tmp_path / "failures").read_text())
    assert (result.returncode, "gut" in (tmp_path / "out").read_text()) == (1, False)
    assert list(failure) == ["sentence", "code", "node", "message"]
    assert list(failure.values())[:3] == ["s2", "no-head", "s2_500"]
    assert "s2: no-head at s2_500: AP has no head" in cli("convert", trees).stderr


def test_a_tree_format_carries_every_sentence_and_says_what_it_lacks(cli, tmp_path, trees):
    result = cli("convert", trees, "--to", "export", "--failures", "failures")

    assert (result.returncode, result.stdout.count("#BOS")) == (0, 2)
    assert "Not kept in NEGRA export: file headers (1)" in result.stderr
    assert json.loads((tmp_path / "failures").read_text())["sentence"] == "s2"


def test_bad_input_late_in_a_large_file_writes_nothing(cli, tmp_path):
    saved(tmp_path, "old", "out")
    path = saved(tmp_path, EXPORT * 1_000 + EXPORT.replace("HD\t500", "HD"))

    for to in ("conll09", "export"):
        result = cli("convert", path, "--to", to, "-o", "out", "--failures", "failures")

        assert result.returncode == 2
        assert result.stderr.splitlines()[-1].startswith("error: trees, line 21017: expected")
        assert sorted(file.name for file in tmp_path.iterdir()) == ["out", "trees"]
        assert (tmp_path / "out").read_text() == "old"


def test_repeated_ids_stay_separate_and_the_user_is_told(cli, tmp_path):
    paths = saved(tmp_path, XML, "a.xml"), saved(tmp_path, EXPORT, "b.export")

    result = cli("convert", *paths, "--to", "conllu")
    archived = cli("convert", *paths, "--to", "export", "--per-file", "-o", "all.zip")

    assert [result.stdout.count(f"# sent_id = {id_}\n") for id_ in ("s1", "s1-2")] == [1, 1]
    for told in (result.stderr, archived.stderr):
        assert "Sentence ids that repeat: 2, such as s1, s2." in told
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        assert archive.namelist() == ["a.export", "b.export"]
        assert archive.read("b.export") == EXPORT.encode()


def test_corrections_apply_and_those_that_cannot_are_reported(cli, tmp_path, trees):
    saved(tmp_path, "correct_edge_label(2,2,hd).\ncorrect_poscat(9,1,nn).", "a.pl")
    saved(tmp_path, "correct_poscat(1,1,ne).\ncorrect_poscat(1,77,ne).", "b.pl")

    result = cli("convert", trees, "--corrections", "a.pl", "--corrections", "b.pl")

    assert (result.returncode, "PPER" in result.stdout, "gut" in result.stdout) == (0, True, True)
    assert "b.pl, line 2: s1 stays as it was. Sentence s1 has no node s1_77." in result.stderr
    assert "skipped 1 fact on absent sentences" in result.stderr


def test_a_file_is_corrected_in_place_but_never_replaced_by_something_else(cli, tmp_path, trees):
    saved(tmp_path, "correct_poscat(1,1,ne).", "a.pl")
    before = trees.read_text()

    assert cli("convert", trees, "-o", trees).returncode == 2
    assert cli("convert", trees, "-o", "out", "--failures", "out").returncode == 2
    assert (
        cli("convert", trees, "--to", "tigerxml", "--corrections", "a.pl", "-o", trees).returncode
        == 0
    )
    assert trees.read_text() == before.replace("PPER", "NE")


def test_the_styles(cli, tmp_path):
    conjuncts = "[CNP A/NE/CJ B/NE/CJ und/KON/CD C/NE/CJ ] [S dort/ADV/MO ]"
    path = saved(tmp_path, tiger_xml(tree(conjuncts + " ./$.")))
    styles = ["--coordination", "bush", "--ellipsis", "keep", "--punctuation", "previous"]

    result = cli("convert", path, "--to", "conllx", "--several-roots", *styles)

    rows = [line.split("\t") for line in result.stdout.strip().splitlines()]
    assert [(row[1], int(row[6])) for row in rows] == [
        ("A", 0), ("B", 1), ("und", 1), ("C", 1), ("dort", 7), (".", 5), ("<empty>", 0),
    ]  # fmt: skip


def test_the_same_real_trees_in_two_formats_give_the_same_dependencies(cli, shared):
    xml, export = (
        cli(
            "convert",
            shared / "formats" / f"negra-10.{end}",
            "--rules",
            "negra",
            "--to",
            "tiger2dep",
        )
        for end in ("xml", "export")
    )

    assert (export.returncode, export.stdout) == (xml.returncode, xml.stdout)
    assert export.stdout.count("\n\n") >= 9


def test_real_morphology_is_written_as_tiger2dep_writes_it(cli, shared):
    result = cli("convert", shared / "formats" / "tiger-morphology.xml", "--to", "tiger2dep")

    assert result.stdout == (shared / "expected" / "tiger-morphology.tiger2dep").read_text()


def test_the_published_corrections_give_the_published_result(cli, shared):
    files = ["corrections-economy.pl", "manual_heads_economy.pl"]
    options = [part for name in files for part in ("--corrections", shared / "corrections" / name)]

    result = cli(
        "convert", shared / "smultron", "--rules", "smultron", "--to", "tiger2dep", *options
    )

    expected = (shared / "expected" / "smultron.corrected.tiger2dep").read_text().splitlines()
    pairs = zip(result.stdout.splitlines(), expected, strict=True)
    # The marks beside layout tokens, which that tool makes further roots.
    assert [ours.split()[0] for ours, theirs in pairs if ours != theirs] == [
        "236_1", "256_24", "256_25", "276_1",
    ]  # fmt: skip


def test_real_corrections_for_another_corpus_are_refused_unless_forced(cli, tmp_path, shared):
    command = ["convert", shared / "pcc", "-o", "out"]
    command += ["--corrections", shared / "corrections" / "corrections-economy.pl"]

    refused = cli(*command)

    assert (refused.returncode, (tmp_path / "out").exists()) == (2, False)
    assert "seems to belong to another corpus" in refused.stderr
    assert cli(*command, "--force").returncode == 1
