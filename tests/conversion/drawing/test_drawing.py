from random import Random

import pytest
from lxml import etree
from msgspec.structs import replace

from conversion.converter import convert
from conversion.drawing.files import tikz_dependency
from conversion.schemes.rules import Style
from tests.graphs import random_sentence
from tests.pictures import ALL_LAYERS, RULES, drawn, texts
from tests.trees import tiger_xml, tree

CROSSING = tree("[S [VP/OC Heute/ADV/MO 4:gebaut/VVPP/HD ] wird/VAFIN/HD es/PPER/SB ] ./$.")


def test_the_words_once_with_phrases_above_and_arcs_below():
    svg = drawn(CROSSING)
    assert texts(svg, "form") == ["Heute", "wird", "es", "gebaut", "."]
    assert texts(svg, "category") == ["VP", "S"]
    assert sorted(texts(svg, "arc-label")) == ["MO", "OC", "SB", "root"]


def test_a_bar_has_a_gap_for_each_branch_that_crosses_it():
    def moves(sentence):
        return drawn(sentence).find("{*}path[@class='branch']").get("d").count("M")

    straight = tree("[S wird/VAFIN/HD es/PPER/SB [VP/OC Heute/ADV/MO gebaut/VVPP/HD ] ] ./$.")
    assert moves(CROSSING) == moves(straight) + 2


def test_a_failing_sentence_shows_its_phrase_and_the_arcs_that_there_are():
    svg = drawn(tree("[S Es/PPER/SB ist/VAFIN/HD [AP/PD sehr/ADV/MO kalt/ADJD/MO ] ]"))
    assert svg.find("{*}rect[@class='phrase failing']").get("data-node") == "s1_501"
    assert (texts(svg, "arc-label"), texts(svg, "open")) == (["SB", "root"], ["?", "?"])


def test_a_folded_phrase_is_one_column_with_one_arc():
    sentence = tree(
        "[S Da/ADV/MO steht/VVFIN/HD [NP/SB ein/ART/NK urgemütliches/ADJA/NK Haus/NN/NK ] ]"
    )
    svg = drawn(sentence, folded={"s1_501"})
    assert texts(svg, "form") == ["Da", "steht", "ein … Haus"]
    assert sorted(texts(svg, "arc-label")) == ["MO", "SB", "root"]


def test_the_band_shows_the_fields():
    assert texts(drawn(CROSSING, layers=ALL_LAYERS), "label")[-4:] == ["VF", "LK", "MF", "RK"]


def test_morphology_and_lemmas_stand_under_the_words():
    sentence = tree("[NP die/ART/NK Häuser/NN/NK ]")
    first, second = sentence.tokens
    tokens = (
        replace(first, attributes={"number": "Pl", "case": "Nom"}),
        replace(second, lemma="Haus", morph="Nom.Pl.Neut"),
    )
    svg = drawn(replace(sentence, tokens=tokens), layers=ALL_LAYERS)
    assert (texts(svg, "morph"), texts(svg, "lemma")) == (["Nom.Pl", "Nom.Pl.Neut"], ["--", "Haus"])


def test_phrases_or_arcs_can_be_left_out():
    phrases, arcs = (drawn(CROSSING, layers={layer}) for layer in ("phrases", "arcs"))
    assert (len(texts(phrases, "category")), len(texts(phrases, "arc-label"))) == (2, 0)
    assert (len(texts(arcs, "category")), len(texts(arcs, "arc-label"))) == (0, 4)


def test_a_download_needs_nothing_else_and_keeps_markup_as_text():
    sentence = replace(
        CROSSING, tokens=(replace(CROSSING.tokens[0], form="<b>&\x01"), *CROSSING.tokens[1:])
    )
    svg = drawn(sentence)
    assert texts(svg, "form")[0] == "<b>&\ufffd"
    assert "#" in svg.findtext(".//{*}style")
    assert "var(" not in svg.findtext(".//{*}style")


def test_latex_has_every_arc_and_no_command_from_a_word():
    sentence = tree(r"[NP 5%/CARD/NK A&\B_/NN/NK ]")
    latex = tikz_dependency(sentence, convert(sentence, RULES).dependencies)
    assert r"5\% \& A{\char38}\textbackslash{}B\_ \\" in latex
    assert [line.strip() for line in latex.splitlines()[-3:-1]] == [
        r"\depedge{2}{1}{NK}",
        r"\deproot{2}{root}",
    ]


@pytest.mark.parametrize("seed", range(200))
def test_any_graph_shows_every_node(seed):
    random = Random(seed)
    sentence = random_sentence(random, broken=True)
    rules = replace(RULES, style=Style(ellipsis=random.choice(["keep", "resolve"])))
    svg = drawn(sentence, rules, layers=ALL_LAYERS)
    assert sorted(svg.xpath("//@data-node")) == sorted(node.id for node in sentence.nodes())
    folded = {phrase.id for phrase in sentence.phrases if random.random() < 0.4}
    shown = drawn(sentence, rules, folded=folded, layers=ALL_LAYERS).xpath("//@data-node")
    assert {p.id for p in sentence.phrases if p.parent is None} <= set(shown)


def test_the_draw_command_shows_the_arcs_of_its_target(cli, tmp_path):
    (tmp_path / "in.xml").write_text(tiger_xml(tree("[S Sie/PPER/SB lacht/VVFIN/HD ]")))
    usual, in_ud = (cli("draw", "in.xml", "--sentence=s1", *more) for more in ([], ["--target=ud"]))
    assert ("nsubj" in usual.stdout, "nsubj" in in_ud.stdout) == (False, True)


def test_the_draw_command(cli, tmp_path):
    (tmp_path / "in.xml").write_text(tiger_xml(CROSSING, tree("[AP kalt/ADJD/MO ]", "s2")))
    codes = [
        cli("draw", "in.xml", "--sentence", s, "-o", f"{s}.svg").returncode
        for s in ("s1", "s2", "s3")
    ]
    assert codes == [0, 1, 2]
    assert texts(etree.parse(tmp_path / "s2.svg").getroot(), "form") == ["kalt"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.xml", "s1.svg", "s2.svg"]
