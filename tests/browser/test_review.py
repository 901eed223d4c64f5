"""A team at work, in real browsers."""

import re

from playwright.sync_api import expect

from conversion.edits import SetPos
from tests.conftest import PASSWORD
from tests.editing import converts, hold, node, press, saved
from treebrowser.corpora.changes import commit
from treebrowser.corpora.models import Role
from treebrowser.corpora.steps import edit_step


def join(owner_page, open_as, role):
    owner_page.get_by_label("Role", exact=True).select_option(role)
    owner_page.get_by_role("button", name="Make a link").click()
    invitation = owner_page.get_by_role("row", name=f"Anyone with the link {role}")
    page = open_as(None, invitation.get_by_label("Link").input_value())
    pages_visited = page.evaluate("history.length")
    page.get_by_label("Username").fill(role)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    page.get_by_role("button", name="Create an account and join").click()
    expect(page.get_by_role("link", name="Repair")).to_be_visible()
    assert page.evaluate("history.length") == pages_visited  # Back skips the spent link
    return page


def retag(page, word, tag, version):
    node(page, word).first.click()
    press(page, "t", f"={tag}")
    expect(page.get_by_role("option").first).to_contain_text(tag)
    press(page, "Enter")
    saved(page, version)


def test_a_review_round_from_invitation_to_release(demo, owner, open_as, worker, assert_accessible):
    maintainer = open_as(owner, f"/corpora/{demo.pk}/members/")
    annotator, reviewer = (join(maintainer, open_as, role) for role in ["annotator", "reviewer"])

    reviewer.get_by_role("link", name="Failing").click()
    reviewer.locator("summary", has_text="Assign").click()
    reviewer.get_by_label("Give this list to").select_option(label="annotator")
    reviewer.get_by_label("How many").fill("1")
    assert_accessible(reviewer)
    reviewer.get_by_role("button", name="Assign the list").click()
    expect(reviewer.get_by_role("status")).to_have_text("Assigned 1 sentence to annotator.")

    def open_from(tab):
        annotator.goto(demo.get_absolute_url())
        annotator.get_by_role("link", name=tab).click()
        annotator.get_by_role("link", name="s3", exact=True).click()

    open_from("Assigned to me")
    retag(annotator, "s3_1", "APPRART", version=1)
    converts(annotator)

    reviewer.get_by_role("link", name="Review", exact=True).click()
    reviewer.get_by_role("link", name="Start with s3").click()
    expect(
        reviewer.locator(".pictures > section").last.locator("rect.highlighted").first
    ).to_be_visible()
    reviewer.wait_for_load_state()
    press(reviewer, "b", "=No article here.")
    assert_accessible(reviewer)
    press(reviewer, "Enter")
    expect(reviewer.get_by_text("Nothing waits for review")).to_be_visible()

    open_from("Sent back")
    expect(annotator.locator(".notes")).to_contain_text("No article here.")
    retag(annotator, "s3_1", "APPR", version=2)

    reviewer.reload()
    reviewer.get_by_role("link", name="s3", exact=True).click()
    expect(reviewer.get_by_text("Edited since")).to_be_visible()
    reviewer.wait_for_load_state()
    press(reviewer, "a")
    expect(reviewer.get_by_role("status")).to_have_text("Approved s3.")

    maintainer.goto(f"/corpora/{demo.pk}/releases/")
    maintainer.get_by_label("Name").fill("1.0")
    maintainer.get_by_label("Only untouched and approved").check()
    maintainer.get_by_role("button", name="Make the release").click()
    with maintainer.expect_download() as download:
        maintainer.get_by_role("link", name="demo-1.0.conllu").click()
    assert "# sent_id = s3\n" in download.value.path().read_text(encoding="utf-8")


def test_notes_and_decisions_by_keyboard(demo, make_user, open_as, assert_accessible):
    reviewer = make_user("reviewer", demo)
    page = open_as(reviewer, demo.sentences().get(name="s1").get_absolute_url())
    notes = page.locator("#record .notes")

    press(page, "m", "=an idiom", "Shift+Enter", "=says the source")
    assert_accessible(page)
    press(page, "Enter")
    expect(notes).to_contain_text(re.compile(r"reviewer wrote.*an idiom\nsays the source", re.S))
    press(page, "a")
    expect(notes).to_contain_text("reviewer accepted it unchanged")
    press(page, "s", "=never mind", "Escape")
    expect(page.locator("#ask-set-aside")).to_be_hidden()
    page.get_by_label("Assigned to").select_option(label="reviewer")
    expect(notes).to_contain_text("assigned it to reviewer")
    press(page, "s", "ControlOrMeta+a", "=a headline", "Enter")
    expect(page.get_by_role("button", name="Bring back")).to_be_visible()
    assert demo.sentences().get(name="s1").aside_reason == "a headline"


def test_a_reason_outlives_an_edit_by_someone_else(demo, owner, make_user, open_as):
    sentence = demo.sentences().get(name="s1")
    page = open_as(make_user("colleague", demo, Role.ANNOTATOR), sentence.get_absolute_url())
    press(page, "s", "=a long reason")
    commit(demo, [edit_step(sentence, [SetPos("s1_1", "XY")])], owner)
    press(page, "Enter")
    expect(page.locator("#alert")).to_contain_text("owner changed it meanwhile")
    saved(page, 1)
    expect(page.locator("#ask-set-aside textarea")).to_have_value("a long reason")
    press(page, "Enter")
    expect(page.get_by_role("button", name="Bring back")).to_be_visible()


def test_an_edit_is_shown_and_approved_without_waiting_for_the_history(demo, owner, open_as):
    sentence = demo.sentences().get(name="s1")
    page = open_as(owner, sentence.url_at(sentence.tree.tokens[0].id))
    expect(page.get_by_label("Assigned to")).to_be_visible()
    release = hold(page, "**/record/")
    press(page, "l", "=ng", "Enter")
    expect(page.get_by_role("button", name="Approve")).to_be_visible()
    press(page, "a")
    expect(page.get_by_role("button", name="Withdraw approval")).to_be_visible()
    release()
    expect(page.locator("#record")).to_contain_text(re.compile("approved.*→ NG", re.S))
