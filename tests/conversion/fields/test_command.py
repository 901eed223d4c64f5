import json

import conllu
import pytest

from tests.fields import corpus, fielded, topf
from tests.trees import tiger_xml, tree

GOLD = corpus(8, seed=2)
TREE = tree("[S Er/PPER/SB hat/VAFIN/HD [VP/OC Grüße/NN/OA gesucht/VVPP/HD ] ] ./$.")


@pytest.fixture
def write(tmp_path, models):
    (tmp_path / "model").write_bytes(models["crf"])

    def write_file(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return name

    return write_file


def test_derived_fields_are_read_by_another_tool(cli, write):
    result = cli("fields", "derive", write("trees.xml", tiger_xml(TREE)))
    (sentence,) = conllu.parse(result.stdout)
    assert sentence.metadata["sent_id"] == "s1"
    assert [token["topf"] for token in sentence] == ["VF", "LK", "MF", "RK", "_"]


def test_a_tab_in_a_word_cannot_shift_the_columns(cli, write):
    trees = write("trees.xml", tiger_xml(TREE).replace("Grüße", "a&#9;b&#10;c"))
    (sentence,) = conllu.parse(cli("fields", "derive", trees).stdout)
    assert (sentence[2]["form"], sentence[2]["topf"]) == ("a b c", "MF")


def test_train_on_a_folder_of_trees_and_columns_then_parse_and_score(cli, write, tmp_path):
    (tmp_path / "data").mkdir()
    write("data/trees.xml", tiger_xml(TREE))
    write("data/more.conllup", topf(*corpus(100)))
    write("data/README", "Some notes")
    trained = cli("fields", "train", "data", "-o", "own", "--method", "pcfg", "--rounds", 3)
    assert "101 sentences" in trained.stderr
    plain = write("plain.conllup", topf(*GOLD, fields=False))
    assert cli("fields", "parse", plain, "--model", "own", "-o", "parsed").returncode == 0
    scored = cli("fields", "score", write("gold", topf(*GOLD)), "parsed", "--json")
    assert json.loads(scored.stdout)["without_punctuation"]["overall"]["f1"] > 90
    assert not (tmp_path / "home").exists()


def test_a_file_of_columns_may_stand_between_a_corpus_and_its_subcorpus(cli, write):
    whole = write("a.xml", '<corpus><body><subcorpus external="file:z.xml"/></body></corpus>')
    columns, part = write("m.conllup", topf(*GOLD)), write("z.xml", tiger_xml(TREE))
    trained = cli("fields", "train", whole, columns, part, "-o", "own", "--method", "pcfg")
    assert "9 sentences" in trained.stderr


@pytest.mark.parametrize(("encoding", "newline"), [("cp1252", "\r\n"), ("utf-16", "\n")])
def test_parsing_replaces_only_topf(cli, write, encoding, newline):
    wrong = topf(*GOLD).replace("\tMF\n", "\tnot--a-path\n").replace("\n", newline)
    result = cli("fields", "parse", write("input", wrong, encoding), "--model", "model")
    assert result.stdout == topf(*GOLD)


def test_plain_conllu_gains_a_column_and_keeps_its_other_lines(cli, write):
    rows = ["1 er _ _ PPER", "2-3 siehts _ _ _", "2 sieht _ _ VVFIN", "3 es _ _ PPER"]
    lines = [(row + " _ _ _ _ Note=1").replace(" ", "\t") for row in rows]
    name = write("plain.conllu", "\n".join(["# text = er siehts", *lines]))
    header, comment, *found = cli("fields", "parse", name, "--model", "model").stdout.splitlines()
    assert header.endswith("MISC TopF")
    assert comment == "# text = er siehts"
    assert found[:-1] == [f"{a}\t{b}" for a, b in zip(lines, ["VF", "_", "LK", "MF"], strict=True)]


def test_a_sentence_beyond_the_usual_limit_is_parsed(cli, write):
    long = fielded("[VF er/PPER ] [LK sieht/VVFIN ] [MF die/ART Karte/NN ] ./$. " * 220)
    result = cli("fields", "parse", write("long", topf(long, fields=False)), "--model", "model")
    assert result.stdout.count("\tLK\n") == 220


def test_a_model_adds_oracle_reranking_and_the_best_analyses(cli, write):
    wrong = write("gold", topf(fielded("[FRAG er/PPER sieht/VVFIN die/ART Karte/NN ]")))
    text = cli("fields", "score", wrong, "--model", "model", "--worst").stdout
    assert "\noracle " in text
    assert "Reranking changed 0 sentences" in text
    assert "system  [VF er] [LK sieht] [MF die Karte]" in text
    best = json.loads(cli("fields", "parse", wrong, "--model", "model", "--best").stdout)
    assert best["analyses"][0] == [["VF"], ["LK"], ["MF"], ["MF"]]


@pytest.mark.parametrize(
    ("system", "message"),
    [
        (topf(*GOLD[:-1]), "system: found 7 sentences, but gold has 8"),
        (topf(*GOLD[1:]), "system, line "),
        (topf(*GOLD, fields=False), "system, line 1: `# global.columns` must name a TopF column"),
        (
            topf(fielded("[VF er/PPER ]")).replace("VF", "VF-"),
            "system, line 3: “VF-” is not a path",
        ),
        ("", "system, line 1: "),
        ("Das ist nur Text.\n", "system, line 1: this is neither CoNLL nor"),
    ],
    ids=["fewer", "other words", "no column", "bad path", "empty", "text"],
)
def test_bad_input(cli, write, system, message):
    result = cli("fields", "score", write("gold", topf(*GOLD)), write("system", system))
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_options_of_the_pcfg_are_not_silently_ignored(cli, write, tmp_path):
    result = cli("fields", "train", write("gold", topf(*GOLD)), "-o", "new", "--rounds", 2)
    assert result.returncode == 2
    assert not (tmp_path / "new").exists()


def test_only_training_and_parsing_import_numpy(cli, write):
    gold, trees = write("gold", topf(*GOLD)), write("trees.xml", tiger_xml(TREE))
    for arguments, imports in [
        (["derive", trees], False),
        (["score", gold, gold], False),
        (["parse", gold, "--model", "model"], True),
    ]:
        result = cli("fields", *arguments, PYTHONPROFILEIMPORTTIME="1")
        assert (result.returncode, "numpy" in result.stderr) == (0, imports)
