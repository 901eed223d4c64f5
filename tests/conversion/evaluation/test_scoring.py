import json
import re
import subprocess
import sys
from itertools import permutations
from pathlib import Path
from random import Random
from statistics import quantiles

import pytest
from msgspec.structs import replace

from conversion.errors import InputError
from conversion.evaluation.scoring.alignment import align, match
from conversion.evaluation.scoring.parses import output_columns, read_gold, read_output
from conversion.evaluation.scoring.scores import Tally, score
from conversion.evaluation.scoring.significance import bootstrap
from conversion.formats.inputs import open_path
from conversion.progress import SILENT
from conversion.schemes.rulefiles import load_rules
from tests.conll_files import conllx, text
from tests.trees import tiger_xml, tree

GOLD = "Er/PPER/2/SB sieht/VVFIN/0/-- sie/PPER/2/OA ./$./2/--"
PARSED = "Er/PPER/2/OA sieht/VVFIN/0/-- sie/NE/2/OA ./$./3/--"
FAILS = tree("[AP sehr/ADV/MO gut/ADJD/MO ]", "s1")
CONVERTS = tree("[S Er/PPER/SB sieht/VVFIN/HD sie/PPER/OA ] ./$.", "s2")


@pytest.fixture
def scored(write):
    def run(gold, output, columns=None, **options):
        rules = load_rules("tiger")
        gold, output = (
            open_path(write(name, content), None, SILENT)
            for name, content in {"gold": gold, "output": output}.items()
        )
        parsed = read_output(output, rules, output_columns(output, columns, SILENT))
        pairs = align(read_gold(gold, rules, SILENT), parsed, SILENT, **options)
        return score(pairs)

    return run


def test_every_figure_of_the_command(cli_json, write):
    long = " ".join(["ja/ITJ/0/--"] + ["ja/ITJ/1/MO"] * 11)
    found = cli_json("score", write("g", conllx(GOLD, long)), write("s", conllx(PARSED, long)))
    assert [found[key] for key in ("tokens", "pos", "uas", "las")] == [16, 93.75, 93.75, 87.5]
    assert found["without_punctuation"] == pytest.approx(
        {"tokens": 15, "pos": 1400 / 15, "uas": 100, "las": 1400 / 15}
    )
    assert {name: row["las"] for name, row in found["by_length"].items()} == {
        "1–10": 50,
        "11–20": 100,
    }
    assert found["by_label"]["OA"] == pytest.approx(
        {"gold": 1, "predicted": 2, "uas": 100, "precision": 50, "recall": 100, "f1": 200 / 3}
    )
    assert found["label_confusions"] == [{"gold": "SB", "predicted": "OA", "tokens": 1}]
    assert found["tag_confusions"] == [{"gold": "PPER", "predicted": "NE", "tokens": 1}]


def random_conllu(seed):
    """The same words for every seed, with tags, trees and labels of its own."""
    lengths, random, lines = Random(0), Random(seed), []
    for number in range(150):
        lines.append(f"# sent_id = {number}")
        for token in range(1, lengths.randint(2, 30)):
            head = random.randrange(max(token - 2, 1), token) if token > 1 else 0
            label = random.choice(["obl", "obl:arg", "punct"]) if head else "root"
            tag = random.choice(["NN", "NE", "$."])
            lines.append(f"{token}\tw{token}\t_\tX\t{tag}\t_\t{head}\t{label}\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


def test_the_figures_equal_udapis(cli_json, write):
    gold, output = write("gold.conllu", random_conllu(1)), write("out.conllu", random_conllu(2))
    scenario = [
        *("read.Conllu", "zone=gold", f"files={gold}"),
        *("read.Conllu", "zone=pred", f"files={output}", "ignore_sent_id=1"),
        *("eval.Parsing", "gold_zone=gold", "eval.Conll18"),
    ]
    udapy = [Path(sys.executable).with_name("udapy"), "-q", *scenario]
    theirs = subprocess.run(udapy, capture_output=True, text=True, check=True).stdout
    ours = cli_json("score", gold, output)
    patterns = {
        "uas": r"UAS += +(\S+)",
        "las": r"LAS \(deprel\) += +(\S+)",
        "pos": r"XPOS +\| +(\S+)",
    }
    for measure, pattern in patterns.items():
        assert 20 < ours[measure] < 80
        assert f"{ours[measure]:.2f}" == re.search(pattern, theirs)[1]


def test_conll09_is_scored_on_its_predicted_columns(scored):
    row = "{}\tja\t_\t_\tITJ\t{}\t_\t_\t{}\t{}\t--\t{}\t_\t_\n"
    both = row.format(1, "ADV", 0, 0, "--") + row.format(2, "ITJ", 1, 1, "MO")
    assert scored(both, both).overall == Tally(tokens=2, pos=1, uas=2, las=1)


@pytest.mark.parametrize("to", ["conll09", "conllx", "conllu", "tiger2dep"])
def test_trees_equal_their_own_export_in_any_format(cli, scored, write, to):
    trees = tiger_xml(FAILS, CONVERTS)
    exported = cli("convert", write("trees.xml", trees), "--to", to).stdout
    assert scored(trees, exported).overall == Tally(4, 4, 4, 4)


def test_conll_may_stand_between_a_corpus_and_its_subcorpus(cli, cli_json, write):
    write("gold/a.xml", '<corpus><body><subcorpus external="file:z.xml"/></body></corpus>')
    write("gold/m.conll", conllx(PARSED))
    part = write("gold/z.xml", tiger_xml(CONVERTS))
    found = cli_json("score", "gold", write("out", conllx(PARSED, GOLD)))
    assert (found["tokens"], found["las"]) == (8, 100)
    assert cli("profile", "gold").returncode == 0
    part.unlink()
    assert "a subcorpus is in the file “z.xml”" in cli("profile", "gold").stderr


def test_the_output_may_have_the_sentences_that_fail(scored):
    failing = "sehr/ADV/2/MO gut/ADJD/0/--"
    found = scored(tiger_xml(FAILS, CONVERTS, FAILS), conllx(failing, PARSED, failing))
    assert found.overall == Tally(4, 3, 3, 2)


def test_universal_tags_are_compared_if_one_side_has_no_others(scored):
    output = "1\tEr\t_\tPRON\t_\t_\t0\t--\t_\t_\n2\tlacht\t_\tNOUN\t_\t_\t1\t--\t_\t_\n"
    assert scored(conllx("Er/PPER/0/-- lacht/VVFIN/1/--"), output).overall.pos == 1


def test_what_a_system_does_not_predict_has_no_score(scored):
    assert scored(conllx("ja/ITJ/0/--"), conllx("ja/ITJ")).measures == ["pos"]
    assert scored(conllx("ja/ITJ/0/--"), conllx("ja/_/0/--")).measures == ["uas", "las"]


@pytest.mark.parametrize(
    ("output", "message"),
    [
        (
            [GOLD, GOLD.replace("sie/", "ihn/")],
            "output, line 8: sentence 2, token 3: the gold standard has “sie”, but .* “ihn”$",
        ),
        ([GOLD, GOLD.rpartition(" ")[0]], "sentence 2, token 4: .* has no further token"),
        ([GOLD + " ja/ITJ/2/MO", GOLD], "line 5: sentence 1, token 5: .* no further token, but"),
        ([GOLD], "the output ends before sentence 2, which begins with token 1, “Er”"),
        ([GOLD] * 3, "line 11: the gold standard has 2 sentences, .* sentence 3: “Er”"),
        ([GOLD, GOLD.replace("sie/", "SIE/")], "If the parser read normalised text"),
    ],
    ids=["form", "shorter", "longer", "fewer", "more", "normalised"],
)
def test_output_that_does_not_line_up(scored, output, message):
    with pytest.raises(InputError, match=message):
        scored(conllx(GOLD, GOLD), conllx(*output))


def test_normalised_output_lines_up_on_request(scored):
    gold, output = conllx("»/$(/2/-- TUER/NN/0/--"), conllx("``/$(/2/-- Tür/NN/0/--")
    assert scored(gold, output, normalized=True).overall == Tally(2, 2, 2, 2)


def test_only_tokens_with_a_gold_head_are_scored(cli, write):
    gold = write("gold", conllx("a/XY/2/SB b/XY c/XY", "d/XY"))
    result = cli(
        "score", gold, write("out", conllx("a/XY/2/SB b/NN/0/-- c/XY", "d/NN/0/--")), "--json"
    )
    found = json.loads(result.stdout)
    assert [found[key] for key in ("sentences", "tokens", "pos", "las")] == [1, 1, 100, 100]
    assert "gives them no head: 3" in result.stderr


def test_gold_with_only_tags_scores_the_tags(scored):
    found = scored(conllx("a/XY b/XY"), conllx("a/XY/0/-- b/NN/1/--"))
    assert (found.measures, found.overall[:2]) == (["pos"], (2, 1))


def conll09(*tokens):
    """Each token's POS, PPOS, HEAD, PHEAD, DEPREL and PDEPREL."""
    row = "{} ja _ _ {} {} _ _ {} {} {} {} _ _\n"
    return "".join(row.format(n, *token.split()) for n, token in enumerate(tokens, 1)) + "\n"


def test_gold_columns_are_scored_only_if_nothing_is_predicted(scored):
    plain, tagged = conll09("ITJ _ 0 _ -- _"), conll09("ITJ ITJ 0 -1 -- _")
    parsed = conll09("ITJ _ 0 0 -- --")
    assert scored(plain, plain).measures == ["pos", "uas", "las"]
    assert scored(plain, tagged).measures == ["pos"]
    assert scored(plain, parsed).measures == ["uas", "las"]
    assert scored(plain * 301, plain * 300 + parsed).overall == Tally(301, 0, 1, 1)


@pytest.mark.parametrize(("options", "las"), [([], 0), (["--columns", "gold"], 100)])
def test_the_command_says_which_columns_it_scored(cli, write, options, las):
    file = write("both", conll09("ITJ ITJ 0 0 MO SB"))
    result, columns = cli("score", file, file, "--json", *options), "gold" if las else "predicted"
    assert {"las": las, "columns": columns}.items() <= json.loads(result.stdout).items()
    assert f"Scored the {columns} columns" in result.stderr


STYLES = ["SB -- OA --", "sb ROOT oa punct", "SB ROOT OA PUNC", "sb root oa punct", "SB ROOT OA --"]


@pytest.mark.parametrize(("ours", "theirs"), list(permutations(STYLES, 2)))
def test_labels_in_any_tools_style(scored, ours, theirs):
    frame = "Er/PPER/2/{} sieht/VVFIN/0/{} sie/PPER/2/{} ./$./2/{}"
    subject, root, _, stop = theirs.split()
    output = conllx(frame.format(*theirs.split()), frame.format(subject, root, subject, stop))
    assert scored(conllx(frame.format(*ours.split())) * 2, output).overall.las == 7


def test_universal_labels_stay_apart(scored):
    gold, output = conllx("a/X/0/root b/X/1/dep"), conllx("a/X/0/ROOT b/X/1/punct")
    assert scored(gold, output).overall.las == 1


def test_tags_and_brackets_in_any_tools_style(scored):
    gold = conllx("(/$(/2/-- damit/PROAV/0/-- Haus/NN/2/NK")
    assert scored(gold, conllx("-LRB-/$[/2/-- damit/PAV/0/-- Haus/NE/2/NK")).overall.pos == 2
    penn = (
        "1 ( _ PUNCT -LRB- _ 2 -- _ _\n2 damit _ ADV RB _ 0 -- _ _\n3 Haus _ PROPN NNP _ 2 NK _ _"
    )
    assert scored(gold, penn).overall.pos == 2


def test_unlabelled_output_has_no_las(scored):
    assert scored(conllx("ja/ITJ/0/--"), conllx("ja/ITJ/0")).measures == ["pos", "uas"]


def test_matching_pairs_all_that_an_edited_corpus_still_has():
    random = Random(0)
    for _ in range(50):
        words = [random.choice(["Ja", f"w{n}", f"w{n}"]) for n in range(40)]
        gold = [replace(text(w), key=n, fails=random.random() < 0.2) for n, w in enumerate(words)]
        given = [table for table in gold if not table.fails or random.random() < 0.5]
        output = [text("other") if random.random() < 0.1 else table for table in given]
        pairs = match(gold, output, SILENT)
        assert [found for _, found in pairs] == [t for t in output if t.forms != ("other",)]
        assert all(wanted.forms == found.forms for wanted, found in pairs)
        assert len({wanted.key for wanted, _ in pairs}) == len(pairs)


def test_the_bootstrap_equals_resampling_sentence_by_sentence():
    random = Random(1)
    lengths = [random.randint(5, 30) for _ in range(80)]
    first, second = (
        [Tally(n, las=sum(random.random() < skill for _ in range(n))) for n in lengths]
        for skill in (0.70, 0.71)
    )
    gains = [(b.las - a.las, a.tokens) for a, b in zip(first, second, strict=True)]
    samples = (zip(*random.choices(gains, k=80), strict=True) for _ in range(4_000))
    differences = [100 * sum(gain) / sum(tokens) for gain, tokens in samples]
    found = bootstrap(first, second, "las")
    extreme = [abs(d - found.difference) >= abs(found.difference) for d in differences]
    assert found.difference == pytest.approx(found.second - found.first)
    assert 0.01 < found.p < 0.9
    assert found.p == pytest.approx(sum(extreme) / len(extreme), abs=0.025)
    assert [found.low, found.high] == pytest.approx(quantiles(differences, n=40)[::38], abs=0.3)


def test_command_compares_two_systems(cli_json, write):
    gold, worse = write("gold", conllx(*[GOLD] * 30)), write("worse", conllx(*[PARSED] * 30))
    *_, same = cli_json("score", gold, worse, "--compare", worse)["comparison"]
    *_, better = cli_json("score", gold, worse, "--compare", gold)["comparison"]
    assert (same["measure"], same["difference"], same["p"]) == ("las", 0, 1)
    assert (better["difference"], better["p"] < 0.001) == (50, True)


LONGER = "Er/PPER/{}/{} sieht/VVFIN/{}/{} sie/PPER/{}/{} oft/ADV/{}/{} ./$./{}/{}"


def longer(heads, labels="SB -- OA MO --"):
    arcs = zip(heads, labels.split(), strict=True)
    return conllx(LONGER.format(*(part for arc in arcs for part in arc)))


@pytest.mark.parametrize("heads", ["00000", "01234"])
def test_heads_that_only_fill_a_taggers_column_are_not_scored(scored, heads):
    assert scored(longer("20222"), longer(heads, "_ _ _ _ _")).measures == ["pos"]
    assert scored(longer("20222"), longer(heads)).measures == ["pos", "uas", "las"]


@pytest.mark.parametrize(("heads", "root"), [("22222", "ROOT"), ("20222", "null")])
def test_roots_as_other_parsers_write_them(scored, heads, root):
    scores = scored(longer("20222"), longer(heads, f"SB {root} OA MO --"))
    assert scores.overall == Tally(5, 5, 5, 5)


def test_a_word_that_is_its_own_head_beside_a_root_is_wrong(scored):
    assert scored(longer("20222"), longer("20322")).overall == Tally(5, 5, 4, 4)
