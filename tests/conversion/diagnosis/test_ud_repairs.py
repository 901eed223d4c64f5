"""Repairs for sentences that fail only for Universal Dependencies."""

import json
from random import Random

import pytest

from conversion import edits as e
from conversion.diagnosis.repairs import cause, suggest
from conversion.diagnosis.survey import Survey
from conversion.schemes.rulefiles import load_rules
from conversion.ud.target import convert_for_target, with_target
from tests.random_edits import randomly_edited
from tests.toy_treebank import toy_treebank
from tests.treefiles import saved
from tests.trees import tiger_xml, tree

RULES = with_target(load_rules("tiger"), "ud")
SOUND = (
    "[S [NP/SB die/ART/NK Katze/NN/NK ] will/VMFIN/HD "
    "[VP/OC [NP/OA die/ART/NK Bank/NN/NK ] sehen/VVINF/HD ] ] ./$."
)
TWO_SUBJECTS = SOUND.replace("NP/OA", "NP/SB")


@pytest.fixture(scope="module")
def model():
    return Survey.of(toy_treebank(), RULES).learn()


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (TWO_SUBJECTS, "ud-two-subjects"),
        (SOUND.replace("NP/SB", "NP/OA"), "ud-two-objects"),  # the failure is at the other one
        (SOUND.replace("NP/OA", "NP/CP"), "ud-no-relation"),
        (SOUND.replace("die/ART/NK Bank", "die/ARTT/NK Bank"), "ud-unknown-tag"),
    ],
)
def test_the_first_repair_undoes_the_slip(model, text, code):
    (((failure, repairs),),) = suggest(model, RULES, [tree(text)])

    assert failure.code == code
    assert e.perform(tree(text), repairs[0].edits).sentence == tree(SOUND)


def test_taking_back_an_override_is_only_a_guess(model):
    sentence = e.perform(tree(SOUND), [e.SetUdRelation("s1_5", "nsubj")]).sentence

    (((failure, (repair,)),),) = suggest(model, RULES, [sentence])

    assert cause(failure) == "An override makes invalid UD"
    assert repair.title == "Leave the UD relation of “Bank” to the rules"
    assert not repair.confident


def test_every_repair_of_a_random_tree_clears_its_failure(model):
    random = Random(1)
    sentences = [randomly_edited(random, sentence, 3) for sentence in toy_treebank(80)]
    offered = [
        (sentence, failure, repair)
        for sentence, failures in zip(sentences, suggest(model, RULES, sentences), strict=True)
        for failure, repairs in failures
        for repair in repairs
        if failure.is_ud
    ]

    assert len({failure.code for _, failure, _ in offered}) >= 3
    for sentence, failure, repair in offered:
        left = convert_for_target(e.perform(sentence, repair.edits).sentence, RULES).failures
        assert all(other.is_ud and other != failure for other in left)


def test_the_audit_lists_them_if_asked(cli, tmp_path):
    saved(tmp_path, tiger_xml(*toy_treebank(40), tree(TWO_SUBJECTS)), "in.xml")

    done = cli("audit", "in.xml", "--json", "--target", "ud")

    first = json.loads(done.stdout.splitlines()[0])
    assert (done.returncode, first["code"]) == (1, "ud-two-subjects")
    assert first["suggestions"][0] == [{"op": "set-label", "node": "s1_503", "value": "OA"}]


def test_a_sentence_that_fails_only_for_ud_has_its_findings_too(cli, tmp_path):
    saved(tmp_path, tiger_xml(*toy_treebank(40), tree(TWO_SUBJECTS)), "in.xml")

    done = cli("audit", "in.xml", "--json", "--target", "ud")

    codes = [json.loads(line)["code"] for line in done.stdout.splitlines()]
    assert codes == ["ud-two-subjects", "subject-in-vp"]
    assert "Audited 41 sentences: 1 fail" in done.stderr
