"""A corpus whose punctuation has other tags behaves as one with STTS's."""

import json
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from conversion.converter import convert
from conversion.diagnosis.alternatives import Predictor
from conversion.diagnosis.checks import checks_for, violations
from conversion.diagnosis.model import Model
from conversion.diagnosis.survey import Survey
from conversion.drawing import draw_sentence
from conversion.edits import Edit, MergeWords, SplitWord, perform
from conversion.progress import SILENT
from conversion.schemes.rulefiles import load_rules, parse_rules
from conversion.schemes.rules import Style
from conversion.trees.hierarchy import Hierarchy
from tests.graphs import random_sentence
from tests.treefiles import saved
from tests.trees import tiger_xml, tree
from treebrowser.corpora.steps import edit_step

TIGER = load_rules("tiger")
RULE_FILE = """extends = "tiger"
[scheme.tags]
"Z," = { punctuation = true }
"Z." = { punctuation = true }
"Z(" = { punctuation = true }
"$$" = { description = "currency sign", punctuation = false }
"""
OWN = parse_rules(RULE_FILE.encode(), "own.toml")
SENTENCE = tree(
    "[S Sie/PPER/SB sagt/VVFIN/HD [S/OC 4:dass/KOUS/CP 5:es/PPER/SB 7:geht/VVFIN/HD ] ] "
    "3:,/$, 6:(/$( )/$( ./$."
)


def renamed(sentence):
    tokens = [replace(token, tag=token.tag.replace("$", "Z")) for token in sentence.tokens]
    return replace(sentence, tokens=tuple(tokens))


@pytest.mark.parametrize("style", [Style(), Style(ellipsis="keep", punctuation="previous")])
def test_heads_and_failures_are_the_same(style):
    random = Random(1)
    for sentence in [SENTENCE, *(random_sentence(random) for _ in range(200))]:
        usual = convert(sentence, replace(TIGER, style=style))
        own = convert(renamed(sentence), replace(OWN, style=style))
        assert own.dependencies.arcs() == usual.dependencies.arcs()
        assert [f.node for f in own.failures] == [f.node for f in usual.failures]


def test_a_tag_with_a_dollar_can_be_a_word():
    sentence = tree("[NP Geld/NN/NK ] €/$$")
    assert not convert(sentence, TIGER).failures
    assert [failure.code for failure in convert(sentence, OWN).failures] == ["several-roots"]


def test_the_picture_is_the_same():
    def drawn(sentence, rules):
        layers = {"phrases", "arcs", "fields"}
        return draw_sentence(sentence, convert(sentence, rules), layers=layers).tostring()

    assert drawn(renamed(SENTENCE), OWN).replace(">Z", ">$") == drawn(SENTENCE, TIGER)


def test_the_checks_find_the_same():
    sentence = tree("[S [NP/SB Die/ART/NK 3:Frau/NN/NK ] kommt/VVFIN/HD sie/PPER/SB ] 2:(/$( ./$.")
    usual, own = (
        [found.code for found in violations(Hierarchy(each), checks_for(rules))]
        for each, rules in [(sentence, TIGER), (renamed(sentence), OWN)]
    )
    assert own == usual != []


def test_the_statistics_see_the_same():
    usual, own = Survey.of([SENTENCE], TIGER), Survey.joined([Survey.of([renamed(SENTENCE)], OWN)])
    model = Model.from_bytes(own.learn(SILENT).to_bytes())
    asked = Predictor(model, [Hierarchy(renamed(SENTENCE))]).nodes
    assert asked.kind.tolist() == own.nodes.kind.tolist() == usual.nodes.kind.tolist()


@pytest.fixture
def outputs(cli, tmp_path):
    """Of a command on each of the two files, which it takes in place of FILE."""
    rules = saved(tmp_path, RULE_FILE, "own.toml")
    cases = [
        (saved(tmp_path, tiger_xml(SENTENCE), "usual/a.xml"), "tiger"),
        (saved(tmp_path, tiger_xml(renamed(SENTENCE)), "own/a.xml"), rules),
    ]
    return lambda command: [
        cli(*(path if word == "FILE" else word for word in command.split()), "--rules", name).stdout
        for path, name in cases
    ]


def test_the_fields_are_the_same(outputs):
    usual, own = outputs("fields derive FILE")
    assert own == usual
    assert "\tNF-LK\n" in own


def test_conllu_calls_it_punctuation(outputs):
    usual, own = outputs("convert FILE --to conllu")
    assert own.replace("\tZ", "\t$") == usual
    assert own.count("\tpunct\t") == own.count("\tPUNCT\t") == 4


def test_scores_leave_it_out(outputs):
    scores = map(json.loads, outputs("score FILE FILE --json"))
    assert [each["without_punctuation"]["tokens"] for each in scores] == [5, 5]


def test_words_are_split_and_merged_by_the_scheme(make_corpus, tmp_path):
    text = RULE_FILE + '"$," = false\n"," = { punctuation = true }'
    rule_file = saved(tmp_path, text, "own.toml")
    corpus = make_corpus(tree("[NP §/Z(/NK 5/CARD/NK Euro,/NN/NK ]"), rules=str(rule_file))
    edits = [MergeWords("s1_1"), SplitWord("s1_3", "Euro ,", "new")]

    step = edit_step(corpus.sentences().get(), edits)

    words = [(token.form, token.tag) for token in step.tree.tokens]
    assert words == [("§5", "CARD"), ("Euro", "NN"), (",", ",")]
    logged = msgspec.json.encode([change.edit for change in step.changes])
    replayed = perform(step.sentence.tree, msgspec.json.decode(logged, type=list[Edit]))
    assert replayed.sentence == step.tree
