"""Overrides of UD values stay with their words through edits, files and new versions."""

import pytest

import conversion
from conversion import edits
from conversion.corrections.facts import SentenceKey
from conversion.corrections.merging import merge
from conversion.edits import PAPER_ROWS, EditRefusedError, perform
from conversion.schemes.rulefiles import load_rules
from conversion.trees.difference import describe
from conversion.trees.overrides import overrides
from tests.treefiles import corrections_file, files, written
from tests.trees import tiger_xml, tree

TEXT = "[S Er/PPER/SB wäscht/VVFIN/HD sich/PRF/OA sehr/ADV/MO gern/ADV/MO ] ./$."
PLAIN = tree(TEXT)
EDITS = [
    edits.SetUdRelation("s1_3", "expl:pv"),
    edits.SetUdHead("s1_4", "s1_5"),
    edits.SetUpos("s1_5", "ADJ"),
]
OVERRIDDEN = perform(PLAIN, EDITS).sentence
BY_FORM = {
    "sich": {"ud_deprel": "expl:pv"},
    "sehr": {"ud_head": "gern"},
    "gern": {"ud_upos": "ADJ"},
}
TAKING_BACK = [type(edit)(edit.node, None) for edit in EDITS]


def by_form(sentence):
    forms = {token.id: token.form for token in sentence.tokens}
    return {
        token.form: {name: forms.get(value, value) for name, value in overrides(token).items()}
        for token in sentence.tokens
        if overrides(token)
    }


def test_overrides_are_logged_outside_the_papers_rows_and_can_be_taken_back():
    changes = perform(PLAIN, EDITS).changes

    assert by_form(OVERRIDDEN) == BY_FORM
    assert [change[1:] for change in changes] == [
        ("by rule", "expl:pv"),
        ("by rule", "gern"),
        ("by rule", "ADJ"),
    ]
    assert not {change.edit.row for change in changes} & set(PAPER_ROWS)
    assert describe(PLAIN, OVERRIDDEN)[0] == "“sich”: UD relation by rule → expl:pv"
    assert perform(OVERRIDDEN, TAKING_BACK).sentence == PLAIN


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (edits.SetUdRelation("s1_3", "dep"), "none of UD's relations"),
        (edits.SetUdRelation("s1_500", "obj"), "is a phrase"),
        (edits.SetUpos("s1_3", "PRF"), "none of UD's parts of speech"),
        (edits.SetUdHead("s1_3", "s1_3"), "its own head"),
        (edits.SetUdHead("s1_3", "s1_500"), "is a phrase"),
    ],
)
def test_what_ud_does_not_have_is_refused(edit, reason):
    with pytest.raises(EditRefusedError, match=reason):
        perform(PLAIN, [edit])


@pytest.mark.parametrize(
    ("edit", "head"),
    [
        (edits.DeleteWord("s1_5"), None),
        (edits.DeleteWord("s1_1"), "s1_5"),
        (edits.MergeWords("s1_4"), None),
        (edits.MergeWords("s1_5"), "s1_5"),
        (edits.SetMorph("s1_4", "Pos", {"degree": "Pos"}), "s1_5"),
    ],
)
def test_a_head_lapses_only_with_its_word(edit, head):
    assert perform(OVERRIDDEN, [edit]).sentence.find("s1_4").attributes.get("ud_head") == head


def test_a_merged_word_heads_what_its_parts_did():
    merged = perform(PLAIN, [edits.SetUdHead("s1_1", "s1_5"), edits.MergeWords("s1_4")]).sentence

    assert by_form(merged) == {"Er": {"ud_head": "sehrgern"}}


def test_corrections_state_overrides_and_their_end():
    def facts(old, new):
        return corrections_file([(SentenceKey("s1"), old, new)]).decode().split()[-3:]

    assert facts(PLAIN, OVERRIDDEN) == [
        "ud_deprel(1,3,'expl:pv').",
        "ud_head(1,4,5).",
        "ud_upos(1,5,adj).",
    ]
    assert facts(OVERRIDDEN, PLAIN) == [
        "ud_deprel(1,3,-1).",
        "ud_head(1,4,-1).",
        "ud_upos(1,5,-1).",
    ]


def test_overrides_follow_their_words_into_a_version_with_other_numbers():
    upstream = tree(TEXT.replace("sich", "nun/ADV/MO sich"))
    upstream = perform(upstream, [edits.SetMorph("s1_4", "3.Acc.Sg", {"case": "Acc"})]).sentence

    result = merge(PLAIN, OVERRIDDEN, upstream, load_rules("tiger"))

    assert result.conflicts == []
    assert by_form(result.tree) == BY_FORM
    assert result.tree.find("s1_4").attributes["case"] == "Acc"


@pytest.mark.parametrize("source", ["tigerxml", "export"])
@pytest.mark.parametrize("to", ["tigerxml", "export"])
def test_tree_exports_carry_overrides_past_renumbering_and_repeated_ids(tmp_path, source, to):
    def overridden(sentence):
        return perform(sentence, [*EDITS, edits.DeleteWord("s1_1")]).sentence

    text, _ = written(files(tmp_path, tiger_xml(PLAIN)), source)
    data, losses = written(files(tmp_path, text, text), to, overridden)
    (tmp_path / "out").write_bytes(data)

    assert [by_form(sentence) for sentence in conversion.read(tmp_path / "out")] == [BY_FORM] * 2
    assert "other attributes" not in losses


@pytest.mark.parametrize("to", ["tigerxml", "export"])
def test_overrides_that_are_taken_back_leave_no_trace(tmp_path, to):
    plain, _ = written(files(tmp_path, tiger_xml(PLAIN)), to)
    overridden, _ = written(files(tmp_path, plain), to, lambda _: OVERRIDDEN)

    assert b"treebrowser" in overridden
    assert written(files(tmp_path, overridden), to, lambda _: PLAIN)[0] == plain


def test_discbracket_says_that_it_cannot_hold_them(tmp_path):
    _, losses = written(files(tmp_path, tiger_xml(PLAIN)), "discbracket", lambda _: OVERRIDDEN)

    assert (losses["UD overrides"], losses["other attributes"]) == (3, 0)


@pytest.mark.parametrize("to", ["conll09", "conllx", "conllu", "tiger2dep"])
def test_the_other_dependency_formats_ignore_them(tmp_path, to):
    conversion.write([PLAIN], tmp_path / "plain", to)
    conversion.write([OVERRIDDEN], tmp_path / "overridden", to)

    assert (tmp_path / "overridden").read_bytes() == (tmp_path / "plain").read_bytes()
