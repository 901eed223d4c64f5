from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.evaluation import umlaut_accuracy
from conversion.evaluation.profiling.profiles import profile
from conversion.evaluation.spelling.normalizer import KINDS, Normalizer, bare_form
from conversion.formats.conll.table import TokenTable
from tests.conll_files import text


def normalized(sentence, *kinds, reference="", decisions=None):
    normalizer = Normalizer(
        kinds, Counter(text(sentence).forms), Counter(reference.split()), decisions or {}
    )
    return " ".join(normalizer.forms(text(sentence)))


def options(sentence, kind, reference=""):
    changes = Normalizer([kind], {}, Counter(reference.split()), {}).changes(text(sentence))
    return [change.options for change in changes]


@pytest.mark.parametrize(
    ("spelled_out", "wanted"),
    [
        ("Aerger Oel ueber FUER Haeuser", "Ärger Öl über FÜR Häuser"),
        ("Groesse heissen draussen Massstab Fussball", "Größe heißen draußen Maßstab Fußball"),
        ("geuebt Muell zuegig Gruen-Weiss", "geübt Müll zügig Grün-Weiß"),
        ("grösser", "größer"),
        ("geoeffnet nervoes reisst Muessiggang", "geöffnet nervös reißt Müßiggang"),
    ],
)
def test_umlauts_by_orthography_alone(spelled_out, wanted):
    assert normalized(spelled_out, "umlauts") == wanted


@pytest.mark.parametrize(
    "words",
    [
        "neue Israel Wasser",
        "Bauer Quelle aktuell zuerst Statue Poet Michael Koexistenz Klimaerwärmung",
        "aussehen Aussage Kreisstadt diesseits Reisstroh Geoeffekt dass bisschen Masse STRASSE",
        "weiterzuempfehlen aufrechtzuerhalten Videoequipment Boeing " + "ue" * 10_000,
        "info@mueller.de www.fuer.org",
    ],
    ids=range(5),
)
def test_words_that_are_left_alone(words):
    assert normalized(words, "umlauts") == words


def test_an_acronym_stays():
    assert normalized("AEG/NE fuer/APPR", "umlauts") == "AEG für"


def normalized_text(*sentences, reference=""):
    texts = list(map(text, sentences))
    normalizer = Normalizer(["umlauts"], profile(texts).forms, Counter(reference.split()), {})
    return [" ".join(normalizer.forms(one)) for one in texts]


def test_a_text_that_has_its_umlauts_keeps_its_names_and_loans():
    sentences = "Hoechst/NE und Mueller/NE", "Hoechst AECID Bluetooth/NN", "Es blüht"
    found = normalized_text(*sentences, reference="höchst Müller")
    assert found == ["Hoechst und Mueller", "Hoechst AECID Bluetooth", "Es blüht"]


def test_a_spelled_out_sentence_is_restored_in_a_text_that_has_its_umlauts():
    found = normalized_text("fuer/APPR Baeren/NN", "Hoechst/NE", *["für Sie"] * 30)
    assert found[:2] == ["für Bären", "Hoechst"]


def test_umlauts_and_sharp_s_are_judged_apart():
    assert normalized_text("die Strasse ist schön", "Hoechst") == [
        "die Straße ist schön",
        "Hoechst",
    ]
    assert normalized_text("die Masse ist groß", reference="Maße") == ["die Masse ist groß"]


def test_any_change_can_be_refused():
    sentence = "»/$( fuer/APPR ALLE/PIS «/$("
    decisions = {form: form for form in text(sentence).forms}
    assert normalized(sentence, *KINDS, decisions=decisions) == "» fuer ALLE «"


def test_the_reference_decides_for_its_words_and_for_words_like_them():
    assert normalized("dass Dass", "umlauts", reference="daß") == "daß Daß"
    assert normalized("Lohnabschluss", "umlauts", reference="Abschluß") == "Lohnabschluß"
    assert normalized("Strasse", "umlauts", reference="Strasse") == "Strasse"


def test_doubtful_forms_get_the_best_guess_until_they_are_decided():
    reference = "Maße Maße Masse"
    assert options("Masse", "umlauts", reference) == [("Maße", "Masse")]
    assert normalized("Masse", "umlauts", reference=reference) == "Maße"
    decided = {"reference": reference, "decisions": {"Masse": "Masse"}}
    assert normalized("Masse und Masse", "umlauts", **decided) == "Masse und Masse"


def test_unknown_names_and_foreign_words_are_doubtful():
    assert options("Mueller/NE bluetooth/FM Muehle/NN", "umlauts") == [
        ("Müller", "Mueller"),
        ("bluetooth", "blütooth"),
        (),
    ]


@pytest.mark.parametrize("pair", ["„ “", "» «", "« »", "“ ”", '" "', "`` ''", ",, ''", "<< >>"])
@pytest.mark.parametrize(
    "frame", ["{} Ja {} , sagt er", "ein {} a {} b {} c {} d", "Er : {} Ja . {}"]
)
def test_double_quotes_of_any_style(pair, frame):
    assert normalized(frame.format(*pair.split() * 2), "quotes") == frame.format(*["``", "''"] * 2)


@pytest.mark.parametrize("pair", ["‚ ‘", "› ‹", "‹ ›", "‘ ’", "' '"])
def test_single_quotes_within_double_ones(pair):
    frame = "{} ein {} Wort {} mehr {}"
    assert normalized(frame.format("»", *pair.split(), "«"), "quotes") == "`` ein ` Wort ' mehr ''"


def test_a_quote_after_a_colon_opens_even_at_the_end():
    assert normalized("Er sagte : »", "quotes") == "Er sagte : ``"


def test_apostrophes_stay():
    assert normalized("Hans ' Buch gibt 's", "quotes") == "Hans ' Buch gibt 's"


@pytest.mark.parametrize("pair", ["» «", "« »", '" "'])
def test_a_quotation_over_several_sentences(pair):
    normalizer, (opening, closing) = Normalizer(["quotes"], {}, {}, {}), pair.split()
    sentences = [f"Er nennt es {opening} gut .", "Ja .", f"Sehr gut {closing} sogar ."]
    found = [" ".join(normalizer.forms(text(sentence))) for sentence in sentences]
    assert found == ["Er nennt es `` gut .", "Ja .", "Sehr gut '' sogar ."]


def test_capitals_by_the_papers_rule():
    sentence = "»/$( NICHT/PTKNEG DAS/ART GERÄT/NN VON/APPR SONY/NE PLAY/FM AB/XY ÖFFNEN/VVINF"
    assert normalized(sentence, "caps") == "» Nicht das Gerät von SONY PLAY AB öffnen"


def test_words_that_are_not_all_capitals_stay():
    sentence = "Auf/APPR A4/NN GmbH/NN z./APPR B./NN Teil/NN IV/CARD Sie/PPER"
    assert normalized(sentence, "caps") == "Auf A4 GmbH z. B. Teil IV Sie"


def test_a_likely_acronym_is_doubtful():
    assert options("die/ART DVD/NN läuft/VVFIN", "caps") == [("DVD", "Dvd")]
    assert options("die/ART UHR/NN läuft/VVFIN", "caps", reference="Uhr") == [("Uhr", "UHR")]
    assert options("die/ART NATO/NN tagt/VVFIN", "caps") == [("Nato", "NATO")]
    assert options("die/ART NATO/NN tagt/VVFIN", "caps", reference="NATO") == [("NATO", "Nato")]


def test_formulas_and_what_nobody_can_pronounce_keep_their_capitals():
    words = "DIE/ART ISBN/NN DVD/NN CO2/NN MP3-SPIELER/NN CO2-FREIE/ADJA 20-JÄHRIGE/ADJA NR./NN"
    expected = "Die ISBN DVD CO2 MP3-Spieler CO2-freie 20-jährige Nr."
    assert normalized(words, "caps") == expected
    assert normalized("DIE ISBN UND CO2", "caps", reference="die und") == "Die ISBN und CO2"
    assert options("mit/APPR ISBN/NN", "caps") == [("ISBN", "Isbn")]
    ordinary = "STERN HALM RUHM JAHR HERBST MYTHOS RHYTHMUS STEUERN ALARM"
    assert normalized("/NN ".join([*ordinary.split(), ""]), "caps") == ordinary.title()


def test_capitals_by_the_reference_where_there_are_no_tags():
    reference = "Die Die die Straße der SPD Zeitung"
    assert normalized("DIE STRASSE DER SPD DIE WARNUNG", "caps", reference=reference) == (
        "Die Straße der SPD die Warnung"
    )
    assert normalized("bei der NATO", "caps", reference=reference) == "bei der NATO"


def test_with_neither_tags_nor_a_reference_capitals_stay_and_are_doubtful():
    assert options("DIE UHR", "caps") == [("DIE", "Die", "die"), ("UHR", "Uhr", "uhr")]
    assert normalized("DIE UHR", "caps") == "DIE UHR"


def test_capitals_and_umlauts_together():
    assert normalized("GROSSE/ADJA TUER/NN FUER/APPR", "caps", "umlauts") == "Große Tür für"


def test_a_decision_on_capitals_does_not_apply_to_umlauts_alone():
    assert normalized("TUER/NN", "umlauts", decisions={"TUER": "Tür"}) == "TÜR"


@given(
    st.lists(
        st.tuples(
            st.text("aeousAEOUSäßİẞ-ng", min_size=1) | st.sampled_from("»«\"'„:."),
            st.sampled_from(["NN", "NE", "ADV", "FM", "_"]),
        ),
        min_size=1,
    )
)
def test_only_the_spelling_ever_changes(tokens):
    forms, tags = zip(*tokens, strict=True)
    normalizer = Normalizer(KINDS, Counter(forms), {"Süße": 1, "sauen": 2, "İßos": 1}, {})
    new = normalizer.forms(TokenTable("s1", {"FORM": forms, "XPOS": tags}))
    assert list(map(bare_form, new)) == list(map(bare_form, forms))


def test_99_per_cent_on_pcc_files_that_are_not_in_the_reference(shared):
    right, tokens = umlaut_accuracy(shared / "pcc")
    assert tokens > 1_900
    assert right / tokens >= 0.99
