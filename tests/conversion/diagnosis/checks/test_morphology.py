from pathlib import Path

import pytest

import conversion
from conversion.diagnosis.checks.agreement import disagreements
from conversion.diagnosis.checks.lemmas import wrong_lemmas
from conversion.diagnosis.report import Report
from conversion.diagnosis.survey import Survey
from conversion.edits import SetForm, SetLemma, SetMorph, perform
from conversion.progress import SILENT
from conversion.schemes.rulefiles import load_rules
from conversion.trees.hierarchy import Hierarchy
from tests.trees import tree

DEMO = Path(conversion.__file__).parent.parent / "fixtures" / "demo.xml"
OTHER_ARTICLE = {"der": "das", "die": "dem", "das": "die", "den": "des", "dem": "die"}


def converting_demo():
    return [s for s in conversion.read(DEMO) if not conversion.convert(s).failures]


def found(sentence):
    hierarchy = Hierarchy(sentence)
    return [(v.code, v.node) for v in (*disagreements(hierarchy), *wrong_lemmas(hierarchy))]


def test_the_audit_finds_five_wrong_articles_and_five_wrong_lemmas_in_the_demo():
    sentences, planted = converting_demo(), set()
    with_article = [n for n, s in enumerate(sentences) if s.tokens[0].form.lower() in OTHER_ARTICLE]
    for n in with_article[:5]:
        word = sentences[n].tokens[0]
        wrong = SetForm(word.id, OTHER_ARTICLE[word.form.lower()].title())
        sentences[n] = conversion.edit(sentences[n], wrong)
        planted.add(word.id)
    for n, tag in zip(with_article[5:], ["NN", "VVFIN", "ART", "NN", "VVFIN"], strict=False):
        word = next(token for token in sentences[n].tokens if token.tag[::2] == tag[::2])
        sentences[n] = conversion.edit(sentences[n], SetLemma(word.id, "singen"))
        planted.add(word.id)
    rules = load_rules("tiger")
    report = Report(rules, SILENT)
    report.add(Survey.of(sentences, rules), len(sentences))
    rows = list(report.rows())
    assert len(planted) == 10
    assert planted <= {row.node for row in rows[:15]}


def test_any_other_gender_or_case_of_an_article_in_the_demo_is_found():
    planted = 0
    for sentence in converting_demo():
        for word in (token for token in sentence.tokens if token.tag == "ART"):
            case, number, gender = word.morph.split(".")
            other_case = f"{'Nom' if case == 'Acc' else 'Acc'}.{number}.{gender}"
            other_gender = f"{case}.{number}.{'Masc' if gender == 'Neut' else 'Neut'}"
            for morph in [other_case] if gender == "*" else [other_case, other_gender]:
                wrong = conversion.edit(sentence, SetMorph(word.id, morph))
                assert word.id in [node for _, node in found(wrong)], (wrong.text, morph)
                planted += 1
    assert planted > 100


@pytest.mark.parametrize(
    ("text", "morphology", "expected"),
    [
        ("[PP mit/APPR/AC Holz/NN/NK ]", "-- Acc.Sg.Neut", ("case-against-preposition", "s1_2")),
        ("[S Anna/NE/SB ruft/VVFIN/HD ]", "Acc.Sg.Fem --", ("case-against-function", "s1_1")),
        (
            "[S Er/PPER/SB rief/VVFIN/HD ]",
            "3.Nom.Sg.Masc 1.Sg.Past.Ind",
            ("subject-against-verb", "s1_1"),
        ),
        ("[NP das/ART/NK Baum/NN/HD ]", "-- MASK", ("agreement", "s1_1")),
        (
            "[NP die/ART/NK alte/ADJA/NK Tür/NN/NK ]",
            "Nom.Sg.Fem Pos.Acc.Sg.Fem Nom.Sg.Fem",
            ("agreement", "s1_2"),
        ),
    ],
)
def test_morphology_is_held_against_its_place(text, morphology, expected):
    edits = [SetMorph(f"s1_{n}", morph) for n, morph in enumerate(morphology.split(), 1)]
    assert found(perform(tree(text), edits).sentence) == [expected]


def fits(written):
    word, _, lemma = written.rpartition("/")
    return not found(perform(tree(word), [SetLemma("s1_1", lemma)]).sentence)


def test_irregular_forms_and_all_conventions_of_lemmas_pass():
    written = r"""
        ging/VVFIN/gehen aufgestanden/VVPP/aufstehen zog/VVFIN/ziehen gegessen/VVPP/essen
        nimmt/VVFIN/nehmen dächte/VVFIN/denken wusste/VVFIN/wissen weiß/VVFIN/wissen
        geschnitten/VVPP/schneiden anzurufen/VVIZU/anrufen fing/VVFIN/an#fangen traf/VVFIN/treffen
        wird/VAFIN/werden%passiv gewesen/VAPP/sein möchte/VMFIN/mög~en sammle/VVFIN/sammeln
        erschrak/VVFIN/erschrecken saß/VVFIN/sitzen tut/VVFIN/tun hält/VVFIN/halten
        Häusern/NN/Haus Museen/NN/Museum Themen/NN/Thema Kaufleute/NN/Kaufmann Visa/NN/Visum
        Lehrerinnen/NN/Lehrerin Ergebnisse/NN/Ergebnis Beamten/NN/Beamter Säle/NN/Saal
        Arbeitskräfte/NN/Arbeit\s#kraft Flusses/NN/Fluß Stiften/NN/Stift|Stiften Xyz/NN/<unknown>
        besseren/ADJA/gut dunkle/ADJA/dunkel teure/ADJA/teuer höchste/ADJA/hoch neuen/ADJA/neu
        Die/ART/der die/ART/d einem/ART/eine ihm/PPER/er uns/PRF/#refl ihre/PPOSAT/sie
        im/APPRART/in-der dass/KOUS/daß gerne/ADV/gern 12/CARD/@card@ z./APPRART/zu
    """
    assert [each for each in written.split() if not fits(each)] == []


def test_a_verb_s_lemma_may_include_its_particle():
    sentence = perform(tree("fängt/VVFIN an/PTKVZ"), [SetLemma("s1_1", "anfangen")]).sentence
    assert found(sentence) == []
    assert not fits("fängt/VVFIN/anfangen")


def test_a_plural_is_not_its_own_lemma():
    edits = [SetLemma("s1_1", "Berge"), SetMorph("s1_1", "Nom.Pl.Masc")]
    assert found(perform(tree("Berge/NN"), edits).sentence) == [("lemma-against-form", "s1_1")]


def test_wrong_lemmas_are_found():
    written = """
        ging/VVFIN/geben fährt/VVFIN/fährt gekauft/VVPP/verkaufen laufen/VVINF/liefen
        Häuser/NN/Hase Stadt/NN/Staat Brücke/NN/Brücken alten/ADJA/alten alte/ADJA/kalt
        die/ART/ein eine/ART/der mit/APPR/von ist/VAFIN/haben ihm/PPER/Haus
    """
    assert [each for each in written.split() if fits(each)] == []


@pytest.mark.parametrize(
    "name", ["formats/tiger-morphology.xml", "formats/tiger-v4-with-tables.export", "smultron"]
)
def test_real_morphology_and_lemmas_raise_no_alarm(shared, name):
    alarms = [each for sentence in conversion.read(shared / name) for each in found(sentence)]
    # Errors of the sample: a dative labelled OA, and the lemmas of two misspelt words.
    errors = ("s260_", "s300_11", "s302_8")
    assert [node for _, node in alarms if not node.startswith(errors)] == []
