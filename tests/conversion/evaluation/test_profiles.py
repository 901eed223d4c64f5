import csv

import pytest

from conversion.evaluation.profiling.profiles import counted_tokens, profile
from conversion.evaluation.profiling.tables import figures
from conversion.evaluation.words import tree_words
from tests.conll_files import conllx, text
from tests.trees import tiger_xml, tree


@pytest.mark.parametrize(
    ("sentence", "first_and_second", "third"),
    [
        ("Ich/PPER sehe/VVFIN dich/PPER und/KON ihn/PPER", 2, 1),
        ("Sie/PPER lachen/VVFIN", 0, 1),
        ("<p>/-- »/$( Sie/PPER lachen/VVFIN", 0, 1),
        ("Lachen/VVFIN Sie/PPER", 1, 0),
        ("Lachen/VVFIN sie/PPER", 0, 1),
        ("Wir/PPER danken/VVFIN Ihnen/PPER", 2, 0),
        ("Lacht/VVFIN ihr/PPER/1/SB", 1, 0),
        ("Hilf/VVIMP ihr/PPER/1/DA", 0, 1),
        ("ihr/PPOSAT Haus/NN freut/VVFIN uns/PRF", 0, 0),
    ],
)
def test_person(sentence, first_and_second, third):
    found = profile([text(sentence)])
    assert (found.first_and_second_person, found.third_person) == (first_and_second, third)
    assert len(counted_tokens("third-person", ()).positions(text(sentence))) == third


def test_ihr_takes_the_label_of_a_phrase_that_it_heads():
    sentence = tree("[S Lacht/VVFIN/HD [NP/SB ihr/PPER/HD ] ]")
    assert profile([tree_words(sentence)]).first_and_second_person == 1


def test_the_papers_ratios():
    sentences = ["Geh/VVIMP ,/$, sei/VAIMP still/ADJD", "Kann/VMFIN er/PPER gehen/VVINF ?/$."]
    found = figures(profile(map(text, sentences)), {"geh", ",", "sei", "still", "er", "?"})
    assert (found["oov_tokens"], found["oov_percent"], found["oov_per_sentence"]) == (3, 37.5, 1.5)
    assert (found["imperatives"], found["imperatives_percent"]) == (2, 50)
    assert (found["questions"], found["questions_percent"]) == (1, 50)


def test_command_counts_trees_and_conll_alike(cli_json, write, tmp_path):
    fails = tree("[AP sehr/ADV/MO gut/ADJD/MO ] ?/$.")
    write("set/a.xml", tiger_xml(fails))
    write("set/b.conll", conllx("Geh/VVIMP !/$."))
    write("set/notes.txt", "Two files.")
    other = write("other.conll", conllx("gut/ADJD"))
    reference = write("train.conll", conllx("geh/VVIMP gut/ADJD ?/$."))
    found = cli_json("profile", "set", other, "--reference", reference)
    wanted = {"sentences": 3, "tokens": 6, "oov_tokens": 3, "imperatives": 1, "questions": 1}
    assert wanted.items() <= found.items()
    assert [(one["name"], one["tokens"]) for one in found["sets"]] == [("set", 5), ("other", 1)]
    assert found["unknown_forms"] == [["!", 1], ["Geh", 1], ["sehr", 1]]
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize(
    ("verb", "pronoun"),
    [
        ("VERB _ Mood=Imp", "PRON _ PronType=Prs"),
        ("VERB VBC Mood=Imp", "PRON PRP Person=1"),
        ("VVIMP _ _", "PRO pper _"),
        ("V VVIMP.Sg _", "PRO PPER.Dat _"),
    ],
)
def test_other_tag_sets_count_too(cli_json, write, verb, pronoun):
    rows = f"1 Hilf _ {verb} 0 root _ _\n2 mir _ {pronoun} 1 obj _ _\n"
    found = cli_json("profile", write("ud.conllu", rows))
    assert (found["imperatives"], found["first_and_second_person"]) == (1, 1)
    assert found["oov_tokens"] is None


def test_tags_that_are_not_understood_get_a_note(cli, write):
    assert "neither STTS nor universal" in cli("profile", write("f", conllx("ich/PRP"))).stderr


def test_tables_for_people_spreadsheets_and_latex(cli, write):
    files = write("a_b.conll", conllx("=1+1/XY")), "--reference", write("r.conll", conllx("x/XY"))
    assert "a_b 1 100.00 1.00" in " ".join(cli("profile", *files).stdout.split())
    assert ["'=1+1", "1"] in csv.reader(cli("profile", *files, "--csv").stdout.splitlines())
    assert r"a\_b & 1 & 100.00 & 1.00 \\" in cli("profile", *files, "--latex").stdout


def test_another_kind_of_file_is_refused(cli, write):
    result = cli("profile", write("letter.txt", "Sehr geehrte Damen und Herren"))
    assert result.returncode == 2
    assert "letter.txt, line 1: this is neither CoNLL nor" in result.stderr


def test_pcc(cli_json, shared):
    found = cli_json("profile", shared / "pcc", "--reference", shared / "pcc")
    assert (found["sentences"], found["tokens"], found["oov_tokens"]) == (1065, 16347, 0)


def test_the_first_universal_tag_set_is_understood(cli, write):
    rows = "1\tHör\t_\tVERB\t_\t_\n2\tzu\t_\tPRT\t_\t_\n3\t!\t_\t.\t_\t_\n"
    result = cli("profile", write("old.conll", rows), "--json")
    assert '"verbs":1' in result.stdout
    assert "not understood" not in result.stderr
