"""`audit --repairs`, read back by `convert --corrections`."""

import json
import subprocess
import sys

import pytest

from tests.toy_treebank import headless, toy_treebank
from tests.trees import tiger_xml, tree

SUBJECT = "[NP/SB die/ART/NK Katze/NN/NK ]"
OBJECT = "[NP/OA die/ART/NK Bank/NN/NK ]"
HEADLESS = "[AP/MO sehr/ADV/MO gut/ADJD/MO ]"
SECOND_HEAD = "[NP/HD die/ART/NK Bank/NN/NK ]"


def write(folder, *sentences):
    (folder / "in.xml").write_text(tiger_xml(*sentences, *toy_treebank()), encoding="utf-8")


def still_failing(cli, folder):
    options = "--to", "conllu", "-o", "out.conllu", "--failures", "left.jsonl"
    done = cli("convert", "in.xml", "--corrections", "repairs.pl", *options)
    assert "0 could not be corrected" in done.stderr
    return [
        json.loads(line)["sentence"] for line in (folder / "left.jsonl").read_text().splitlines()
    ]


def test_only_sentences_that_confident_repairs_make_convert_are_written(cli, tmp_path):
    write(
        tmp_path,
        tree(
            f"[S {SUBJECT} sieht/VVFIN/HD {OBJECT} {HEADLESS} ]".replace("ADJD/MO", "ADJD/HD"),
            "twin",
        ),
        headless("gut", "twin"),
        tree(f"[S {SUBJECT} sieht/VVFIN/HD {SECOND_HEAD} {HEADLESS} ] ./$.", "two"),
        headless("gut", "hidden"),
        tree(f"[S {SUBJECT} sieht/VVFIN/HD {OBJECT} {HEADLESS} ] 3:Katze/NN", "half"),
    )

    phrase = '<nt id="hidden_503" cat="AP">'  # an edge to nothing hides that it has no head
    broken = (tmp_path / "in.xml").read_text("utf-8").replace(phrase, f'{phrase}<edge idref="x"/>')
    (tmp_path / "in.xml").write_text(broken, "utf-8")

    done = cli("audit", "in.xml", "--json", "--repairs", "repairs.pl")

    failures = [row for row in map(json.loads, done.stdout.splitlines()) if row["score"] == 1]
    assert [(row["sentence"], row["confident"]) for row in failures] == [
        ("twin", True), ("two", True), ("two", True), ("hidden", True),
        ("half", True), ("half", False),
    ]  # fmt: skip
    assert (done.returncode, "confident repairs for 3 " in done.stderr) == (1, True)
    assert still_failing(cli, tmp_path) == ["half", "half"]


def test_the_text_tells_confident_repairs_from_guesses_and_from_none(cli, tmp_path):
    loose = tree(f"[S {SUBJECT} sieht/VVFIN/HD {OBJECT} ] 3:Katze/NN", "s2")
    write(
        tmp_path,
        headless("gut"),
        loose,
        tree("sieht/VVFIN für/APPR will/VMFIN sehr/ADV die/ART", "s3"),
    )
    clear, unclear, hopeless, *_ = (
        block.splitlines() for block in cli("audit", "in.xml").stdout.split("\n\n")
    )
    assert clear[2].endswith("(confident)")
    assert unclear[-1].endswith("(guess)")
    assert hopeless[2:] == ["  No repair is plausible."]


def test_the_text_names_no_node_for_a_failure_of_the_whole_sentence(cli, tmp_path):
    (tmp_path / "wordless.export").write_text("#BOS 1\n#EOS 1\n")
    assert cli("audit", "wordless.export").stdout.startswith("s1  broken-graph (1.00)\n")


def test_without_failures_the_file_corrects_nothing(cli, tmp_path):
    write(tmp_path)
    assert cli("audit", "in.xml", "--repairs", "repairs.pl").returncode == 0
    assert still_failing(cli, tmp_path) == []


@pytest.mark.parametrize(
    "arguments",
    [
        ("--repairs", "in.xml"),
        ("--repairs", "old.pl", "-o", "old.pl"),
        ("--repairs", "old.pl", "--reference", "cut.xml"),
    ],
)
def test_a_refused_audit_replaces_no_file(cli, tmp_path, arguments):
    write(tmp_path, headless("gut"))
    (tmp_path / "old.pl").write_text("% mine")
    (tmp_path / "cut.xml").write_text(tiger_xml(headless("gut"))[:300], encoding="utf-8")
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    assert cli("audit", "in.xml", *arguments).returncode == 2
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == before


def test_a_real_treebank_s_confident_repairs_mostly_equal_the_reference(cli, shared, tmp_path):
    corpus, reference = (
        (shared / "squoia", "--rules", "smultron"),
        shared / "errors/squoia.repairs.pl",
    )
    cli("audit", *corpus, "--repairs", "ours.pl", "-o", "audit.txt")
    for facts, name in (reference, "reference.conllu"), ("ours.pl", "ours.conllu"):
        cli("convert", *corpus, "--corrections", facts, "--to", "conllu", "-o", name)
    scorer = shared.parent / "tools/score_repairs.py"
    command = [sys.executable, scorer, reference, "reference.conllu", "ours.conllu"]
    score = json.loads(subprocess.check_output(command, cwd=tmp_path))
    assert score["right"] > 0.6 * score["failing"]
    assert len(score["wrong"] + score["doubtful"]) < 0.1 * score["right"]
