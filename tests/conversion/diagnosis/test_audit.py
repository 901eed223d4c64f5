import json
import pickle
from collections import Counter
from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from conversion import edits as e
from conversion.converter import convert
from conversion.diagnosis.audit import audit
from conversion.diagnosis.audit.proposals import is_statistical
from conversion.diagnosis.checks import broken_in, checks_for, violations
from conversion.diagnosis.counts import Counts, table_of
from conversion.diagnosis.survey import Survey
from conversion.formats.reading import read_sentences
from conversion.learning.prediction import Prediction
from conversion.schemes.rulefiles import load_rules
from conversion.trees.hierarchy import Hierarchy
from tests.graphs import random_sentence
from tests.installation import DEMO
from tests.toy_treebank import headless, mistagged, toy_treebank
from tests.trees import tiger_xml, tree

TIGER = load_rules("tiger")
UNCHECKED = replace(TIGER, scheme=replace(TIGER.scheme, guidelines="none"))
SUBJECT = "[NP/SB die/ART/NK Katze/NN/NK ]"
OBJECT = "[NP/OA die/ART/NK Bank/NN/NK ]"


def findings_in(sentences, references=(), rules=TIGER):
    survey = Survey.of([*sentences, *references], rules)
    return audit(survey.learn(), survey, rules, len(sentences))


def test_a_consistent_corpus_has_no_findings():
    assert findings_in(toy_treebank()) == []


@pytest.mark.parametrize(
    ("text", "code", "edit"),
    [
        (
            f"[S {SUBJECT} sieht/VVFIN/HD [NP/OA die/ART/NK Lehrerin/ADJA/NK ] ] ./$.",
            "improbable-tag",
            e.SetPos("s1_5", "NN"),
        ),
        (
            f"[S {SUBJECT} sieht/VVFIN/HD [NP/OA die/ART/AC Wiese/NN/NK ] ] ./$.",
            "improbable-label",
            e.SetLabel("s1_4", "NK"),
        ),
        (
            f"[S {SUBJECT} sieht/VVFIN/HD die/ART/NK [NP/OA Wiese/NN/NK ] ] ./$.",
            "improbable-attachment",
            e.Reattach("s1_4", "s1_502"),
        ),
        (
            f"[S {SUBJECT} sieht/VVFIN/HD [NP/OA die/ART/NK alte/ADV/NK Bank/NN/NK ] ] ./$.",
            "variation",
            e.SetPos("s1_5", "ADJA"),
        ),
        (
            f"[S {SUBJECT} sieht/VVFIN/HD [NP/SB die/ART/NK Bank/NN/NK ] ] ./$.",
            "two-subjects",
            e.SetLabel("s1_502", "OA"),
        ),
        (
            f"[S {SUBJECT} will/VMFIN/HD [VP/OC {OBJECT} suchen/VVFIN/HD ] ] ./$.",
            "finite-verb-in-vp",
            e.SetPos("s1_6", "VVINF"),
        ),
    ],
)
def test_one_error_gives_one_finding_with_its_repair(text, code, edit):
    rules = UNCHECKED if is_statistical(code) else TIGER
    (found,) = findings_in([*toy_treebank(), tree(text)], rules=rules)
    assert (found.sentence, found.code, found.node) == ("s1", code, edit.node)
    assert found.repairs[0].edits == (edit,)


def test_evidence_counts_the_other_places_and_names_some():
    others = toy_treebank()
    wrong = tree(f"[S {SUBJECT} sieht/VVFIN/HD [NP/OA eine/ART/NK Bank/NE/NK ] ] ./$.")
    (found,) = findings_in([wrong, *others])
    uses = sum(token.form == "Bank" for sentence in others for token in sentence.tokens)
    assert found.evidence == f"“Bank” is NN in {uses} of {uses} other places."
    assert found.examples
    for number, sentence_id, node in found.examples:
        example = others[number - 1]
        assert (example.id, example.find(node).form) == (sentence_id, "Bank")


def test_a_reference_is_learned_from_but_not_audited():
    assert [f.sentence for f in findings_in([mistagged()], toy_treebank())] == ["s1"]
    assert findings_in(toy_treebank(), [mistagged()]) == []


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("[S er/PPER/SB geht/VVFIN/HD aus/PTKVZ/SVP ein/PTKVZ/SVP ]", "two-particles"),
        ("[S er/PPER/SB geht/VVFIN/MO ]", "finite-verb-not-head"),
        ("[S er/PPER/SB gegangen/VVPP/HD ]", "non-finite-clause"),
        ("[VP er/PPER/SB gehen/VVINF/HD ]", "subject-in-vp"),
        ("[NP Haus/NN/NK Hof/NN/CJ ]", "stray-conjunct"),
        ("[CNP Haus/NN/CJ und/KON/CD Hof/NN/CD ]", "one-conjunct"),
        ("[S er/PPER/SB heute/ADV/MO geht/VVFIN/HD heim/ADV/MO ]", "field-crowded-prefield"),
    ],
)
def test_violations_of_the_scheme(text, code):
    assert code in [found for found, *_ in violations(Hierarchy(tree(text)), checks_for(TIGER))]


def test_a_violation_that_is_the_corpus_s_convention_is_no_finding():
    same = [tree("[VP er/PPER/SB gehen/VVINF/HD ]", f"s{n}") for n in range(30)]
    assert [finding.code for finding in findings_in(same[:2])] == ["subject-in-vp"] * 2
    assert findings_in(same) == []


def test_findings_in_any_trees_are_ranked_and_their_repairs_convert():
    random = Random(2)
    sentences = toy_treebank() + [random_sentence(random, f"s{n}", n % 4 == 0) for n in range(300)]
    found = findings_in(sentences)
    assert len(found) > 10
    assert [f.score for f in found] == sorted((f.score for f in found), reverse=True)
    for finding in found:
        sentence = sentences[finding.number]
        assert sentence.find(finding.node)
        for repair in finding.repairs:
            assert not convert(e.perform(sentence, repair.edits).sentence, TIGER).failures


@pytest.fixture(scope="module")
def demo():
    sentences = list(read_sentences([DEMO]))
    return [(sentences[found.number], found) for found in findings_in(sentences)]


def test_the_counts_propose_nothing_that_a_check_rules_out(demo):
    """So few sentences would have them tag “können” VVFIN, and “Kinder” PPER."""
    assert any(is_statistical(found.code) for _, found in demo)
    for sentence, found in demo:
        for repair in found.repairs:
            repaired = e.perform(sentence, repair.edits).sentence
            assert {*broken_in(repaired, TIGER)} <= {*broken_in(sentence, TIGER)}, repair.title


def test_a_far_less_likely_repair_needs_a_reason():
    """By its context, “Berge” might be NE too."""
    slip = e.SetPos("s40_10", "PPER")
    sentences = [slip.apply(s) if s.id == "s40" else s for s in read_sentences([DEMO])]
    (found,) = (found for found in findings_in(sentences) if found.sentence == "s40")
    assert [repair.title for repair in found.repairs] == ["Tag “Berge” NN"]


def test_a_check_s_own_repair_yields_to_a_plain_slip_and_both_are_guesses(demo):
    """In “Reinige das Gerät mit einem feuchten Tuch”, only the PP's parent is wrong."""
    (found,) = (found for sentence, found in demo if sentence.id == "s57")
    moving, labelling = found.repairs
    assert (moving.kind, labelling.kind) == ("Move the PP under the S", "Label the PP MNR")
    assert not moving.confident
    assert moving.reason.startswith("This would satisfy the check too.")


def test_the_parser_s_two_changes_of_one_word_are_one_repair():
    sentence = tree("[S er/PPER/SB geht/VVFIN/HD heute/NN/OA ]")
    tags = [{"PPER": 0.0}, {"VVFIN": 0.0}, {"ADV": 0.0, "NN": -9.0}]
    arcs = [{(2, "SB"): 0.0}, {(0, "--"): 0.0}, {(2, "MO"): 0.0, (2, "OA"): -9.0}]
    survey = Survey.of([sentence, *toy_treebank()], UNCHECKED)
    survey.add_predictions({0: Prediction(tags, arcs).to_bytes()})
    found = audit(survey.learn(), survey, UNCHECKED, 1)
    offered = [frozenset(repair.edits) for each in found for repair in each.repairs]
    assert offered.count({e.SetPos("s1_3", "ADV"), e.SetLabel("s1_3", "MO")}) == 1


@pytest.mark.parametrize("size", [0, 3, 5_000])
def test_counts_agree_with_a_counter(size):
    random = np.random.default_rng(size)
    known = np.append(random.integers(2**32, size=500), [0, 2**32 - 1]).astype(np.uint32)
    tables = [random.choice(known, n) for n in (size, 0, 40)]
    counts = pickle.loads(pickle.dumps(Counts(np.concatenate([*map(table_of, tables)]))))
    expected = [Counter(table.tolist()) for table in tables]
    for wanted in known[:0], known[-3:], np.tile(known, 40):
        found = counts.look_up([2, 0, 1], np.stack([wanted] * 3))
        assert found.tolist() == [[expected[n][k] for k in wanted.tolist()] for n in (2, 0, 1)]


def test_the_command_lists_failures_and_then_findings(cli, tmp_path):
    content = tiger_xml(mistagged("s1"), headless("gut", "s2"), *toy_treebank())
    (tmp_path / "in.xml").write_text(content, encoding="utf-8")
    done = cli("audit", "in.xml", "--rules", "tiger", "--json")
    failure, finding = map(json.loads, done.stdout.splitlines())
    assert done.returncode == 1
    assert (failure["sentence"], failure["code"], failure["node"]) == ("s2", "no-head", "s2_503")
    assert failure["suggestions"][0] == [{"op": "set-label", "node": "s2_7", "value": "HD"}]
    assert finding["suggestions"][0] == [{"op": "set-pos", "node": "s1_4", "value": "ART"}]
    assert finding["message"].endswith(f". {finding['evidence']}")
    assert failure["score"] > finding["score"] > 0
    assert cli("audit", "in.xml", "--json").stdout == done.stdout
    assert not (tmp_path / "home").exists()


def test_the_command_with_a_reference_and_with_bad_input(cli, tmp_path):
    (tmp_path / "in.xml").write_text(tiger_xml(mistagged()), encoding="utf-8")
    (tmp_path / "more.xml").write_text(tiger_xml(headless("gut"), *toy_treebank()), "utf-8")
    done = cli("audit", "in.xml", "--reference", "more.xml")
    assert (done.returncode, "1. Tag “die” ART." in done.stdout) == (0, True)
    assert done.stdout.count("the only other place") == 1
    (tmp_path / "cut.xml").write_text(tiger_xml(mistagged())[:300], encoding="utf-8")
    done = cli("audit", "cut.xml", "-o", "out.txt")
    assert (done.returncode, "cut.xml, line" in done.stderr) == (2, True)
    assert not (tmp_path / "out.txt").exists()


def test_the_thorough_audit_knows_words_that_the_corpus_has_only_once(cli, tmp_path):
    wrong = tree(f"[S {SUBJECT} sieht/VVFIN/HD {OBJECT} [AP/MO sehr/ADV/MO langsam/ADV/HD ] ] ./$.")
    content = tiger_xml(wrong, headless("gut", "s2"), *toy_treebank(60))
    (tmp_path / "in.xml").write_text(content, encoding="utf-8")
    done = cli("audit", "in.xml", "--thorough", "--json")
    failure, first, *_ = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, failure["sentence"]) == (1, "s2")
    assert first["suggestions"][0] == [{"op": "set-pos", "node": "s1_7", "value": "ADJD"}]
    assert "A parser that has not seen this sentence" in first["message"]
