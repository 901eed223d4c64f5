"""Universal Dependencies on the sentence page."""

import pytest
from playwright.sync_api import expect

from tests.editing import press, saved
from tests.trees import AT_HOME, HEADLESS, TWO_SUBJECTS, trees
from treebrowser.exchange import ud_failures


@pytest.fixture
def opened(live_server, make_corpus, open_as, owner):
    def open_sentence(text, node, rules="tiger"):
        corpus = make_corpus(*trees(text), rules=rules)
        page = open_as(owner, corpus.sentences().get().url_at(node))
        expect(page.locator("#stage svg")).to_be_visible()
        return page

    return open_sentence


def shows(page, kind, *texts):
    expect(page.locator(f"#stage text.{kind}").filter(has_text=texts[0])).to_have_count(1)
    assert set(texts) <= set(page.locator(f"#stage text.{kind}").all_text_contents())


def test_one_key_switches_the_arcs_and_they_follow_edits(opened, assert_accessible):
    page = opened(AT_HOME, "s1_3")
    press(page, "U")
    shows(page, "arc-label", "case+det", "nsubj", "obj", "obl")
    shows(page, "upos", "ADP+DET", "VERB")
    expect(page.locator("#inspector")).to_contain_text("PRON")
    assert_accessible(page)

    press(page, "l", "=DA", "Enter")
    shows(page, "arc-label", "obl:arg")
    press(page, "U")
    shows(page, "arc-label", "DA", "SB")
    expect(page.locator("#stage text.upos")).to_have_count(0)


def test_ud_can_be_chosen_in_place_of_the_dependencies(opened):
    page = opened(AT_HOME, "s1_3")
    press(page, "A")
    expect(page.locator("#stage text.arc-label")).to_have_count(0)
    menu = page.get_by_text("Show", exact=True)
    menu.click()
    page.get_by_role("button", name="Universal Dependencies").press("Enter")
    shows(page, "arc-label", "nsubj", "obj")
    expect(menu).to_be_focused()


def test_overrides_show_at_once_and_can_be_taken_back(opened):
    page = opened(AT_HOME, "s1_3")
    press(page, "R", "=expl:pv", "Enter")
    shows(page, "arc-label", "expl:pv*")
    press(page, "T", "=DET", "Enter")
    shows(page, "upos", "DET*")
    press(page, "H", "=Haus", "Enter")
    expect(page.locator("#inspector button", has_text="Haus")).to_contain_text("overridden")

    press(page, "u", "u", "R", "=by the", "Enter")
    saved(page, 6)
    shows(page, "arc-label", "nsubj", "obj")
    expect(page.locator("#inspector")).not_to_contain_text("overridden")


@pytest.mark.parametrize(
    ("text", "said"),
    [(TWO_SUBJECTS, "One predicate has 2 subjects"), (HEADLESS, "the arcs are TIGER's")],
)
def test_the_panel_says_why_there_is_no_ud(opened, text, said):
    page = opened(text, "s1_1")
    press(page, "U")
    expect(page.locator("#verdict")).to_contain_text(said)


def test_a_scheme_without_ud_has_no_such_keys(opened):
    page = opened(AT_HOME, "s1_3", "tueba")
    press(page, "U", "R", "?")
    expect(page.locator("#help")).to_be_visible()
    expect(page.locator("#help")).not_to_contain_text("UD")


def test_the_download_page_waits_for_what_ud_leaves_out_of_a_large_corpus(
    live_server, make_corpus, open_as, owner, run_jobs, monkeypatch
):
    monkeypatch.setattr(ud_failures, "_WORTH_WAITING_FOR", 1)
    corpus = make_corpus(*trees(AT_HOME, TWO_SUBJECTS))
    page = open_as(owner, f"/corpora/{corpus.pk}/export/")

    page.get_by_label("Universal Dependencies").click()
    expect(page.locator("#preview")).to_contain_text("Finding what UD leaves out")
    run_jobs()

    expect(page.locator("#preview")).to_contain_text("For UD: One predicate has 2 subjects")
    expect(page.get_by_label("Universal Dependencies")).to_be_checked()


def test_a_release_warns_of_what_ud_leaves_out_and_the_editor_says_why(
    live_server, make_corpus, open_as, owner
):
    corpus = make_corpus(*trees(AT_HOME, TWO_SUBJECTS))
    laptop = {"width": 1366, "height": 768}
    page = open_as(owner, f"/corpora/{corpus.pk}/releases/", viewport=laptop)

    page.get_by_role("link", name="1 sentence that gives no valid UD").click()
    expect(page.get_by_role("button", name="Download")).to_be_in_viewport()
    page.get_by_role("link", name="s2").click()
    expect(page.locator("#verdict")).to_contain_text("One predicate has 2 subjects")
    press(page, "U")
    expect(page.locator("#verdict")).not_to_contain_text("One predicate has 2 subjects")
