import pytest
from msgspec.structs import replace

from conversion.schemes.rulefiles import load_rules, write_rules
from conversion.schemes.scheme import Entry
from tests.trees import tiger_xml, tree


@pytest.fixture(autouse=True)
def _corpus(tmp_path):
    sentences = [
        tree("[S Anna/NE/SB lacht/VVFIN/HD ]", "s1"),
        tree("[NP die/ART/NK Tür/NN/NK ]", "s2"),
        tree(f"[XP Anna/NE/MO Anna/NE/MO {'a' * 60}/XY/MO ]", "s3"),
    ]
    (tmp_path / "corpus.xml").write_text(tiger_xml(*sentences), encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "output"),
    [(['[NT] > [pos="NE"]'], "s1\ns3\n"), (["Anna", "--count"], "2\n"), (["Tor"], "")],
)
def test_lists_or_counts_sentences_without_a_database(cli, tmp_path, arguments, output):
    result = cli("search", arguments[0], "corpus.xml", *arguments[1:])
    assert (result.returncode, result.stdout) == (0, output)
    assert not (tmp_path / "home").exists()


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ('[cat="S"] >', "column 12: Expected a node"),
        ('[word="Anna" | tag="NE"]', "column 16: No node has the feature tag. Did you mean pos?"),
        ("[word=/(a|aa|a?)+(?<!a)/]", "The search was stopped"),
    ],
)
def test_a_refused_query_prints_no_results(cli, query, message):
    result = cli("search", query, "corpus.xml", "--time-limit", "0.3")
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_query_for_the_virtual_root_gets_a_hint(cli):
    result = cli("search", '[cat="VROOT"] > [cat="S"]', "corpus.xml", "--count")
    assert (result.returncode, result.stdout) == (0, "0\n")
    assert "use root" in result.stderr


def test_the_rules_say_what_is_punctuation(cli, tmp_path):
    (tmp_path / "own.xml").write_text(tiger_xml(tree("[S Komm/VVIMP/HD ] !/PUNKT", "s1")))
    rules = load_rules("tiger")
    scheme = rules.scheme.with_entries("tags", {"PUNKT": Entry(punctuation=True)})
    (tmp_path / "own.toml").write_text(write_rules(replace(rules, scheme=scheme)), "utf-8")
    asked = "search", "#t:[T] & root(#t)", "own.xml"
    assert (cli(*asked).stdout, cli(*asked, "--rules", "own.toml").stdout) == ("s1\n", "")
