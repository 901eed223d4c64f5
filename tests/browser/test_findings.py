import pytest
from playwright.sync_api import expect

from conversion.edits import SetPos
from tests.findings.planting import audit_with, finding
from tests.toy_treebank import headless, mistagged, toy_treebank


@pytest.fixture
def corpus(make_corpus):
    failing = [headless(word, f"f{n}") for n, word in enumerate(["gut", "leise", "schnell"])]
    return make_corpus(*failing, mistagged("m1"), *toy_treebank(120))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_from_a_group_to_a_single_repair(open_as, owner, corpus, worker, assert_accessible, scheme):
    page = open_as(owner, f"/corpora/{corpus.pk}/groups/", color_scheme=scheme)
    group = page.get_by_role("link", name="Label the ADJD HD", exact=True)
    expect(group).to_be_visible(timeout=30_000)  # once the audit has ended
    assert_accessible(page)
    group.click()
    page.get_by_label("Tick all").check()
    page.get_by_label("Label “leise” HD").uncheck()
    assert_accessible(page)
    with page.expect_navigation():
        page.get_by_role("button", name="Apply 2 repairs").click()
    (left,) = corpus.failures()
    assert left.sentence.name == "f1"

    page.goto(left.sentence.get_absolute_url())
    page.locator(".repair").first.hover()
    expect(page.locator("#previewing")).to_be_visible()
    assert_accessible(page)
    page.keyboard.press("1")
    expect(page.locator("#verdict")).to_contain_text("converts")
    assert corpus.failing_count() == 0


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_finding_is_dismissed_and_repaired(
    open_as, owner, corpus, worker, assert_accessible, scheme
):
    page = open_as(owner, f"/corpora/{corpus.pk}/findings/", color_scheme=scheme)
    start = page.get_by_role("link", name="Work through them")
    expect(start).to_be_visible(timeout=30_000)
    assert_accessible(page)
    start.click()
    panel = page.locator("#suggestions")
    expect(panel).to_contain_text("“die” stands before “Bank”, so it is an article.")
    assert_accessible(page)
    page.keyboard.press("k")
    panel.get_by_role("button", name="Bring back").click()
    panel.get_by_role("button", name="Tag “die” ART").click()
    expect(page.locator("#record")).to_contain_text("PRELS → ART")
    expect(panel).to_be_hidden()


def article_in(name, **options):
    return finding(name, SetPos(f"{name}_4", "ART"), **options)


def test_deciding_in_the_list_moves_nothing(open_as, owner, make_corpus, assert_accessible):
    names = [f"m{n}" for n in range(20)]
    corpus = make_corpus(*map(mistagged, names))
    audit_with(corpus, *map(article_in, names))
    page = open_as(owner, f"/corpora/{corpus.pk}/findings/")
    dismissed, repaired = (page.locator(".findings > li").nth(n) for n in (12, 13))
    repaired.scroll_into_view_if_needed()
    place, scrolled = repaired.bounding_box(), page.evaluate("scrollY")
    dismissed.get_by_role("button", name="Dismiss").dblclick()
    repaired.get_by_role("button", name="Apply").click()
    expect(repaired.get_by_role("button", name="Undo")).to_be_focused()
    expect(page.locator("#status")).to_have_text("Open 18 Dismissed 1")
    assert (repaired.bounding_box(), page.evaluate("scrollY")) == (place, scrolled)
    assert scrolled > 500
    assert_accessible(page)
    page.keyboard.press("Enter")
    dismissed.get_by_role("button", name="Bring back").click()
    expect(page.locator("#status")).to_have_text("Open 20 Dismissed 0")


def test_a_colleague_finds_an_exception_unticked(open_as, owner, make_corpus, make_user):
    corpus = make_corpus(*map(mistagged, "abc"))
    audit_with(corpus, *(article_in(name, confident=name != "c") for name in "abc"))
    path = f"/corpora/{corpus.pk}/groups/cases/?of=findings&cause=An+unlikely+PRELS"
    path += "&repair=Tag+the+PRELS+ART"
    page = open_as(owner, path)
    with page.expect_response("**/tick/"):
        page.locator("[name=case]").first.uncheck()
    other = open_as(make_user("annotator", corpus), path)
    expect(other.locator(".case").first).to_contain_text("Left out by owner.")
    for label in "Apply 1 repair", "Apply 2 repairs", "Apply 3 repairs":
        expect(other.locator(".apply button")).to_have_text(label)
        other.get_by_label("Tick all").click()
    expect(other.locator(".apply button")).to_be_disabled()
