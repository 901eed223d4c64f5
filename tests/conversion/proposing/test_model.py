"""With a model of the demo, over the real encoder."""

from random import Random

import pytest
from msgspec.structs import replace

import conversion
from conversion.converter import convert
from conversion.errors import InputError
from conversion.learning.network import ROW_LENGTH
from conversion.progress import SILENT
from conversion.proposing import Annotator, Given, propose, train
from conversion.proposing.given import OPEN
from conversion.proposing.model.classifier import Classifier
from conversion.proposing.model.groups import group_examples, with_groups
from conversion.schemes.rulefiles import load_rules
from conversion.schemes.rules import Style
from tests.graphs import random_sentence
from tests.proposing import assert_sound, bracketed
from tests.trees import tree

pytestmark = pytest.mark.xdist_group("annotator")

TIGER = load_rules("tiger")
TEXT = "Die Lehrerin hat einen Brief geschrieben."
PARTLY_FILLED = (
    "# sent_id = teil\n"
    "1\tDer\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "2\tHund\tKöter\t_\tNE\tcase=dat\t_\tDA\t_\t_\n"
    "3\tbellt\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "4\tlaut\t_\t_\t_\t_\t2\t_\t_\t_\n"
)
BRACKETS = "(ROOT (S (NP (ART Der) (NN Koch)) (VVFIN wartet) (PP (APPR vor) (ART der) (NN Tür))))"
MISFITTING = "(ROOT (S (PPER Er) (VVFIN lacht) (PP (ART den) (NN Tag))) (ADV leider))"
LONG = " , ".join(["der Hund bellt im Garten"] * 40)


@pytest.fixture(scope="module")
def proposals(demo_annotator, tmp_path_factory):
    """All in one run, since each run loads the encoder."""
    from conversion.files.sources import find_sources
    from conversion.proposing import read_givens

    folder = tmp_path_factory.mktemp("input")
    inputs = [TEXT, PARTLY_FILLED, BRACKETS, MISFITTING, LONG]
    for number, content in enumerate(inputs):
        (folder / str(number)).write_text(content, encoding="utf-8")
    givens = read_givens(find_sources([folder]), TIGER)
    loaded = Annotator.from_bytes(demo_annotator.to_bytes())
    return dict(zip(inputs, propose(givens, TIGER, loaded), strict=True))


def test_new_text_gets_a_tree_with_lemmas_and_morphology(proposals):
    sentence = proposals[TEXT].sentence
    assert bracketed(sentence) == (
        "[S [NP/SB Die/NK Lehrerin/NK] hat/HD [VP/OC [NP/OA einen/NK Brief/NK] geschrieben/HD]]"
    )
    lemmas = [token.lemma for token in sentence.tokens]
    assert lemmas == ["der", "Lehrerin", "haben", "ein", "Brief", "schreiben", "--"]
    assert [token.morph for token in sentence.tokens[1:3]] == ["Nom.Sg.Fem", "3.Sg.Pres.Ind"]


def test_cells_that_are_filled_win_against_the_parser(proposals):
    sentence, changed = proposals[PARTLY_FILLED].sentence, proposals[PARTLY_FILLED].changed
    found, dog = convert(sentence, TIGER).dependencies, sentence.tokens[1]
    assert (dog.id, dog.tag, dog.lemma, dog.attributes) == (
        "teil_2",
        "NE",
        "Köter",
        {"case": "Dat"},
    )
    assert (found.labels[1], found.heads[3], found.tags[0], changed) == ("DA", 2, "ART", "")


def test_brackets_keep_their_phrases_and_get_labels(proposals):
    labelled = "[S [NP/SB Der/NK Koch/NK] wartet/HD [PP/MO vor/AC der/NK Tür/NK]]"
    assert bracketed(proposals[BRACKETS].sentence).replace("/OP", "/MO") == labelled


def test_a_phrase_that_no_labels_can_save_changes_its_category_and_says_so(proposals):
    proposed = proposals[MISFITTING]
    assert_sound(proposed, TIGER)
    assert proposed.changed == (
        "it has several roots, which the rules do not allow, so they were joined; "
        "the rules need another category or label for PP “den Tag”"
    )
    (phrase,) = [phrase for phrase in proposed.sentence.phrases if phrase.category == "NP"]
    assert proposed.certainty[phrase.id] == 0


def test_a_sentence_too_long_for_the_network_is_parsed_to_its_end(proposals):
    sentence = proposals[LONG].sentence
    assert len(sentence.tokens) > 2 * ROW_LENGTH
    assert_sound(proposals[LONG], TIGER)
    assert bracketed(sentence).count("im/AC Garten/NK]") > 30  # the first part has only 16


def random_givens(random):
    words = [
        "der",
        "Hund",
        "und",
        "bellt",
        "in",
        ",",
        ".",
        "(",
        ")",
        "zu",
        "7",
        "😀",
        "<p>",
        "x" * 90,
    ]
    for number in range(60):
        yield Given.of_words(f"w{number}", random.choices(words, k=random.randint(1, 15)))
        given = Given.of_words(f"h{number}", random.choices(words, k=6))
        yield replace(given, heads=tuple(random.choices([None, None, *range(7)], k=6)))
        graph = random_sentence(random, f"g{number}", broken=number % 4 == 0)
        tokens = tuple(replace(t, label=random.choice([OPEN, t.label])) for t in graph.tokens)
        phrases = tuple(replace(phrase, label=OPEN, head=None) for phrase in graph.phrases)
        if tokens:
            yield Given(replace(graph, tokens=tokens, phrases=phrases))


@pytest.mark.parametrize("style", [Style(), Style("bush", "keep", "previous")])
def test_any_input_gives_a_tree_that_converts(demo_annotator, style):
    rules, givens = replace(TIGER, style=style), list(random_givens(Random(1)))
    for given, proposed in zip(givens, propose(givens, rules, demo_annotator), strict=True):
        assert_sound(proposed, rules)
        for old, new in zip(given.tokens, proposed.sentence.tokens, strict=True):
            assert (old.id, old.form, old.tag or new.tag) == (new.id, new.form, new.tag)


def test_groups_are_learned_and_change_no_dependency():
    tueba = load_rules("tueba")
    clause = (
        "[SIMPX {} [NX/ON Er/PPER/HD ] {} [VXFIN/HD lacht/VVFIN/HD ] {} [ADVX/MOD oft/ADV/HD ] {}"
    )
    with_fields = tree(clause.format("[VF/-", "] [LK/-", "] [MF/-", "] ]"))
    without = tree(clause.format("", "", "", "]"))
    examples = list(group_examples(with_fields, convert(with_fields, tueba), tueba))
    grouped, certainty = with_groups(without, Classifier.trained(examples * 2, SILENT), tueba)
    assert bracketed(grouped) == bracketed(with_fields)
    assert convert(grouped, tueba).dependencies == convert(without, tueba).dependencies
    assert len(certainty) == 3


def test_other_rules_are_named_as_the_cause(demo_annotator):
    with pytest.raises(InputError, match=r"trained with the rules “tiger”.*“smultron”"):
        next(propose([], load_rules("smultron"), demo_annotator))


def test_another_encoder_is_named_as_the_cause(demo_annotator):
    parser = replace(demo_annotator.parser, reader="other")
    origin = replace(demo_annotator.origin, encoder="my/encoder")
    other = replace(demo_annotator, parser=parser, origin=origin)
    with pytest.raises(InputError, match="trained over the encoder “my/encoder”"):
        next(propose([Given.of_words("s1", ["Ja"])], TIGER, other))


def test_a_damaged_or_foreign_model_is_refused(demo_annotator):
    data = demo_annotator.to_bytes()
    for damaged, cause in [
        (data[:-9], "damaged"),
        (data.replace(b"model 1\n", b"model 0\n", 1), "another version"),
        (b"treebrowser fields model 1\n", "not a model made by `trees train`"),
    ]:
        with pytest.raises(InputError, match=cause):
            Annotator.from_bytes(damaged, "model")


def test_trees_that_fail_teach_nothing():
    with pytest.raises(InputError, match="nothing to learn from"):
        train([tree("[PP den/ART/NK Tag/NN/NK ]")], TIGER)


def test_the_command_parses_text_with_a_model(demo_annotator, cli, tmp_path):
    (tmp_path / "model").write_bytes(demo_annotator.to_bytes())
    (tmp_path / "text.txt").write_text(f"{TEXT} Sie lacht.", encoding="cp1252")
    result = cli("trees", "parse", "text.txt", "--model", "model", "-o", "trees.xml")
    assert (result.returncode, result.stdout) == (0, "")
    _, second = conversion.read(tmp_path / "trees.xml")
    assert (second.id, bracketed(second)) == ("s2", "[S Sie/SB lacht/HD]")
