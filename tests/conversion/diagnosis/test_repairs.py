from importlib import import_module
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from conversion import edits as e
from conversion.converter import convert
from conversion.diagnosis.model import Model
from conversion.diagnosis.repairs import cause, suggest
from conversion.diagnosis.survey import Survey
from conversion.diagnosis.wording import Repair
from conversion.learning.prediction import Prediction, arcs_of
from conversion.schemes.rulefiles import load_rules
from conversion.trees.sentence import Edge, Phrase
from tests.graphs import random_sentence
from tests.toy_treebank import headless, toy_treebank
from tests.trees import tree

TIGER = load_rules("tiger")
SUBJECT = "[NP/SB die/ART/NK Katze/NN/NK ]"
OBJECT = "[NP/OA die/ART/NK Bank/NN/NK ]"


@pytest.fixture(scope="module")
def model():
    return Survey.of(toy_treebank(), TIGER).learn()


def repairs_of(model, sentence, accepted=None, prediction=None):
    (((_, repairs), *_),) = suggest(model, TIGER, [sentence], accepted, predictions=[prediction])
    return repairs


def parsed_as(sentence):
    """What a parser would predict that is sure of this tree."""
    arcs = arcs_of(sentence, convert(sentence, TIGER))
    return Prediction(
        [{token.tag: 0.0, "XY": -9.0} for token in sentence.tokens],
        [{arc: 0.0, (0, "?"): -9.0} if arc else {} for arc in arcs],
    )


def test_roots_below_a_top_node_get_the_repairs_of_any_roots(model):
    loose = f"[S {SUBJECT} sieht/VVFIN/HD ] [NP die/ART/NK Bank/NN/NK ]"

    below_top, plain = (repairs_of(model, tree(text)) for text in (f"[ROOT {loose} ]", loose))

    assert below_top[0].title == plain[0].title


def test_the_plausible_repair_comes_first_with_its_reason(model):
    best = repairs_of(model, headless("gut"))[0]
    uses = sum("sehr gut ." in sentence.text for sentence in toy_treebank())
    assert best.edits == (e.SetLabel("s1_7", "HD"),)
    assert (best.title, best.kind) == ("Label “gut” HD", "Label the ADJD HD")
    assert best.reason == f"In “sehr gut .”, “gut” is labelled HD in {uses} of {uses} other places."


@pytest.mark.parametrize(
    ("text", "edits"),
    [
        (
            f"[S {SUBJECT} sieht/VVFIN/HD {OBJECT} [PP/MO für/ADV/AC die/ART/NK Bank/NN/NK ] ]",
            [e.SetPos("s1_6", "APPR")],
        ),
        (
            f"[S {SUBJECT} sieht/VVFIN/HD [NP/HD die/ART/NK Bank/NN/NK ] ]",
            [e.SetLabel("s1_502", "OA")],
        ),
        (
            f"[S {SUBJECT} sieht/VVFIN/HD {OBJECT} für/APPR/AC [PP/MO die/ART/NK Bank/NN/NK ] ]",
            [e.Reattach("s1_6", "s1_503")],
        ),
        (
            f"[S {SUBJECT} will/VMFIN/HD [VP/OC {OBJECT} ] suchen/VVINF/HD ]",
            [e.Reattach("s1_6", "s1_502")],
        ),
        (
            f"[S {SUBJECT} sieht/VVFIN/HD [XP/OA die/ART/NK Bank/NN/NK ] ]",
            [e.SetCategory("s1_502", "NP")],
        ),
        (
            f"[S {SUBJECT} sieht/VVFIN/HD ] [NP die/ART/NK Bank/NN/NK ]",
            [e.Reattach("s1_502", "s1_500"), e.SetLabel("s1_502", "OA")],
        ),
        (f"[S {SUBJECT} sieht/VVFIN/HD {OBJECT} ] |/XY", [e.SetPos("s1_6", "$(")]),
        (
            f"[S {SUBJECT} sieht/VVFIN/HD [PP/OA [NP/NK die/ART/NK Bank/NN/NK ] ] ]",
            [e.RemoveNode("s1_502"), e.SetLabel("s1_503", "OA")],
        ),
    ],
)
def test_each_kind_of_error_gets_its_own_repair(model, text, edits):
    assert list(repairs_of(model, tree(text))[0].edits) == edits


def test_a_tag_and_its_phrase_s_category_change_together(model):
    wrong = "[AP/MO für/ADV/MO die/ART/NK Bank/NN/NK ]"
    sentence = tree(f"[S {SUBJECT} sieht/VVFIN/HD {OBJECT} {wrong} ]")
    assert repairs_of(model, sentence)[0].title == (
        "Tag “für” APPR, turn AP “für die Bank” into PP, label “für” AC"
    )


def test_a_missing_vp_takes_the_object_and_leaves_the_subject(model):
    best = repairs_of(model, tree(f"[S {SUBJECT} will/VMFIN/HD {OBJECT} suchen/VVINF/HD ]"))[0]
    assert best.title == (
        "Put NP “die Bank” and “suchen” under a new VP as OC of S “die Katze … Bank suchen”"
    )
    assert best.kind == "Put the NP and the VVINF under a new VP as OC of the S"


CLAUSE = f"{SUBJECT} sieht/VVFIN/HD {OBJECT}"


@pytest.mark.parametrize(
    "text", [f"[S {CLAUSE} und/KON/CD {CLAUSE} ]", f"[S {CLAUSE} ] und/KON [S {CLAUSE} ]"]
)
def test_two_clauses_become_conjuncts(text):
    right = f"[CS [S/CJ {CLAUSE} ] und/KON/CD [S/CJ {CLAUSE} ] ]"
    model = Survey.of(toy_treebank() + [tree(right)] * 5, TIGER).learn()
    repaired = e.perform(tree(text), repairs_of(model, tree(text))[0].edits).sentence
    assert convert(repaired, TIGER).dependencies == convert(tree(right), TIGER).dependencies


def test_deleting_a_doubled_word_is_offered_but_never_confident(model):
    best = repairs_of(model, tree(f"[S {CLAUSE} ] 3:Katze/NN"))[0]
    assert (best.title, best.confident) == ("Delete “Katze”", False)


def test_a_loose_word_joins_the_phrase_next_to_it(model):
    sentence = tree(f"[S {CLAUSE} [PP/MO für/APPR/AC die/ART/NK Bank/NN/NK ] ] 5:alte/ADJA")
    best = repairs_of(model, sentence)[0]
    assert (best.title, best.confident) == ("Move “alte” under NP “die Bank”, label it NK", True)


def test_no_far_fetched_guess_follows_a_confident_repair(model):
    assert [repair.confident for repair in repairs_of(model, headless("gut"))] == [True]


@pytest.fixture(scope="module")
def undecided():
    """Has seen such phrases labelled MO as often as OA, with nothing to tell them apart."""
    sentences = [tree(f"[S {CLAUSE} ] ./$.".replace("OA", label)) for label in ["OA", "MO"] * 30]
    return Survey.of(sentences, TIGER).learn()


OBJECT_AS_HEAD = tree(f"[S {SUBJECT} sieht/VVFIN/HD [NP/HD die/ART/NK Bank/NN/NK ] ] ./$.")


@pytest.mark.parametrize("label", ["OA", "MO"])
def test_a_close_rival_makes_a_guess_unless_the_parser_decides(undecided, label):
    assert not repairs_of(undecided, OBJECT_AS_HEAD)[0].confident
    meant = e.SetLabel("s1_502", label)
    prediction = parsed_as(e.perform(OBJECT_AS_HEAD, [meant]).sentence)
    best = repairs_of(undecided, OBJECT_AS_HEAD, prediction=prediction)[0]
    assert (best.edits, best.confident) == ((meant,), True)


@pytest.mark.parametrize("kind", ["Label the NP OA", "Label the NP MO"])
def test_accepted_repairs_raise_their_like_but_vouch_for_nothing(undecided, kind):
    (failure,) = convert(OBJECT_AS_HEAD, TIGER).failures
    best = repairs_of(undecided, OBJECT_AS_HEAD, {(cause(failure), kind): 1})[0]
    assert (best.kind, best.confident) == (kind, False)


def test_the_parser_proposes_what_the_counts_do_not_know(model):
    right = tree(f"[S {CLAUSE} an/PTKVZ/SVP ]")
    wrong = tree(f"[S {CLAUSE} an/APPR/HD ]")
    known = Survey.of([*toy_treebank(), tree(f"[S {CLAUSE} aus/PTKVZ/SVP ]")], TIGER).learn()
    best = repairs_of(known, wrong, prediction=parsed_as(right))[0]
    assert e.perform(wrong, best.edits).sentence == right


def test_a_prediction_without_arcs_is_no_obstacle(model):
    sentence = headless("gut")
    tags = [{token.tag: 0.0} for token in sentence.tokens]
    best = repairs_of(model, sentence, prediction=Prediction(tags, [{} for _ in tags]))[0]
    assert best.edits == (e.SetLabel("s1_7", "HD"),)


def test_where_no_repair_is_plausible_none_is_offered(model):
    unannotated = tree("sieht/VVFIN für/APPR will/VMFIN sehr/ADV die/ART suchen/VVINF")
    assert repairs_of(model, unannotated) == []


def test_a_numbered_heading_keeps_its_roots(model):
    best = repairs_of(model, tree("2.1/CARD [NP die/ART/NK Bank/NN/NK ]"))[0]
    assert (best.edits, best.confident) == ((e.AllowRoots(),), True)


def labelled_clause(name="s1"):
    return tree(f"Bank/NN :/$. [S {CLAUSE} ]", name)


def test_other_roots_are_confident_only_where_they_are_a_habit(model):
    others = [labelled_clause(f"h{n}") for n in range(6)]
    best = repairs_of(Survey.of(toy_treebank() + others, TIGER).learn(), others[0])[0]
    assert (best.edits, best.confident) == ((e.AllowRoots(),), True)
    assert "5 other sentences" in best.reason
    assert not any(r.confident for r in repairs_of(model, others[0]))


def test_broken_graphs_are_mended(model):
    good = tree(f"[S {SUBJECT} sieht/VVFIN/HD {OBJECT} ]")
    second_parent = replace(good, stray_edges=(Edge("s1_500", "s1_4", "MO"),))
    empty = replace(good, phrases=(*good.phrases, Phrase("s1_9", "NP", "s1_500")))
    cycle = replace(good, phrases=(replace(good.phrases[0], parent="s1_501"), *good.phrases[1:]))
    for broken in second_parent, empty, cycle:
        assert e.perform(broken, repairs_of(model, broken)[0].edits).sentence == good


def test_with_nothing_to_learn_from_the_rules_still_give_repairs():
    repairs = repairs_of(Survey.of([], TIGER).learn(), headless("gut"))
    assert (e.SetLabel("s1_7", "HD"),) in [repair.edits for repair in repairs]
    assert not any(repair.confident for repair in repairs)


def test_a_confident_repair_s_reason_speaks_for_it_even_without_a_count(model, monkeypatch):
    module = import_module("conversion.diagnosis.repairs.reasons")
    monkeypatch.setattr(module, "_counts", lambda *_: ())
    best = repairs_of(model, headless("gut"))[0]
    assert (best.confident, "fits the corpus best by far" in best.reason) == (True, True)


def test_a_repair_stored_by_0_1_0_is_a_guess():
    stored = '{"edits":[{"op":"set-pos","node":"n","value":"NN"}],"title":"","kind":"","reason":""}'
    assert not msgspec.json.decode(stored, type=Repair).confident


def test_a_stored_model_answers_the_same(model):
    stored = Model.from_bytes(model.to_bytes())
    assert repairs_of(stored, headless("leise")) == repairs_of(model, headless("leise"))


@pytest.mark.parametrize("name", ["tiger", "smultron"])
def test_every_repair_of_any_graph_applies_and_clears_its_failure(name):
    rules, random = load_rules(name), Random(name)
    sentences = [random_sentence(random, f"s{n}", broken=n % 2) for n in range(150)]
    offered = 0
    found = suggest(Survey.of(sentences, rules).learn(), rules, sentences)
    for sentence, failures in zip(sentences, found, strict=True):
        assert [failure for failure, _ in failures] == convert(sentence, rules).failures
        for failure, repairs in failures:
            assert len({repair.edits for repair in repairs}) == len(repairs) <= 3
            for repair in repairs:
                after = convert(e.perform(sentence, repair.edits).sentence, rules)
                assert failure not in after.failures
                assert repair.title
                assert repair.reason
                offered += 1
    assert offered > 150
