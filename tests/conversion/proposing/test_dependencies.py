"""Trees for dependencies, without a model."""

from itertools import product
from random import Random

import pytest
from msgspec.structs import replace

import conversion
from conversion.converter import convert
from conversion.errors import InputError
from conversion.formats import DEPENDENCY_FORMATS
from conversion.limits import MAX_TOKENS
from conversion.proposing import propose
from conversion.proposing.spanning import best_tree
from conversion.schemes.rulefiles import BUILT_IN, load_rules
from conversion.schemes.rules import Rule, RuleSet, Style
from tests.installation import ROOT
from tests.proposing import assert_sound, bracketed, conll

TIGER = load_rules("tiger")
STYLES = [
    Style(*s) for s in product(["chain", "bush"], ["resolve", "keep"], ["phrase", "previous"])
]
FUSSY = RuleSet("fussy", (Rule(("X",), ("K",), "only", ("NN",)),))
IN_THE_GARDEN = "Sie/PPER/2/SB liest/VVFIN/0/-- in/APPR/2/MO dem/ART/5/NK Garten/NN/3/NK"


@pytest.mark.parametrize(
    ("rules", "dependencies", "expected"),
    [
        ("tiger", IN_THE_GARDEN, "[S Sie/SB liest/HD [PP/MO in/AC dem/NK Garten/NK]]"),
        (
            "smultron",
            IN_THE_GARDEN,
            "[S [NP/SB Sie/HD] liest/HD [PP/MO in/HD [NP/NK dem/NK Garten/HD]]]",
        ),
        (
            "tiger",
            "Das/PDS/4/OA hat/VAFIN/0/-- er/PPER/2/SB gesagt/VVPP/2/OC",
            "[S [VP/OC Das/OA gesagt/HD] hat/HD er/SB]",
        ),
        (
            "tiger",
            "Äpfel/NN/0/-- ,/$,/1/-- Birnen/NN/1/CJ und/KON/3/CD reife/ADJA/6/NK Feigen/NN/4/CJ",
            "[CNP Äpfel/CJ Birnen/CJ und/CD [NP/CJ reife/NK Feigen/NK]]",
        ),
        (
            "tiger",
            "die/ART/2/NK Äpfel/NN/0/-- und/KON/2/CD Birnen/NN/3/CJ",
            "[NP die/NK [CNP/NK Äpfel/CJ und/CD Birnen/CJ]]",
        ),
        (
            "tiger",
            "um/KOUI/3/CP zu/PTKZU/3/PM helfen/VVINF/0/--",
            "[VP um/CP [VZ/HD zu/PM helfen/HD]]",
        ),
    ],
)
def test_phrases_follow_the_scheme(read, rules, dependencies, expected):
    (proposed,) = propose(read(conll(dependencies), rules), load_rules(rules))
    assert (bracketed(proposed.sentence), proposed.changed) == (expected, "")


def assert_converts_back(read, sentences, rules, to, style, share):
    styled, written = replace(rules, style=style), DEPENDENCY_FORMATS[to]
    exported = [text for s in sentences if (text := written.convert(s, styled).text)]
    proposed = list(propose(read(b"".join(exported).decode(), rules), rules))
    same = [
        written.convert(one.sentence, styled).text == text
        for one, text in zip(proposed, exported, strict=True)
    ]
    assert sum(same) >= share * len(same)
    assert same == [not one.changed for one in proposed]
    for one in proposed:
        assert_sound(one, rules)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("to", ["conll09", "conllx", "conllu", "tiger2dep"])
def test_our_exports_come_back_byte_for_byte_without_naming_their_style(read, to, style):
    assert_converts_back(read, conversion.read(ROOT / "fixtures/demo.xml"), TIGER, to, style, 1)


@pytest.mark.parametrize(
    ("path", "rules"),
    [("pcc", "tiger"), ("smultron", "smultron"), ("formats/tueba-500.export", "tueba")],
)
def test_real_treebanks_come_back(read, shared, path, rules):
    sentences = conversion.read(shared / path)
    assert_converts_back(read, sentences, load_rules(rules), "conll09", Style(), 0.99)


@pytest.mark.parametrize("head", range(1, 6))
def test_punctuation_keeps_a_head_that_the_rules_would_not_give_it(read, head):
    text = conll(f"{IN_THE_GARDEN} !/$./{head}/punct")
    text += conll(*["Er/PPER/2/sb lacht/VVFIN/0/ROOT oft/ADV/2/mo ./$./2/punct"] * 2)
    proposed, *_ = propose(read(text), TIGER)
    assert convert(proposed.sentence, TIGER).dependencies.heads == [2, 0, 2, 5, 3, head]


def test_several_roots_stay_only_where_the_rules_allow_them(read):
    givens = read(conll("Er/PPER/2/SB kam/VVFIN/0/-- sie/PPER/4/SB ging/VVFIN/0/--"))
    (joined,) = propose(givens, TIGER)
    assert bracketed(joined.sentence) == "[CS [S/CJ Er/SB kam/HD] [S/CJ sie/SB ging/HD]]"
    assert "several roots" in joined.changed
    (kept,) = propose(givens, replace(TIGER, style=Style(several_roots=True)))
    assert (bracketed(kept.sentence), kept.changed) == ("[S Er/SB kam/HD] [S sie/SB ging/HD]", "")


def test_a_cycle_is_opened_and_named(read):
    (proposed,) = propose(read(conll("Er/PPER/2/SB lacht/VVFIN/1/OC")), TIGER)
    assert_sound(proposed, TIGER)
    assert "another head or label" in proposed.changed


def test_an_empty_head_that_nothing_may_stand_in_for_gives_way_alone(read):
    text = conll("Er/PPER/2/SB kam/VVFIN/0/-- zuzuhören/VVIZU/4/OC <empty>/<EMPTY>/2/MO")
    (proposed,) = propose(read(text), TIGER)
    assert bracketed(proposed.sentence) == "[S Er/SB kam/HD zuzuhören/MO]"
    assert "zuzuhören" in proposed.changed


def test_heads_and_labels_without_tags_need_no_model(read):
    text = conll("Sie/_/2/SB liest/_/0/-- in/_/2/MO dem/_/5/NK Garten/_/3/NK ./_/2/--")
    (proposed,) = propose(read(text), TIGER)
    tags = [token.tag for token in proposed.sentence.tokens]
    assert (tags, proposed.changed) == (["PPER", "VVFIN", "APPR", "ART", "NN", "$."], "")


@pytest.mark.parametrize("text", ["Es regnet.", conll("Er/PPER/2 lacht/VVFIN/0"), "(S (NN Regen))"])
def test_less_than_that_asks_for_a_model(read, text):
    with pytest.raises(InputError, match=r"s1 lacks .*model"):
        list(propose(read(text), TIGER))


def random_dependencies(random, rules):
    tags = [*rules.scheme.tags, *["NN", "KON", "$,", "$(", "VVFIN", "APPR"] * 4, "?", "_"]
    labels = [*rules.scheme.labels, *["HD", "CJ", "CD", "NK", "KONJ"] * 4, "?"]
    length, is_tree = random.randint(1, 12), random.random() < 0.8
    order = random.sample(range(1, length + 1), length)
    heads = {
        word: random.choice(order[:n] or [0]) if is_tree else random.randint(0, length)
        for n, word in enumerate(order)
    }
    forms = ["Wort", *random.choices(["Wort", "Wort", "(", ")", "<p>", "<empty>"], k=length - 1)]
    return " ".join(
        f"{form}/{random.choice(tags).replace('<EMPTY>', 'NN')}/{heads[n]}/{random.choice(labels)}"
        for n, form in enumerate(forms, 1)
    )


@pytest.mark.parametrize("rules", [*map(load_rules, BUILT_IN), FUSSY], ids=lambda rules: rules.name)
def test_any_dependencies_give_a_tree_that_converts(read, rules):
    random = Random(1)
    for style in random.sample(STYLES, 3):
        styled = replace(rules, style=style)
        givens = read(conll(*(random_dependencies(random, rules) for _ in range(60))), styled)
        for given, proposed in zip(givens, propose(givens, styled), strict=True):
            assert_sound(proposed, styled)
            assert [t.form for t in proposed.sentence.tokens] == [t.form for t in given.tokens]


def test_a_chain_deeper_than_trees_may_be_still_converts(read):
    words = [f"Haus/NN/{n}/AG" for n in range(MAX_TOKENS)]
    (proposed,) = propose(read(conll(" ".join(words))), TIGER)
    assert_sound(proposed, TIGER)
    assert proposed.changed


def test_input_is_read_only_as_far_as_output_is_asked_for(read):
    (given,) = read(conll(IN_THE_GARDEN))
    supply = iter([given] * 100_000)
    next(propose(supply, TIGER))
    assert len(list(supply)) > 98_000


def test_the_spanning_tree_is_the_best_of_all():
    random = Random(1)

    def is_tree(heads):
        reached = {-1}
        for _ in heads:
            reached |= {word for word, head in enumerate(heads) if head in reached}
        return len(reached) > len(heads)

    trees = list(filter(is_tree, product(range(-1, 4), repeat=4)))
    for _ in range(100):
        scores = {w: {h: random.random() for h in range(-1, 4) if h != w} for w in range(4)}
        best = max(trees, key=lambda heads: sum(scores[w][h] for w, h in enumerate(heads)))
        assert best_tree(scores) == dict(enumerate(best))
