"""Does what docs/walk.md tells its reader to do. To renew that page's pictures:

PICTURES=docs/pictures scripts/test tests/browser/test_walk.py
"""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.editing import centre, converts, node, press, saved

WALK = Path(__file__).parents[2] / "docs/walk.md"
LAPTOP = {"width": 1366, "height": 768}


@pytest.fixture
def page(open_as, admin_user, demo, worker):
    return open_as(admin_user, viewport=LAPTOP)


@pytest.fixture
def picture(page, tmp_path):
    folder = Path(os.environ.get("PICTURES", tmp_path))
    return lambda name: page.screenshot(path=folder / f"{name}.png", animations="disabled")


def test_from_the_first_failure_to_a_release(page, picture):
    page.get_by_role("heading", name="demo").click()
    repair_the_first_failure(page, picture)
    repair_a_group(page, picture)
    repair_the_rest(page, picture)
    apply_findings(page, picture)
    look_at_ud(page, picture)
    released = release(page)
    assert released.count("# sent_id = ") == 80
    assert re.search(r"```conllu\n(.*?)```", WALK.read_text("utf-8"), re.S)[1] in released


def repair_the_first_failure(page, picture):
    page.get_by_role("button", name="Next failing sentence").click()
    arrive(page, "s3")
    expect(page.locator(".failure")).to_contain_text("PP has no head")
    expect(page.locator(".repair").first).to_contain_text("Tag “Während” APPR")
    picture("failure")
    press(page, "1")
    converts(page)


def repair_a_group(page, picture):
    follow(page, "Repair", "Groups", "Label the APPRART AC")
    apply = page.get_by_role("button", name="Apply 4 repairs")
    expect(apply).to_be_enabled()
    page.wait_for_load_state("networkidle")
    picture("group")
    apply.click()
    expect(page.get_by_role("button", name="Undo it")).to_be_visible()


def repair_the_rest(page, picture):
    follow(page, "Repair")
    page.get_by_role("button", name="Next failing sentence").click()
    arrive(page, "s11")
    expect(page.locator(".repair").first).to_contain_text("Guess")
    press(page, "r")
    node(page, "s11_501").click()
    expect(page.locator("#picker li strong").first).to_have_text("RC")
    picture("reattach")
    press(page, "Enter")

    go_on(page, "s17")
    suggestion(page, "Label “aus” SVP")
    go_on(page, "s22")
    suggestion(page, "Turn MPN “Bad Tölz” into PN")
    go_on(page, "s31")
    suggestion(page, "PP “im Zug” and “vergessen” under a new VP")
    go_on(page, "s32")
    press(page, "h")
    page.mouse.click(*centre(page.locator(".form").get_by_text("oben", exact=True)))
    go_on(page, "s34")
    suggestion(page, "Tag “Essen” NN")
    go_on(page, "s42")
    suggestion(page, "Drop the edge from S “trank dort einen Kaffee”")
    go_on(page, "s48")
    suggestion(page, "Remove AVP “dann”")
    go_on(page, "s54")
    suggestion(page, "Allow several roots")
    go_on(page, "s59")
    node(page, "s59_502").click()
    press(page, "o")
    saved(page, 1)
    node(page, "s59_503").drag_to(node(page, "s59_502"))
    expect(page.locator("#picker li strong").first).to_have_text("MO")
    press(page, "Enter")
    converts(page)


def apply_findings(page, picture):
    follow(page, "Repair", "Findings")
    rows = page.locator(".findings > li")
    expect(rows.first).to_be_visible()
    picture("findings")
    for repair in "Label NP “den Bus” OA", "Tag “den” ART", "Move PP “mit einem feuchten Tuch”":
        row = rows.filter(has_text=repair)
        row.get_by_role("button", name="Apply").click()
        expect(row.get_by_role("button", name="Undo")).to_be_visible()
    name = rows.filter(has_text="“Isar” is tagged NE")
    name.get_by_role("button", name="Dismiss").click()
    expect(name.get_by_role("button", name="Bring back")).to_be_visible()


def look_at_ud(page, picture):
    follow(page, "Repair")
    page.get_by_placeholder("Go to id").fill("s3")
    press(page, "Enter")
    arrive(page, "s3")
    press(page, "U")
    expect(page.locator("#stage")).to_contain_text("nsubj:pass")
    picture("ud")


def release(page):
    follow(page, "Export", "Releases")
    page.get_by_label("Name").fill("1.0")
    page.get_by_role("button", name="Make the release").click()
    expect(page.get_by_text("No sentence is left out.")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("row", name="Universal Dependencies").get_by_role("link").click()
    return download.value.path().read_text(encoding="utf-8")


def follow(page, *links):
    for name in links:
        page.get_by_role("link", name=name, exact=True).first.click()


def arrive(page, sentence):
    expect(page.get_by_role("heading", level=1)).to_have_text(sentence)
    page.wait_for_load_state()


def go_on(page, sentence):
    converts(page)
    press(page, "n")
    arrive(page, sentence)


def suggestion(page, words):
    page.locator(".repair").filter(has_text=words).first.click()
