"""A corpus that is too large for one audit, or large enough for every core."""

import json
import pickle

import pytest
from django.core.management import call_command
from msgspec.structs import replace

from conversion.diagnosis.report import _in_full
from conversion.diagnosis.survey import part_size
from conversion.edits import IntroduceNode
from tests.toy_treebank import headless, mistagged, toy_treebank
from tests.trees import tiger_xml


@pytest.mark.parametrize(
    ("sentences", "size"),
    [(0, 1), (50_474, 50_474), (55_001, 27_501), (100_000, 50_000), (500_000, 50_000)],
)
def test_parts_are_of_equal_size(sentences, size):
    assert part_size(sentences) == size


@pytest.fixture
def audited(tmp_path):
    def run(sentences, *options):
        source, out = tmp_path / "in.xml", tmp_path / "out.jsonl"
        source.write_text(tiger_xml(*sentences), encoding="utf-8")
        with pytest.raises(SystemExit, match="1"):
            call_command("audit", source, "--json", "-o", out, *options)
        return list(map(json.loads, out.read_text(encoding="utf-8").splitlines()))

    return run


def stretch(name):
    return [*toy_treebank(), replace(mistagged(), id=name), headless("gut", f"{name}0")]


def test_the_parts_rows_are_merged_with_all_failures_first(audited, monkeypatch):
    first, second = stretch("a"), stretch("b")
    alone = audited(first) + audited(second)
    monkeypatch.setattr("conversion.diagnosis.survey.MOST_AT_ONCE", len(first))

    rows = audited(first + second)

    assert [row["sentence"] for row in rows] == ["a0", "b0", "a", "b"]
    assert rows == sorted(alone, key=lambda row: -row["score"])


def test_repairs_tell_apart_sentences_with_one_id_in_different_parts(
    audited, cli, tmp_path, monkeypatch
):
    monkeypatch.setattr("conversion.diagnosis.survey.MOST_AT_ONCE", len(stretch("a")))

    audited(stretch("a") * 2, "--repairs", tmp_path / "repairs.pl")

    assert cli("convert", "in.xml", "--corrections", "repairs.pl").returncode == 0


def test_other_processes_find_what_this_one_does(audited, monkeypatch):
    sentences = stretch("a") + stretch("b")
    here = audited(sentences)
    monkeypatch.setattr("conversion.parallel._BATCHES_WORTH_A_POOL", 1)

    assert audited(sentences) == here


def test_an_edit_from_another_process_is_written_as_one_from_this():
    edit = IntroduceNode("s1_500", "NP")
    written = {"op": "introduce-node", "node": "s1_500", "value": "NP"}

    assert _in_full(edit) == _in_full(pickle.loads(pickle.dumps(edit))) == written
