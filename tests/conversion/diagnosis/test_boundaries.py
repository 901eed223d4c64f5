"""Where a split or a join is suggested."""

import pytest

from conversion.diagnosis.boundaries import join_repair, split_repair
from conversion.schemes.rulefiles import load_rules
from tests.trees import tree, trees

TITLE = "[NP Erstes/ADJA/NK Kapitel/NN/NK ]"
CLAUSE = "[S Wir/PPER/SB kamen/VVFIN/HD ]"


@pytest.mark.parametrize(
    ("text", "first_word"),
    [
        (f"{TITLE} {CLAUSE} ./$.", "s1_3"),
        (f"{CLAUSE} ./$. {CLAUSE} ./$.", "s1_4"),
        (f'{CLAUSE} ./$. "/$( {CLAUSE} ./$. "/$(', "s1_4"),
        (f"„/$( {CLAUSE} ./$. “/$( {CLAUSE} ./$.", "s1_6"),
        (f"{CLAUSE} ./$. «/$( {CLAUSE} ./$.", "s1_5"),
        (f"{CLAUSE} ./$. «/$( {CLAUSE} ./$. »/$(", "s1_4"),
        (f"{CLAUSE} {CLAUSE} ./$.", "s1_3"),
        (f"[ROOT {TITLE} {CLAUSE} ./$. ]", "s1_3"),
        (f"1.2/CARD {TITLE} {CLAUSE}", "s1_4"),
        (f"Die/ART Fakten/NN :/$. {CLAUSE}", "s1_4"),
        (f"A./XY {CLAUSE}", None),
        (f"1.2/CARD {CLAUSE}", None),
        (f"{TITLE} ,/$, {CLAUSE}", None),
        (f"{TITLE} [S kam/VVFIN/HD zuerst/ADV/MO ]", None),
        (f"{CLAUSE} {TITLE}", None),
        (f"{CLAUSE} ,/$, {CLAUSE}", None),
        ("[NP Erstes/ADJA/NK 4:Kapitel/NN/NK ] " + CLAUSE, None),
    ],
)
def test_a_split_is_suggested_where_a_new_sentence_begins(text, first_word):
    repair = split_repair(tree(text), load_rules("tiger"))
    assert (repair and repair.edits[0].node) == first_word


@pytest.mark.parametrize(
    ("first", "second", "is_cut"),
    [
        ("Sie/PPER wohnt/VVFIN in/APPR", "Bern/NE ./$.", True),
        ("Sie/PPER sagt/VVFIN", ",/$, es/PPER regne/VVFIN", True),
        ("Der/ART Zug/NN", "kam/VVFIN an/PTKVZ ./$.", True),
        (TITLE, CLAUSE, False),
        (f"{CLAUSE} ;/$.", "es/PPER regnete/VVFIN", False),
    ],
)
def test_a_join_is_suggested_where_a_sentence_breaks_off(first, second, is_cut):
    assert bool(join_repair(*trees(first, second))) == is_cut
