"""Reading corrections files, and what their facts do."""

import csv
import gc
import tracemalloc
from collections import Counter

import pytest
from msgspec.structs import replace

from conversion.converter import convert
from conversion.corrections.facts import SentenceKey
from conversion.corrections.files import Corrections, read_corrections_at
from conversion.corrections.run import CorrectionRun
from conversion.edits import PAPER_ROWS, SetPos, perform
from conversion.errors import InputError
from conversion.formats.reading import read_sentences
from conversion.schemes.rulefiles import load_rules
from conversion.trees.sentence import Edge
from tests.treefiles import EXPORT, XML, corrections_file, saved, shape
from tests.trees import tree

TEXT = "[S [NP/SB Die/ART/NK Katze/NN/NK ] schläft/VVFIN/HD [AVP/MO tief/ADV/HD ] ] ./$."
SENTENCE = tree(TEXT)


def corrections_of(text):
    corrections = Corrections()
    corrections.add(text, "f.pl")
    return corrections


def run_on(corrections, sentences, rules="tiger"):
    """The run, the sentences afterwards, and the edits counted by row."""
    run, after, rows = CorrectionRun(corrections, load_rules(rules)), [], Counter()
    for sentence in sentences:
        outcome = (key := run.meet(sentence.id)) and run.apply(key, sentence, sentence)
        after.append(outcome.sentence if outcome else sentence)
        rows.update(change.edit.row for change in (outcome.changes if outcome else ()))
    return run, after, rows


def corrected(text, sentence=SENTENCE):
    run, (after,), _ = run_on(corrections_of(text), [sentence])
    assert run.problems() == []
    return after


def test_facts_apply_in_the_order_of_their_kinds_not_of_their_lines():
    text = """
        correct_edge_label(1,3,hd). correct_poscat(1,510,vp).
        unnecessary_node(1,502). /* its word moves up */
        correct_attachment(1,3,511). correct_attachment(1,502,510).
        additional_node(node(1,511,510,'$phrase','$phrase',hd,vz,[])).
        additional_node(node(1,510,500,'$phrase','$phrase',oc,xx,[])).
    """
    expected = (
        "[S [NP/SB Die/ART/NK Katze/NN/NK ] [VP/OC [VZ/HD schläft/VVFIN/HD ] tief/ADV/HD ] ] ./$."
    )

    assert shape(corrected(text)) == shape(tree(expected))


def test_only_the_end_state_must_be_a_tree():
    after = corrected("correct_attachment(1,500,501). new_root(1,501).")

    assert [(p.parent, p.label) for p in after.phrases[:2]] == [("s1_501", "--"), (None, "--")]


def test_repeats_count_once_and_the_last_of_two_rivals_wins():
    text = "correct_poscat(1,2,ne). correct_poscat(1,2,fm). correct_poscat(1,2,fm)."

    _, (after,), rows = run_on(corrections_of(text), [SENTENCE])

    assert (after.tokens[1].tag, rows) == ("FM", {"change PoS": 1})


def test_atoms_may_be_bare_or_quoted():
    after = corrected(r"""
        :- discontiguous correct_surf/3.
        correct_surf(1,1,'it''s 5% \\ \'x\''). % correct_surf(1,1,no).
        correct_lemma( 1 , 3 , schlafen ) .
        correct_poscat(1,5,'$('). correct_edge_label(1,4,--).
        correct_poscat('s1','s1_2',exact('Nn')).
    """)

    assert (after.tokens[0].form, after.tokens[2].lemma) == ("it's 5% \\ 'x'", "schlafen")
    assert (after.tokens[4].tag, after.tokens[3].label, after.tokens[1].tag) == ("$(", "--", "Nn")


def test_morphology_is_written_the_way_that_the_sentence_has_it():
    fact = "correct_morph(1,2,[case-nom,gender-'*',person-3])."
    first = replace(SENTENCE.tokens[0], attributes={"case": "Nom"})
    with_features = replace(SENTENCE, tokens=(first, *SENTENCE.tokens[1:]))

    assert corrected(fact).tokens[1].morph == "3.Nom.*"
    assert corrected(fact).tokens[1].attributes == {}
    features = {"case": "Nom", "gender": "*", "person": "3"}
    assert corrected(fact, with_features).tokens[1].attributes == features


def test_a_secondary_edge_may_be_removed_along_with_its_node():
    shared = replace(SENTENCE, secondary_edges=(Edge("s1_502", "s1_3", "HD"),))

    after = corrected("unnecessary_node(1,502). unnecessary_secedge(1,3,502).", shared)

    assert (after.secondary_edges, len(after.phrases)) == ((), 2)


def test_a_comment_may_be_in_another_encoding_than_the_facts(tmp_path):
    fact, comment = "correct_lemma(1,4,'5 % spät\\'s'). ", "% früh's\n/* 5 % */ allow_roots(1)."
    path = saved(tmp_path, fact.encode("latin-1") + comment.encode())

    facts = read_corrections_at([path]).facts(SentenceKey("s1"))

    assert [fact.values for fact in facts] == [("s1_4", "5 % spät's"), ()]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8", "utf-8-sig", "utf-16"])
def test_files_are_read_in_the_usual_encodings(tmp_path, encoding):
    path = saved(tmp_path, "% früh\r\ncorrect_lemma(1,4,'spät').\r\n".encode(encoding))

    (fact,) = read_corrections_at([path]).facts(SentenceKey("s1"))

    assert (fact.values, fact.line) == (("s1_4", "spät"), 2)


def test_files_with_byte_order_marks_may_be_concatenated(tmp_path):
    files = [f"allow_roots({number}).\n".encode("utf-8-sig") for number in (1, 2)]

    corrections = read_corrections_at([saved(tmp_path, b"".join(files))])

    assert [key.id for key in corrections.sentences()] == ["s1", "s2"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("correct_poscat(1,2,ne)\ncorrect_poscat(1,3,ne).", "expected a full stop"),
        ("correct_poscat(1,2,'ne).", "a quote that is never closed"),
        ("correct_pos(1,2,ne).", "is no known kind of fact"),
        ("correct_poscat(1,2).", "takes 3 arguments, not 2"),
        ("correct_morph(1,2,nom).", "expected a list such as [case-nom]"),
        ("unnecessary_node(1,-1).", "expected a node's number or id"),
        ("a(" * 5_000, "nested too deeply"),
        ("% original(1).", "expected % original"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(text, cause):
    with pytest.raises(InputError, match=r"^f\.pl, line 2: ") as caught:
        corrections_of("% fine\n" + text)

    assert cause in caught.value.cause


@pytest.mark.parametrize(
    ("fact", "cause"),
    [
        ("correct_poscat(1,77,ne).", "has no node s1_77"),
        ("correct_attachment(1,1,2).", "is a word; this needs a phrase"),
        ("correct_attachment(1,500,501).", "cannot go under itself"),
        ("correct_attachment(1,4,500).", "AVP “tief” would be left without children"),
        ("additional_node(node(1,501,500,'$phrase','$phrase',oc,vp,[])).", "already has a node"),
        ("additional_node(node(1,510,510,'$phrase','$phrase',oc,vp,[])).", "their own ancestors"),
        ("unnecessary_secedge(1,1,500).", "no secondary edge"),
        ("correct_morph(1,1,[colour-red]).", "colour is not one of"),
    ],
)
def test_a_fact_that_cannot_apply_leaves_its_whole_sentence(fact, cause):
    text = f"correct_lemma(1,2,'Katze').\n{fact}\ncorrect_poscat(2,2,ne)."

    run, after, _ = run_on(corrections_of(text), [SENTENCE, tree(TEXT, "s2")])

    ((_, line, sentence, found),) = run.problems()
    assert (line, sentence, after[0], after[1].tokens[1].tag) == (2, "s1", SENTENCE, "NE")
    assert cause in found


def own_corrections(sentence, key):
    edited = perform(sentence, [SetPos("s1_2", "NE")]).sentence
    return corrections_of(corrections_file([(key, sentence, edited)]).decode())


def test_a_hash_keeps_corrections_from_another_sentence_with_the_same_id():
    other = tree(TEXT.replace("Katze", "Ziege"))

    run, after, _ = run_on(own_corrections(SENTENCE, SentenceKey("s1")), [other])

    assert (after, run.doubts()) == ([other], [])
    assert "made for a different sentence" in run.problems()[0].cause


def test_the_hash_is_the_same_in_xml_and_export_format(tmp_path):
    xml, export = (next(read_sentences([saved(tmp_path, text)])) for text in (XML, EXPORT))

    assert run_on(own_corrections(xml, SentenceKey("s1")), [export])[0].changed == 1


def test_of_sentences_with_one_id_only_the_named_one_changes():
    _, after, _ = run_on(own_corrections(SENTENCE, SentenceKey("s1", 2)), [SENTENCE] * 3)
    run, first, _ = run_on(corrections_of("correct_poscat(1,2,ne)."), [SENTENCE] * 2)

    assert [sentence.tokens[1].tag for sentence in after + first] == ["NN", "NE", "NN", "NE", "NN"]
    assert list(run.ambiguities()) == [
        "s1 occurs 2 times; its facts have no hash, and apply to the first."
    ]


@pytest.mark.parametrize(
    ("misfits", "absent", "foreign"),
    [(0, 0, False), (0, 500, False), (3, 1, False), (6, 0, True), (3, 40, True)],
)
def test_a_file_that_plainly_belongs_elsewhere_is_told_from_one_with_slips(
    misfits, absent, foreign
):
    facts = [f"correct_poscat({n},{77 if n < misfits else 2},ne)." for n in range(12 + absent)]

    run, _, _ = run_on(corrections_of("\n".join(facts)), [tree(TEXT, f"s{n}") for n in range(12)])

    assert (bool(run.doubts()), run.absent_facts()) == (foreign, absent)


def test_all_published_files_parse(shared):
    paths = sorted((shared / "corrections").iterdir())
    of_test_sets = [p for p in paths if p.name.startswith("corrections") and "tiger" not in p.name]
    kinds = Counter()

    assert len(read_corrections_at(paths).files) == 12
    for corrections in (read_corrections_at([path]) for path in of_test_sets):
        kinds.update(f.kind for key in corrections.sentences() for f in corrections.facts(key))

    assert (kinds["node"], kinds["unnecessary_node"], kinds["new_root"]) == (9, 19, 5)


def test_the_published_corrections_give_the_expected_trees_and_counts(shared):
    files = ["corrections-economy.pl", "manual_heads_economy.pl"]
    corrections = read_corrections_at(shared / "corrections" / name for name in files)

    run, after, rows = run_on(corrections, read_sentences([shared / "smultron"]), "smultron")

    assert [rows[row] for row in (*PAPER_ROWS, "manual head")] == [19, 11, 9, 0, 3, 3, 1]
    assert (run.problems(), run.doubts()) == ([], [])
    with (shared / "expected" / "smultron.corrected.tsv").open() as lines:
        for sentence, row in zip(after, csv.DictReader(lines, delimiter="\t"), strict=True):
            arcs = convert(sentence, run.rules).dependencies
            assert " ".join(map(str, arcs.heads)) == row["heads_or_node"]
            assert " ".join(arcs.labels) == row["labels"]


def test_a_comment_may_reach_from_one_piece_of_a_text_into_the_next():
    pieces = ["allow_roots(1). /* one_root(1).\n", "one_root(1).\n", "*/ new_root(1,2). /*\n", "\n"]

    facts = corrections_of([*pieces, "*/"]).facts(SentenceKey("s1"))

    assert [(fact.kind, fact.line) for fact in facts] == [("allow_roots", 1), ("new_root", 3)]
    with pytest.raises(InputError, match="line 3: expected a fact, but found “/”"):
        corrections_of(pieces)


def test_facts_and_problems_are_not_held_in_memory():
    names = [f"s{n}" for n in range(2_000)]
    lines = (f"% original({name},'other').\ncorrect_lemma({name},1,neu).\n" for name in names)
    rules = load_rules("tiger")
    tracemalloc.start()
    run = CorrectionRun(corrections_of(lines), rules)
    for name in names:
        run.apply(run.meet(name), SENTENCE, SENTENCE)
    gc.collect()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert run.refused == len(names)
    assert held < 100 * len(names)
