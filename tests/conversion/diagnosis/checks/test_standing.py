from unicodedata import normalize

import pytest

from conversion.diagnosis.checks.declared import QueryCheck
from conversion.diagnosis.checks.standing import StandingChecks, load_checks, write_checks
from conversion.edits import Reattach
from conversion.errors import InputError
from conversion.schemes.scheme import Scheme
from tests.trees import tree

GOOD = "[[check]]\ncode = 'a'\nquery = '#n:[T]'\nnode = '#n'\nmessage = 'm'\n"


def test_any_text_survives_the_file(tmp_path):
    query = '#n:[word=/\\w\'\'\'"/] // ü\U0001f600\n& #n . "\\""'
    checks = [QueryCheck("größe", query, "#n", 'say "\x7f" \\', ("set-form #n zu Hause",))]
    (path := tmp_path / "checks.toml").write_text(normalize("NFD", write_checks(checks)), "utf-8")
    assert load_checks(path) == checks


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<corpus/>", "not a file of checks"),
        ("", "missing required field `check`"),
        (GOOD.replace("message", "massage"), "unknown field `massage`"),
        (GOOD + GOOD.replace("[T]", "[T"), "check 2: query, line 1"),
        (GOOD.replace("node = '#n'", "node = '#m'"), "no node #m, only #n"),
        (GOOD + "repair = ['tag #n NN']", "begins with set-pos"),
        (GOOD + "repair = ['set-pos #n']", "set-pos #NODE VALUE"),
        (GOOD + "repair = ['reattach #n #m']", "no node #m"),
        (GOOD * 101, "at most 100"),
    ],
    ids=range(9),
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, cause):
    (path := tmp_path / "checks.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_checks(path)


def test_a_node_has_one_violation_and_no_ambiguous_repair():
    check = QueryCheck("loose", '#w:"nur" $ #np:[cat="NP"]', "#w", "#w", ("reattach #w #np",))
    noun = "[NP/OA Brot/NN/NK ] "
    one, two = (tree(f"[VP nur/ADV/MO {noun * n} essen/VVINF/HD ]") for n in (1, 2))
    found = StandingChecks([check], Scheme()).violations([one, two])
    assert [[v.edits for v in each] for each in found] == [[(Reattach("s1_1", "s1_501"),)], [()]]
