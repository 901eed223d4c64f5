"""The scheme in the pickers, morphology by feature, and the table of tokens."""

import re

import pytest
from django.templatetags.static import static
from msgspec.structs import replace
from playwright.sync_api import expect

from conversion.files.sources import find_sources
from conversion.formats.reading import open_tree_files
from conversion.progress import SILENT
from conversion.schemes.rulefiles import load_rules
from conversion.schemes.scheme import Entry
from tests.editing import hold, press, saved, select
from tests.trees import tiger_xml, tree
from treebrowser.exchange.importing import import_corpus

SENTENCE = "[S [NP/SB Die/ART/NK Stadt/NN/NK ] baut/VVFIN/HD heute/ADV/MO ] ./$."


@pytest.fixture
def rules():
    return load_rules("tiger")


@pytest.fixture
def corpus(live_server, rules, owner, tmp_path):
    (tmp_path / "trees.xml").write_text(tiger_xml(tree(SENTENCE)), encoding="utf-8")
    files = open_tree_files(find_sources([tmp_path / "trees.xml"]))
    return import_corpus("test", rules, files, owner, SILENT)


@pytest.fixture
def page(open_as, owner, corpus):
    page = open_as(owner, f"{corpus.get_absolute_url()}?id=s1")
    select(page, "s1_1")
    return page


@pytest.fixture
def column(corpus):
    return lambda name: [getattr(token, name) for token in corpus.sentences().get().tree.tokens]


def paste(page, text):
    page.evaluate(
        """(text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            const event = new ClipboardEvent("paste", { clipboardData, bubbles: true });
            document.activeElement.dispatchEvent(event);
        }""",
        text,
    )


def test_a_value_outside_the_scheme_takes_a_second_enter_each_time(page, corpus, column):
    for version, word in enumerate(["s1_1", "s1_2"], 1):
        select(page, word)
        press(page, "t", "=ARTT")
        expect(page.locator("#picker li strong")).to_have_text(["ARTT", "ART"][: 3 - version])
        page.keyboard.down("Enter")
        page.keyboard.down("Enter")  # held
        page.keyboard.up("Enter")
        expect(page.locator("#picker-warning")).to_contain_text("Press Enter again")
        assert corpus.actions.count() == version - 1
        press(page, "Enter")
        saved(page, version)
    assert column("tag")[:2] == ["ARTT", "ARTT"]


class TestWithGuidelines:
    @pytest.fixture
    def rules(self, rules, live_server):
        entry = Entry("Kern", f"{live_server.url}{static('logo.svg')}#nk", own=True)
        return replace(rules, scheme=rules.scheme.with_entries("labels", {"NK": entry}))

    def test_a_picker_describes_a_value_and_links_to_them(self, page, corpus, assert_accessible):
        press(page, "l", "=kern")
        expect(page.get_by_role("link", name="Guidelines on NK")).to_be_visible()
        assert_accessible(page)
        with page.context.expect_page() as opened:
            press(page, "F1")
        expect(opened.value).to_have_url(corpus.rules.scheme.labels["NK"].link)
        expect(page.locator("#picker")).to_be_visible()


def test_morphology_is_picked_by_initials_arrows_and_clicks(page, column, assert_accessible):
    press(page, "M")
    expect(page.locator(".features span")).to_have_text(["case", "number", "gender"])
    assert_accessible(page)
    steps = [
        (["=nsf"], "Nom.Sg.Fem"),
        (["M", "=pl dat"], "Dat.Pl.Fem"),
        (["M", "ArrowRight", "ArrowDown", "ArrowDown", "ArrowLeft"], "Acc.Pl.Masc"),
    ]
    for version, (keys, morph) in enumerate(steps, 1):
        press(page, *keys, "Enter")
        saved(page, version)
        assert column("morph")[0] == morph
    press(page, "M")
    page.get_by_role("group", name="gender").get_by_role("button", name="*").click()
    press(page, "Enter")
    saved(page, 4)
    assert column("morph")[0] == "Acc.Pl.*"
    press(page, "M", "=3.Sg.Pres.Ind", "Enter")
    expect(page.locator("#picker-warning")).to_contain_text("is no morphology of ART")


def test_initials_follow_the_order_of_the_features(page, column):
    press(page, "W", "End", "ArrowLeft", "Enter", "Enter", "ArrowUp", "=adja", "Tab", "=dsf", "Tab")
    saved(page, 2)
    assert (column("tag")[0], column("morph")[0]) == ("ADJA", "Pos.Dat.Sg.Fem")


def test_morphology_is_carried_over_to_a_new_tag(page, column):
    press(page, "W", "End", "ArrowLeft", "=adja", "Tab", "=dsf", "Tab", "ArrowUp", "End")
    press(page, "ArrowLeft", "=art", "Tab", "Enter", "Enter")
    saved(page, 4)
    assert (column("tag")[0], column("morph")[0]) == ("ART", "Dat.Sg.Fem")


def test_a_short_sentence_stays_whole_above_the_table(page):
    page.set_viewport_size({"width": 1366, "height": 700})
    press(page, "W")
    expect(page.locator("#stage svg")).to_be_in_viewport(ratio=0.99)


def test_a_node_without_a_parent_is_not_offered_to_have_none(page):
    select(page, "s1_5")
    press(page, "r")
    expect(page.locator("#picker li strong")).to_have_text([re.compile("^(S|NP) ")] * 2)


class TestInTueba:
    @pytest.fixture
    def rules(self):
        return load_rules("tueba")

    def test_a_category_with_the_class_of_a_name_is_in_the_scheme(self, page):
        press(page, "ArrowUp", "t", "=NX=GPE", "Enter")
        saved(page, 1)
        category = page.locator("#inspector").get_by_role("button", name="Category")
        expect(category.locator(".hint")).to_have_text(re.compile("noun"))

    def test_morphology_is_written_in_letters(self, page, column):
        select(page, "s1_3")
        press(page, "M", "=3sis", "Enter")
        saved(page, 1)
        press(page, "M", "=k", "Enter")
        saved(page, 2)
        assert column("morph")[2] == "3sks"


def test_typing_through_the_table_waits_for_no_server(page, column, assert_accessible):
    release = hold(page, "**/change/**")
    press(page, "W", "=Diese", "Tab", "=dieser", "Tab", "=pdat", "Tab", "=nsf", "Tab")
    press(page, "Enter", "=rat", "Enter", "=xyz", "Escape")
    row = page.locator("#tokens tbody tr").first.locator("td")
    expect(row).to_have_text(["Diese", "dieser", "PDAT", "Nom.Sg.Fem"])
    release()
    saved(page, 5)
    assert_accessible(page)
    assert column("form") == ["Diese", "Stadtrat", "baut", "heute", "."]
    assert [column(name)[0] for name in ("lemma", "tag", "morph")] == row.all_inner_texts()[1:]
    expect(page.locator("#inspector h2")).to_contain_text("baut")
    press(page, "Control+z")
    expect(page.locator("#tokens")).not_to_contain_text("Stadtrat")
    press(page, "Escape")
    expect(page.locator("#tokens")).to_be_hidden()


def test_tabbing_on_does_not_confirm_a_typo(page, corpus, column):
    press(page, "W", "Tab", "Tab", "=ARTT", "Tab", "Tab")
    expect(page.locator("#picker-warning")).to_contain_text("Press Enter again")
    assert not corpus.actions.exists()
    press(page, "Enter")
    saved(page, 1)
    assert column("tag")[0] == "ARTT"


def test_an_answer_of_the_server_leaves_a_half_typed_cell_alone(page, column):
    release = hold(page, "**/change/**")
    press(page, "W", "ArrowRight", "=der", "Enter", "=Sta")
    release()
    saved(page, 1)
    press(page, "=dt", "Enter")
    saved(page, 2)
    assert column("lemma")[:3] == ["der", "Stadt", None]


def test_filling_clearing_and_pasting_are_one_action_each(page, corpus, column):
    press(page, "W", "End", "=nsf", "Enter", "Control+d")
    saved(page, 2)
    assert column("morph")[:3] == ["Nom.Sg.Fem", "Nom.Sg.Fem", "--"]
    press(page, "Shift+ArrowUp", "Delete")
    saved(page, 3)
    assert set(column("morph")) == {"--"}

    press(page, "Home", "ArrowRight")
    paste(page, "a\n" * 6)
    expect(page.get_by_role("alert")).to_contain_text("Nothing was pasted")
    paste(page, "der\tART\r\nStadt\tNNN\r\n")
    press(page, "Enter")
    expect(page.locator("#picker")).to_contain_text("NNN")
    assert corpus.actions.count() == 3
    press(page, "Enter")
    saved(page, 4)
    assert column("lemma")[:2] == ["der", "Stadt"]
    expect(page.locator("#tokens .unusual")).to_have_text(["NNN"])


def test_a_viewer_can_only_read_the_table(open_as, make_user, corpus):
    page = open_as(make_user("viewer", corpus), f"{corpus.get_absolute_url()}?id=s1")
    press(page, "W", "ArrowDown", "Enter", "=x", "Enter", "Delete")
    paste(page, "Dorf")
    expect(page.locator("#cursor")).to_have_text("Stadt")
    expect(page.locator("#tokens input")).to_be_hidden()
    expect(page.locator("#unsaved")).to_be_hidden()
