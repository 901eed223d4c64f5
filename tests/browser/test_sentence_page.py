"""What the sentence page says is true, after a failed request or a new login, and on a phone."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.editing import choose, converts, log_in, press, saved, unsaved
from tests.trees import tree
from treebrowser.corpora.selections import select

FAILING = "[S Es/PPER/SB ist/VAFIN/HD [AP/PD sehr/ADV/MO kalt/ADJD/MO ] ]"
SOUND = "[S " + "Donaudampfschifffahrtsgesellschaft/NN/MO " * 12 + "regnet/VVFIN/HD ]"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


@pytest.fixture
def corpus(live_server, make_corpus):
    texts = [FAILING, SOUND, FAILING, SOUND]
    return make_corpus(*(tree(text, f"s{number}") for number, text in enumerate(texts, 1)))


@pytest.fixture
def page(open_as, owner, corpus):
    return open_as(owner, f"{corpus.get_absolute_url()}?id=s1")


def is_at(page, name):
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    expect(page.locator("#stage svg")).to_be_visible()


def test_failing_stands_only_beside_a_sentence_that_fails(page, corpus):
    expect(page.get_by_text("1 of 2 · Failing")).to_be_visible()
    next_button = page.locator("#next").bounding_box()
    press(page, "Shift+Digit2", "l", "=hd", "Enter")
    converts(page)
    expect(page.get_by_text("1 of 2 · Failing")).to_be_hidden()
    assert page.locator("#next").bounding_box() == next_button
    page.goto(f"{corpus.get_absolute_url()}?id=s2")
    expect(page.locator(".toolbar")).not_to_contain_text("Failing")


def test_next_follows_the_list_that_a_sentence_was_opened_from(open_as, owner, corpus):
    keys = [corpus.sentences().get(name=name).pk for name in ("s4", "s2")]
    page = open_as(owner, select(corpus, "Long ones", keys).get_absolute_url())
    page.get_by_role("button", name="Work through this list").click()
    is_at(page, "s4")
    expect(page.locator("#place")).to_have_text("1 of 2 · Long ones")
    menu, fields = page.get_by_text("Show", exact=True), page.locator("[data-option=fields]")
    menu.click()
    fields.click()
    expect(fields).to_have_attribute("aria-pressed", "true")
    press(page, "n")
    is_at(page, "s2")
    expect(page.locator("#place")).to_have_text("2 of 2 · Long ones")
    menu.click()
    expect(fields).to_have_attribute("aria-pressed", "true")
    press(page, "Escape")
    expect(fields).to_be_hidden()


def test_suggestions_that_fail_to_load_say_so_and_load_again(page):
    page.route("**/suggestions/**", lambda route: route.abort())
    page.reload()
    expect(page.locator("#suggestions")).to_contain_text("could not be loaded. No connection")
    page.unroute("**/suggestions/**")
    page.get_by_role("button", name="Load them again").click()
    expect(page.locator(".repair").first).to_be_visible()


def test_next_goes_on_through_the_login(page):
    Session.objects.all().delete()
    press(page, "n")
    log_in(page, "owner")
    is_at(page, "s3")


def test_a_note_and_next_work_after_logging_in_again_in_another_tab(page, corpus):
    page.context.clear_cookies()
    press(page, "m", "=Odd", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("logged out")
    with page.context.expect_page() as opened:
        page.get_by_role("alert").get_by_role("link", name="Log in").click()
    with opened.value.expect_navigation(url="/"):
        log_in(opened.value, "owner")
    page.get_by_role("button", name="Add the note").click()
    expect(page.locator(".note-text")).to_have_text("Odd")
    press(page, "n")
    is_at(page, "s3")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def menu_fits(page, name):
    summary = page.locator("summary", has_text=name)
    summary.tap()
    menu = summary.locator("+ *").bounding_box()
    summary.tap()
    return 0 <= menu["x"] <= page.viewport_size["width"] - menu["width"]


def test_a_sentence_is_repaired_on_a_phone(open_as, owner, corpus):
    page = open_as(owner, corpus.get_absolute_url(), **PHONE)
    assert fits(page)
    expect(page.locator(".worklist .badge").first).to_be_in_viewport(ratio=1)
    assert menu_fits(page, "Assign")
    page.get_by_role("link", name="s2").tap()
    is_at(page, "s2")
    assert fits(page)
    assert menu_fits(page, "Download")
    with page.expect_navigation():  # or the next taps may land on the page that is being left
        page.get_by_role("button", name="Next failing").tap()
    page.wait_for_load_state("networkidle")  # the suggestions move the buttons below them
    page.get_by_role("button", name="Child 2").tap()
    page.locator("#inspector").get_by_role("button", name="Label").tap()
    expect(page.locator("#picker li").first).to_be_in_viewport(ratio=1)
    word, picker = (page.locator(css).bounding_box() for css in (".word.selected", "#picker"))
    assert 0 < word["y"] < picker["y"] - word["height"]
    page.context.set_offline(True)
    choose(page, "HD")
    expect(unsaved(page)).to_be_in_viewport(ratio=1)
    assert fits(page)
    page.context.set_offline(False)
    saved(page, 1)
    page.get_by_role("link", name="Compare versions").tap()
    expect(page.get_by_role("button", name="Restore")).to_be_in_viewport(ratio=1)
    assert fits(page)


def test_after_back_a_filter_shows_what_the_list_has(open_as, owner, demo):
    page = open_as(owner, demo.get_absolute_url())
    with page.expect_navigation():
        page.get_by_label("Failure code").select_option(index=1)
    page.go_back()
    expect(page.get_by_label("Failure code")).to_have_value("")
