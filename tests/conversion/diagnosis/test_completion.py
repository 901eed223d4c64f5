from itertools import pairwise
from pathlib import Path

import pytest

import conversion
from conversion.converter import convert
from conversion.diagnosis.completion import NEW, Completer
from conversion.diagnosis.survey import Survey
from conversion.edits import Reattach, RemoveNode, SetLabel, perform
from conversion.learning.prediction import Prediction, arcs_of
from conversion.schemes.rulefiles import load_rules
from tests.installation import ROOT
from tests.trees import tree

RULES = load_rules("tiger")
AMBIGUOUS = (
    "[S Wir/PPER/SB sehen/VVFIN/HD [NP/OA den/ART/NK Mann/NN/NK ] ] "
    "[PP mit/APPR/AC dem/ART/NK Fernglas/NN/NK ]"
)


@pytest.fixture(scope="module")
def sentences():
    return list(conversion.read(Path(ROOT, "fixtures", "demo.xml")))


@pytest.fixture(scope="module")
def model(sentences):
    """It has not counted the first sentence."""
    return Survey.of(sentences[1:], RULES).learn()


@pytest.mark.parametrize("labels", [("--", "--"), ("NK", "NK"), ("NK", "SB"), ("SB", "SB")])
def test_a_small_corpus_suffices_for_a_subject(model, sentences, labels):
    edits = [RemoveNode("s1_500"), *map(SetLabel, ("s1_1", "s1_2"), labels)]
    flat = perform(sentences[0], edits).sentence
    best, *_ = Completer(model, RULES, flat).phrases(flat.tokens[:2], "s1_502")
    assert best == ("NP", {NEW: "SB", "s1_1": "NK", "s1_2": "NK"})


def test_a_new_root_gets_no_label_and_only_one_head(model):
    loose = tree("Es/PPER regnet/VVFIN heute/ADV ./$.")
    best, *_ = Completer(model, RULES, loose).phrases(loose.tokens, None)
    assert best == ("S", {"s1_1": "SB", "s1_2": "HD", "s1_3": "MO"})


def test_nodes_move_together_to_where_they_fit(model, sentences):
    strayed = perform(sentences[0], [Reattach("s1_4", "s1_502"), Reattach("s1_5", None)]).sentence
    best, *_ = Completer(model, RULES, strayed).parents(strayed.tokens[3:5])
    assert best == ("s1_501", {"s1_4": "NK", "s1_5": "NK"})


def test_every_proposed_parent_is_possible(model, sentences):
    """The demo has failing sentences and a broken graph."""
    for sentence in [s for s in sentences if convert(s, RULES).failures]:
        for node in sentence.phrases:
            for parent, _ in Completer(model, RULES, sentence).parents([node]):
                assert perform(sentence, [Reattach(node.id, parent)]).changes


@pytest.mark.parametrize(("parent", "label"), [("s1_500", "MO"), ("s1_501", "MNR")])
def test_the_parser_decides_what_the_counts_leave_open(model, parent, label):
    loose = tree(AMBIGUOUS)
    meant = perform(loose, [Reattach("s1_502", parent), SetLabel("s1_502", label)]).sentence
    arcs = arcs_of(meant, convert(meant, RULES))
    prediction = Prediction(
        [{token.tag: 0.0} for token in meant.tokens], [{arc: 0.0, (0, "?"): -8.0} for arc in arcs]
    )
    best, *_ = Completer(model, RULES, loose, prediction).parents([loose.find("s1_502")])
    assert best == (parent, {"s1_502": label})


def test_a_typo_of_the_corpus_is_not_proposed():
    typed = tree("[S Es/PPER/SBB regnet/VVFIN/HD ]")
    loose = tree("Es/PPER [S regnet/VVFIN/HD ]")
    completer = Completer(Survey.of([typed], RULES).learn(), RULES, loose)
    assert completer.parents(loose.tokens[:1])[0].labels["s1_1"] != "SBB"


def test_a_tiny_corpus_proposes_no_roots_label_for_a_node_with_a_parent(sentences):
    for learned, sentence in pairwise(sentences[:10]):
        completer = Completer(Survey.of([learned], RULES).learn(), RULES, sentence)
        for word in sentence.tokens[:3]:
            for _, labels in completer.phrases([word], word.parent):
                assert "--" not in labels.values()


def test_a_roots_label_is_proposed_under_a_category_that_has_it_in_the_corpus():
    rules = load_rules("europarl")
    learned = tree("[TOP [S/-- Es/PPER/SB regnet/VVFIN/HD ] ]")
    loose = tree("[S Es/PPER/SB schneit/VVFIN/HD ] [TOP ./$. ]")
    clause, top = loose.phrases
    completer = Completer(Survey.of([learned], rules).learn(), rules, loose)
    assert dict(completer.parents([clause]))[top.id] == {clause.id: "--"}


def test_a_corpus_in_which_nothing_converts_proposes_nothing():
    loose = tree(AMBIGUOUS)
    completer = Completer(Survey.of([loose], RULES).learn(), RULES, loose)
    assert completer.parents(loose.tokens[:1]) == completer.phrases(loose.tokens[:1], None) == []


def test_a_node_without_a_parent_is_to_have_no_label(model, sentences):
    proposals = Completer(model, RULES, sentences[0]).parents(sentences[0].tokens[:1])
    assert dict(proposals)[None] == {"s1_1": "--"}


def test_a_parent_across_other_words_comes_after_one_that_leaves_no_gap(model):
    sentence = tree(
        "[S [NP/SB Der/ART/NK Rat/NN/NK ] plant/VVFIN/HD [NP/OA dies/PDS/NK ] "
        "[PP/MO mit/APPR/AC Sauna/NN/NK ] ]"
    )
    best, *_ = Completer(model, RULES, sentence).parents(sentence.tokens[1:2])
    assert best.value == "s1_500"
