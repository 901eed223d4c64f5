"""The original plus its exported corrections is the current tree."""

from random import Random

import pytest

from conversion import edits
from conversion.converter import convert
from conversion.corrections.applying import apply_facts
from conversion.corrections.difference import facts_between
from conversion.corrections.facts import SentenceKey
from conversion.corrections.files import Corrections
from conversion.edits import perform
from conversion.files.text import decode
from conversion.formats.reading import read_sentences
from conversion.schemes.rulefiles import load_rules
from conversion.trees.renaming import renamed
from tests.graphs import random_sentence
from tests.random_edits import randomly_edited
from tests.treefiles import corrections_file
from tests.trees import tree

SENTENCE = tree("[S [NP/SB Die/ART/NK Katze/NN/NK ] schläft/VVFIN/HD [AVP/MO tief/ADV/HD ] ] ./$.")
ID_SCHEMES = {
    "TIGER's": ("s7", lambda node: node),
    "letters": ("seg 2", lambda node: "n" + node[-3:].replace("_", "'")),
    "numbers": ("007", lambda node: node.rpartition("_")[2]),
    "addresses": ("urn:x/ä#1", lambda node: f"urn:x/{node}%\\"),
}


def facts_after(*action):
    current = perform(SENTENCE, action).sentence
    text = corrections_file([(SentenceKey("s1"), SENTENCE, current)]).decode()
    return [line for line in text.splitlines() if line and not line.startswith("%")]


@pytest.mark.parametrize("broken", [False, True])
@pytest.mark.parametrize("scheme", ID_SCHEMES)
def test_original_plus_corrections_is_the_current_tree(scheme, broken):
    name, rename = ID_SCHEMES[scheme]
    for seed in range(400):
        random = Random(f"{scheme} {seed}")
        original = random_sentence(random, name, broken)
        original = renamed(original, {node.id: rename(node.id) for node in original.nodes()})
        current = randomly_edited(random, original, most=14)
        key, corrections = SentenceKey(name, random.randint(1, 2)), Corrections()

        corrections.add(decode(corrections_file([(key, original, current)]), "own.pl"), "own.pl")

        facts = corrections.facts(key)
        outcome = apply_facts(facts, original, original)
        assert outcome.sentence == current, seed
        net = apply_facts(facts_between(original, current), original, original)
        assert len(outcome.changes) == len(net.changes), seed
        assert apply_facts(facts, original, current) == (current, []), seed


@pytest.mark.parametrize(
    ("action", "facts"),
    [
        ([edits.SetPos("s1_2", "NE"), edits.SetPos("s1_2", "NN")], []),
        ([edits.SetPos("s1_5", "$(")], ["correct_poscat(1,5,'$(')."]),
        ([edits.SetLabel("s1_501", "--")], ["correct_edge_label(1,501,--)."]),
        ([edits.Reattach("s1_1", None)], ["correct_attachment(1,1,-1)."]),
        (
            [edits.RemoveNode("s1_502")],
            ["correct_attachment(1,4,500).", "unnecessary_node(1,502)."],
        ),
        ([edits.SetRoot("s1_501")], ["new_root(1,501)."]),
        ([edits.SetHead("s1_500", "s1_3", True)], ["manual_head_no_ell(1,500,3)."]),
        ([edits.SetMorph("s1_2", "Nom.Sg")], ["correct_morph(1,2,[case-nom,number-sg])."]),
        ([edits.AddSecondary("s1_3", "s1_501", "HD")], ["additional_node(secondary(1,3,501,hd))."]),
        (
            [edits.IntroduceNode("s1_503", "VP", "s1_500", "OC"), edits.Reattach("s1_3", "s1_503")],
            [
                "additional_node(node(1,503,500,'$phrase','$phrase',oc,vp,[])).",
                "correct_attachment(1,3,503).",
            ],
        ),
    ],
)
def test_what_the_published_syntax_can_say_is_said_in_it(action, facts):
    assert facts_after(*action) == facts


def test_no_word_is_given_away_but_the_corrected_ones():
    assert facts_after(edits.SplitWord("s1_4", "ti ef", "s1_6"), edits.DeleteWord("s1_1")) == [
        "insert_word(1,6,4,ef,adv,502,hd).",
        "delete_word(1,1).",
        "correct_surf(1,4,ti).",
    ]


def test_splitting_a_real_word_repairs_its_sentence_and_travels_as_corrections(shared):
    original = next(s for s in read_sentences([shared / "squoia"]) if s.id == "s1860")
    split = perform(original, [edits.SplitWord("s1860_15", ") .", "s1860_16")]).sentence

    corrected = apply_facts(facts_between(original, split), original, original).sentence

    rules = load_rules("smultron")
    assert [len(convert(s, rules).failures) for s in (original, corrected)] == [1, 0]
