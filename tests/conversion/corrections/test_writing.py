"""Our corrections files as Prolog and tiger2dep meet them."""

import json
import os
import shutil
import subprocess
from random import Random

import pytest
from msgspec.structs import replace

from conversion import edits
from conversion.corrections.applying import apply_facts
from conversion.corrections.facts import SentenceKey
from conversion.corrections.files import read_corrections_at
from conversion.trees.sentence import Edge
from tests.graphs import random_sentence
from tests.notes import Notes
from tests.random_edits import randomly_edited
from tests.treefiles import corrections_file, saved
from tests.trees import tree

SENTENCE = tree("[S [NP/SB Die/ART/NK Katze/NN/NK ] schläft/VVFIN/HD [AVP/MO tief/ADV/HD ] ] ./$.")
KEY = SentenceKey("s1")
needs_prolog = pytest.mark.skipif(not shutil.which("swipl"), reason="needs SWI-Prolog")


def exported(*action, sentence=SENTENCE, key=KEY):
    notes = Notes()
    return corrections_file([(key, sentence, edits.perform(sentence, action)[0])], notes), notes


def applied(tmp_path, data, sentence=SENTENCE):
    return apply_facts(read_corrections_at([saved(tmp_path, data)]).facts(KEY), sentence, sentence)


def prolog(path, goal, locale="C.UTF-8"):
    done = subprocess.run(
        ["swipl", "-g", goal, "-t", "halt", path],
        capture_output=True,
        text=True,
        env=os.environ | {"LC_ALL": locale},
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_a_removal_says_where_the_children_go_and_counts_as_one_edit(tmp_path):
    shared = replace(SENTENCE, secondary_edges=(Edge("s1_502", "s1_501", "SB"),))

    data, notes = exported(edits.RemoveNode("s1_501"), sentence=shared)

    assert data.split(b"').\n")[1].split() == [
        b"correct_attachment(1,1,500).",
        b"correct_attachment(1,2,500).",
        b"unnecessary_node(1,501).",
        b"unnecessary_secedge(1,501,502).",
    ]
    changes = applied(tmp_path, data, shared).changes
    assert ([change.edit for change in changes], notes) == ([edits.RemoveNode("s1_501")], [])


def test_a_child_that_goes_elsewhere_is_an_edit_of_its_own(tmp_path):
    action = [edits.Reattach("s1_1", "s1_502"), edits.RemoveNode("s1_501")]

    assert [change.edit for change in applied(tmp_path, exported(*action)[0]).changes] == action


def test_latin_1_is_written_where_every_character_fits():
    bridge, cat = edits.SetForm("s1_1", "Brücke"), edits.SetForm("s1_2", "Kočka")

    assert "'Brücke'".encode("latin-1") in exported(bridge)[0]
    assert "'Brücke'".encode() in exported(bridge, cat)[0]


@needs_prolog
@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
@pytest.mark.parametrize("form", ["Brücke", "Kočka", "BrÃ¼cke", "Fuß«", "§", "geht's 5 %", "a\\b"])
def test_prolog_and_we_read_the_word_that_was_written(tmp_path, form, locale):
    data, _ = exported(edits.SetForm("s1_1", form))
    goal = "correct_surf(1,1,Form), atom_codes(Form,Codes), print(Codes)"

    assert json.loads(prolog(saved(tmp_path, data, "c.pl"), goal, locale)) == list(map(ord, form))
    assert applied(tmp_path, data).sentence.tokens[0].form == form


@needs_prolog
def test_prolog_loads_every_kind_of_fact_without_a_warning(tmp_path):
    random = Random(1)
    originals = [random_sentence(random, f"s{n}", broken=n % 2) for n in range(400)]
    data = corrections_file((SentenceKey(s.id), s, randomly_edited(random, s)) for s in originals)
    goal = "aggregate_all(count, correct_attachment(_,_,_), Count), print(Count)"

    count = int(prolog(saved(tmp_path, data, "c.pl"), goal))

    assert count == data.count(b"\ncorrect_attachment(") > 100


@pytest.mark.parametrize(
    ("action", "misread"),
    [
        ([edits.SetForm("s1_1", "Brücke"), edits.SetPos("s1_5", "$(")], None),
        ([edits.SetForm("s1_1", "geht's"), edits.SetLemma("s1_1", "5%")], "2 of 2 facts: words"),
        ([edits.SetPos("s1_5", "$,"), edits.SetPos("s1_2", "NE")], "1 of 2 facts: the tag $,"),
        ([edits.SetForm("s1_1", "Kočka"), edits.SetLemma("s1_1", "für")], "2 of 2 facts: char"),
        ([edits.AllowRoots(), edits.DeleteWord("s1_5")], "2 of 2 facts: kinds"),
        ([edits.SetCategory("s1_501", "Np")], "1 of 1 facts: names in mixed case"),
        ([edits.IntroduceNode("n", "NP"), edits.Reattach("s1_5", "n")], "2 of 2 facts: ids"),
    ],
)
def test_says_how_many_facts_tiger2dep_would_misread(action, misread):
    notes = exported(*action)[1]

    assert len(notes) == bool(misread)
    assert all(note.startswith(f"tiger2dep would misread {misread}") for note in notes)


def test_tiger2dep_cannot_tell_sentences_with_one_id_apart():
    (note,) = exported(edits.SetPos("s1_2", "NE"), key=SentenceKey("s1", 2))[1]

    assert "1 of 1 facts: ids" in note
