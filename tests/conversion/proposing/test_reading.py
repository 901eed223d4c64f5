import textwrap
import unicodedata

import pytest

from conversion.errors import InputError
from conversion.files.sources import find_sources
from conversion.limits import MAX_TOKENS
from conversion.progress import Notes
from conversion.proposing import needs_proposing, read_givens
from conversion.proposing.given import OPEN
from conversion.schemes.rulefiles import load_rules
from tests.proposing import conll
from tests.trees import tiger_xml, tree

HEADING = "Neue Brücke"
PARAGRAPH = (
    "Dr. Öztürk baut z.B. am 1.5.2031 eine Brücke über den Fluss, weil die alte Fähre zu langsam "
    "ist. Sie sagt: „Das schaffen wir!“ Die Straßen- und Wegekarte gilt ab dem 3. Mai."
)
SENTENCES = [
    HEADING,
    "Dr. Öztürk baut z.B. am 1.5.2031 eine Brücke über den Fluss , weil die alte Fähre zu "
    "langsam ist .",
    "Sie sagt : „ Das schaffen wir ! “",
    "Die Straßen- und Wegekarte gilt ab dem 3. Mai .",
]


def texts(givens):
    return [given.sentence.text for given in givens]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_in_the_encodings_and_line_ends_that_users_save(read, encoding, line_end):
    text = f"{HEADING}\n\n{PARAGRAPH}\n".replace("\n", line_end)
    givens = read(text, encoding=encoding)
    assert texts(givens) == SENTENCES
    assert [given.tokens[0].id for given in givens] == ["s1_1", "s2_1", "s3_1", "s4_1"]


@pytest.mark.parametrize("width", [*range(30, 100, 3), 1000])
def test_wrapped_lines_change_nothing_and_a_heading_stays_apart(read, width):
    assert texts(read(f"{HEADING}\n{textwrap.fill(PARAGRAPH, width)}")) == SENTENCES


def test_lines_without_full_stops_are_sentences_where_their_first_words_show_it(read):
    lines = ["Der Hund bellt laut", "Die Katze schläft ein", "Wir sehen den kleinen", "Vogel"]
    assert texts(read("\n".join(lines))) == [*lines[:2], "Wir sehen den kleinen Vogel"]


def test_words_that_a_line_end_breaks_are_whole_again(read):
    text = "Die Bürger-\nmeisterin plant die Nord-\nSüd-Bahn für Ost-\nund Westdeutschland."
    whole = "Die Bürgermeisterin plant die Nord-Süd-Bahn für Ost- und Westdeutschland ."
    assert texts(read(unicodedata.normalize("NFD", text))) == [whole]


def test_one_endless_line_is_cut_only_between_sentences(read):
    assert (
        texts(read("Der kleine Hund bellt laut. " * 700)) == ["Der kleine Hund bellt laut ."] * 700
    )


def test_text_without_any_full_stop_stays_within_the_limit(read):
    assert [len(given.tokens) for given in read("und " * (MAX_TOKENS + 5))] == [MAX_TOKENS, 5]


@pytest.mark.parametrize(
    "text",
    [
        "1990 war ein sehr gutes Jahr für uns",
        "1 Kind spielt hier im großen Garten .\n2 Kinder spielen dort am kleinen Bach .",
        "1 Wir warten am Montag im Saal\n2 Wir warten am Freitag im Hof",
        "(Von Anna) Es regnet",
        "(Foto: Anna)\n(1) Es regnet (oft).\n(2) Es schneit.",
        "# text ist ein Wort",
    ],
)
def test_prose_that_begins_like_another_format(read, text):
    assert " ".join(texts(read(text))).replace(" ", "") == "".join(text.split())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"%PDF-1.7\nabc", "PDF"),
        (b"{\\rtf1 Hallo}", "RTF"),
        (b"<!DOCTYPE html><p>Hallo</p>", "HTML"),
        (b"\x7fELF\x02\x01\x01\x00\x00", "no text"),
        (b"Der\tDT\nHund\tSUB\nbellt\tVER\n", "a table, but neither CoNLL nor words with"),
        (b"Der;ART\nHund;NN\n.;$.\n", "a table, but neither CoNLL nor words with"),
        (b"Mein Text\nDer\tART\nHund\tNN\n", "line 1: “Mein Text” is not a word with its tag"),
        (b"Der\tART\nHund\nbellt\tVVFIN\n", "line 2: “Hund” is not a word with its tag"),
        ("Ja.\nEs wäre schön.".encode("mac-roman"), "line 2: the umlauts .* likely mac-roman"),
        ("Es wäre schön.".encode("cp850"), "line 1: the umlauts .* likely cp850"),
        ("Es regnet.".encode("utf-16-be"), "UTF-16 without a byte-order mark"),
        (b"Gut.\n" + b"a" * 501, "line 2: a word has over 500"),
        (conll("Er/PPER/7/SB lacht/VVFIN/0/--").encode(), "line 1: the head is “7”"),
        (conll("Er/PPER/2/nsubj lacht/VVFIN/0/root").encode(), "Universal Dependencies"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_foreign_name_is_no_garbled_umlaut(read):
    assert texts(read("Hašek kam.\n\nSchön.", encoding="cp1252")) == ["Hašek kam .", "Schön ."]


@pytest.mark.parametrize(
    ("token", "between", "sentence"),
    [
        ("{0}\t{1}", "\n", "{}\n\n"),
        ("{0}\t{1}", "\r\n", "{}\r\n"),
        ("{0} {1}", "\n", "{}\n\n\n"),
        ("{0}\t{1}\t<unknown>", "\n", "<p>\n{}\n</p>\n"),
        ("{0}\t{1}", "\n", '<s id="x">\n{}\n</s>\n'),
        ("{0}\t{1}", "\n", "# from: a book\nWort\tTag\n{}\n\n"),
        ("{0}/{1}", " ", "{}\n"),
        ("{0}_{1}", " ", "{} "),
    ],
)
def test_a_taggers_output_keeps_its_words_and_tags(read, token, between, sentence):
    sentences = [
        "1990/CARD kam/VVFIN Müller/NE ./$.",
        '"/$( Geh/VVIMP !/$. "/$( ,/$, rief/VVFIN er/PPER ./$.',
        '"/$( Nr./NN #/XY 1/2/CARD ?/$. "/$(',
        "Ja/PTKANT",
    ]
    tokens = [[word.rsplit("/", 1) for word in text.split()] for text in sentences]
    written = (between.join(token.format(*word) for word in words) for words in tokens)
    givens = read("".join(map(sentence.format, written)))
    assert [[[t.form, t.tag] for t in given.tokens] for given in givens] == tokens
    assert [given.id for given in givens] == ["s1", "s2", "s3", "s4"]
    assert {t.lemma for given in givens for t in given.tokens} == {None}


def test_a_taggers_lemmas_and_sentence_boundaries_are_kept(read):
    first, second = read("Ja\tPTKANT\tja\n!\t$.\t!\nKomm\tVVIMP\tkommen\n\n3\tCARD\t@card@\n")
    assert [t.lemma for t in (*first.tokens, *second.tokens)] == ["ja", "!", "kommen", None]


@pytest.mark.parametrize(("sign", "between"), [("\t", "\n"), (" ", "\n"), ("/", " "), ("_", " ")])
def test_a_taggers_output_may_begin_with_a_bracket(read, sign, between):
    words = ["(/$(", "dpa/NE", ")/$(", "Es/PPER", "regnet/VVFIN"]
    assert texts(read(between.join(words).replace("/", sign))) == ["( dpa ) Es regnet"]


def test_where_lines_are_sentences_one_word_is_a_sentence_too(read):
    text = "Politik/NN\nBerlin/NE\nEs/PPER regnet/VVFIN\nJa/PTKANT\nNein/PTKANT\n"
    assert texts(read(text)) == ["Politik", "Berlin", "Es regnet", "Ja", "Nein"]


def test_the_byte_order_marks_of_concatenated_files_are_in_no_word(read):
    assert texts(read("\ufeffEs\tPPER\nregnet\tVVFIN\n\n" * 2)) == ["Es regnet"] * 2


def test_ud_far_down_in_a_file_is_refused_too(read):
    text = conll(*["Er/PPER/2/sb lacht/VVFIN/0/ROOT"] * 250, "Er/PPER/2/nsubj lacht/VVFIN/0/root")
    with pytest.raises(InputError, match="line 751: these are Universal"):
        read(text)


def test_spacys_spelling_is_read_as_tigers(read):
    (given,) = read(conll("Er/PPER/2/sb lacht/VVFIN/2/ROOT ./$./2/punct"))
    assert [token.label for token in given.tokens] == ["SB", "--", "--"]
    assert (given.heads, given.needs_model) == ((2, 0, 2), False)


def test_spacys_white_space_is_no_word(read):
    sentences = (
        "Er/PPER/3/sb _/_SP/1/dep lacht/VVFIN/0/ROOT _/_SP/3/dep ./$./4/punct",
        "_/_SP/0/ROOT",
    )
    (given,) = read(conll(*sentences).replace("\t_\t_\t_\t_SP", "\t \t \tSPACE\t_SP"))
    assert (given.sentence.text, given.heads) == ("Er lacht .", (2, 0, 2))


def test_a_contraction_that_conllu_has_split_is_one_word_again(read):
    rows = conll("Er/PPER ist/VAFIN in/APPR dem/ART Haus/NN")
    (given,) = read(rows.replace("3\t", "3-4\tim" + "\t_" * 8 + "\n3\t"))
    assert given.sentence.text == "Er ist im Haus"
    assert [token.tag for token in given.tokens] == ["PPER", "VAFIN", OPEN, "NN"]


def test_a_sentence_without_an_id_takes_none_that_another_has(read):
    givens = read("# sent_id = s2\n" + conll(*["Er/PPER/2/SB lacht/VVFIN/0/--"] * 3))
    assert [given.id for given in givens] == ["s2", "s3", "s4"]


@pytest.mark.parametrize(("labels", "noted"), [(("det", "subj"), True), (("nk", "sb"), False)])
def test_labels_of_other_guidelines_are_pointed_out(tmp_path, labels, noted):
    text = conll("Das/ART/2/{} Haus/NN/3/{} brennt/VVFIN/0/root".format(*labels))
    (tmp_path / "input").write_text(text, encoding="utf-8")
    list(
        read_givens(find_sources([tmp_path / "input"]), load_rules("tiger"), None, notes := Notes())
    )
    assert ("such as DET and SUBJ, are not those of the tiger" in "".join(notes.notes)) == noted


def test_heads_that_only_fill_a_taggers_column_are_not_given(read):
    (given,) = read(conll("Er/PPER/0 lacht/VVFIN/1 heute/ADV/2 sehr/ADV/3 laut/ADJD/4"))
    assert given.heads == ()
    (short,) = read(conll("Komm/VVIMP/0 her/PTKVZ/1"))
    assert short.heads == (0, 1)


def test_no_sentence_gets_the_id_that_a_later_one_has(read):
    row = "1\tJa\t_\t_\tITJ\t_\t_\t_\t_\t_\n\n"
    givens = read(f"{row}# sent_id = s1\n{row}{row}# sent_id = s4\n{row}")
    assert [given.id for given in givens] == ["s2", "s1", "s5", "s4"]


def test_ids_lemmas_and_morphology_are_kept(read):
    text = (
        "# sent_id = rede-7\n"
        "1\tIhn\ter\tPRON\tPPER\tCase=Acc|Number=Sing\t_\t_\t_\t_\n"
        "2\tsah\t_\tVERB\t_\tmorph=3.sg.past.ind\t0\t_\t_\t_\n"
    )
    (given,) = read(text)
    first, second = given.tokens
    assert (given.id, first.id, first.lemma, second.lemma) == ("rede-7", "rede-7_1", "er", None)
    assert (first.attributes, second.morph) == ({"case": "Acc", "number": "Sg"}, "3.Sg.Past.Ind")
    assert (second.tag, given.heads, given.needs_model) == (OPEN, (None, 0), True)


def test_a_parsers_columns_of_conll09_count(read):
    row = "{}\t{}\t_\t_\t_\t{}\t_\t_\t-1\t{}\t_\t{}\t_\t_\n".format
    (given,) = read(row(1, "Er", "PPER", 2, "SB") + row(2, "lacht", "VVFIN", 0, "--"))
    assert (given.tokens[0].tag, given.tokens[0].label, given.heads) == ("PPER", "SB", (2, 0))


@pytest.mark.parametrize(
    ("content", "needed"),
    [
        ("Es regnet.", True),
        (conll("Er/PPER/2/SB lacht/VVFIN/0/--"), True),
        ("(S (PPER Er) (VVFIN lacht))", True),
        ("(S (PPER-SB Er) (VVFIN-HD lacht))", False),
        (tiger_xml(tree("[S Er/PPER/SB lacht/VVFIN/HD ]")), False),
    ],
)
def test_only_trees_with_labels_need_no_proposing(tmp_path, content, needed):
    (tmp_path / "input").write_text(content, encoding="utf-8")
    assert needs_proposing(*find_sources([tmp_path / "input"])) == needed
