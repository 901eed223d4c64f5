"""Double clicks, Back, slow and broken connections and ended logins, as users meet them."""

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from conversion.edits import SetPos
from tests.conftest import PASSWORD
from tests.editing import centre, log_in, press
from tests.trees import tree
from treebrowser.corpora.changes import commit
from treebrowser.corpora.steps import edit_step
from treebrowser.review.decisions import Kind, decide


@pytest.fixture
def corpus(live_server, make_corpus, owner):
    """Its four sentences wait for review."""
    corpus = make_corpus(*(tree("[S Ja/ITJ/HD ]", f"s{n}") for n in range(1, 5)))
    for sentence in corpus.sentences():
        retag(sentence, "PTKANT", owner)
    return corpus


def retag(sentence, tag, author):
    commit(sentence.corpus, [edit_step(sentence, [SetPos(f"{sentence.name}_1", tag)])], author)


def button(page, name):
    return page.get_by_role("button", name=name)


def notice(page):
    return page.locator(".form-notice")


def review(open_as, user, corpus):
    return open_as(user, f"/corpora/{corpus.pk}/review/{corpus.sentences().get(name='s1').pk}/")


def lose_the_next_answer(page):
    def lose(route):
        route.fetch()
        route.abort()

    page.route(page.url, lose, times=1)


def test_a_double_click_makes_one_link_and_one_account(corpus, owner, open_as):
    page = open_as(owner, f"/corpora/{corpus.pk}/members/")
    button(page, "Make a link").dblclick()
    expect(page.get_by_role("status")).to_contain_text("The link is ready")
    newcomer = open_as(None, page.get_by_label("Link").input_value())
    newcomer.get_by_label("Username").fill("anna")
    for field in newcomer.get_by_label("Password").all():
        field.fill(PASSWORD)
    button(newcomer, "Create an account").dblclick()
    expect(newcomer.locator(".masthead summary")).to_have_text("anna")
    assert (corpus.invitations.count(), corpus.memberships.count()) == (0, 2)


def test_a_second_link_is_made_on_purpose(corpus, owner, open_as):
    page = open_as(owner, f"/corpora/{corpus.pk}/members/")
    for number in 1, 2:
        page.get_by_label("For", exact=True).fill("anna")
        button(page, "Make a link").click()
        expect(page.get_by_label("Link")).to_have_count(number)
        expect(page.get_by_label("For", exact=True)).to_be_empty()


def test_a_second_click_that_falls_on_the_next_page_approves_nothing(corpus, owner, open_as):
    page = review(open_as, owner, corpus)
    page.mouse.click(*centre(button(page, "Approve")))
    expect(page.get_by_role("heading", level=1)).to_have_text("s2")
    page.wait_for_load_state()
    page.mouse.move(*centre(button(page, "Approve")))
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert page.locator("[aria-busy]").count() == 0
    assert [s.name for s in corpus.sentences().filter(verdict="approved")] == ["s1"]


def test_after_a_lost_answer_the_real_result_is_reported(corpus, owner, open_as):
    page = open_as(owner, f"/corpora/{corpus.pk}/members/")
    lose_the_next_answer(page)
    button(page, "Make a link").click()
    expect(notice(page)).to_contain_text("did not answer")
    button(page, "Make a link").click()
    expect(page.get_by_role("status")).to_contain_text("The link is ready")
    assert corpus.invitations.count() == 1


def test_after_back_a_release_is_not_made_again(corpus, owner, open_as, worker):
    page = open_as(owner, f"/corpora/{corpus.pk}/releases/")
    page.get_by_label("Name").fill("1.0")
    button(page, "Make the release").dblclick()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Release 1.0")
    page.go_back()
    button(page, "Make the release").click()
    notice(page).get_by_role("link", name="See the result").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Release 1.0")
    assert corpus.jobs.count() == 1


def test_a_form_waits_while_the_corpus_is_held(corpus, owner, open_as):
    page = open_as(owner, f"/corpora/{corpus.pk}/members/")
    held = {"status": 503, "headers": {"Retry-After": "1"}, "content_type": "text/plain"}
    page.route(page.url, lambda route: route.fulfill(body="Wait.", **held), times=1)
    button(page, "Make a link").click()
    expect(page.get_by_role("status")).to_contain_text("The link is ready")


def test_ticks_stay_with_their_rows(corpus, owner, open_as):
    page = open_as(owner, f"/corpora/{corpus.pk}/review/")
    page.get_by_label("Tick all").check()
    page.get_by_label("Tick s3").uncheck()
    page.get_by_role("link", name="s1", exact=True).click()
    decide(corpus.sentences().get(name="s1"), 1, Kind.SEND_BACK, owner, "No.")
    retag(corpus.sentences().get(name="s4"), "ADV", owner)
    page.go_back()
    expect(page.get_by_label("Tick all")).to_have_js_property("indeterminate", True)
    button(page, "Approve the ticked").click()
    expect(page.get_by_role("status")).to_have_text("Approved 1 repair.")
    assert corpus.sentences().get(verdict="approved").name == "s2"


def test_back_shows_a_colleagues_change_to_an_untouched_field(corpus, owner, open_as):
    page = open_as(owner, f"/corpora/{corpus.pk}/settings/")
    page.get_by_label("Licence").fill("mine")
    page.goto("/")
    corpus.citation = "theirs"
    corpus.save()
    page.go_back()
    expect(page.get_by_label("Licence")).to_have_value("mine")
    expect(page.get_by_label("Citation")).to_have_value("theirs")


def test_a_draft_does_not_pass_for_what_is_stored(corpus, owner, open_as):
    page = open_as(owner, f"/corpora/{corpus.pk}/members/")
    page.get_by_label("Role of owner").select_option("viewer")
    page.reload()
    expect(page.get_by_text("The form is as you left it")).to_be_visible()
    button(page, "Start afresh").click()
    expect(page.get_by_label("Role of owner")).to_have_value("4")
    expect(page.get_by_text("The form is as you left it")).to_be_hidden()


def test_a_reason_outlives_the_login(corpus, owner, open_as, assert_accessible):
    page = review(open_as, owner, corpus)
    press(page, "b", "=Not an answer.")
    Session.objects.all().delete()
    press(page, "Enter")
    expect(notice(page)).to_contain_text("Your login has ended")
    assert_accessible(page)
    with page.context.expect_page() as opened:
        notice(page).get_by_role("link").click()
    log_in(opened.value, "owner")
    expect(opened.value).to_have_url(page.url)
    expect(page.get_by_label("What should be different?")).to_be_visible()
    page.get_by_label("What should be different?").press("Enter")
    expect(page.get_by_role("status")).to_have_text("Sent back s1.")
    assert corpus.notes.get().text == "Not an answer."


def test_a_reason_that_is_too_long_stays_and_its_breaks_count_once(corpus, owner, open_as):
    page, reason = review(open_as, owner, corpus), "line\n" * 400
    press(page, "b")
    page.keyboard.insert_text(f"{reason}!")
    press(page, "Enter")
    expect(notice(page)).to_contain_text("It has 2001.")
    press(page, "Backspace", "Backspace", "=!", "Enter")
    expect(page.get_by_role("status")).to_have_text("Sent back s1.")
    assert corpus.notes.get().text == f"{reason[:-1]}!"


def test_a_reason_outlives_an_edit_meanwhile(corpus, owner, open_as):
    page = review(open_as, owner, corpus)
    press(page, "b", "=Not an answer.")
    retag(corpus.sentences().get(name="s1"), "ADV", owner)
    press(page, "Enter")
    expect(page.get_by_role("status")).to_contain_text("owner changed it meanwhile")
    page.wait_for_load_state()
    press(page, "b", "Enter")
    expect(page.get_by_role("status")).to_have_text("Sent back s1.")
    assert corpus.notes.get().text == "Not an answer."


def test_a_login_page_that_was_open_during_another_login_works(live_server, owner, open_as):
    first = open_as(None, "/upload/")
    second = first.context.new_page()
    second.goto("/")
    log_in(second, "owner")
    log_in(first, "owner")
    expect(button(first, "Upload")).to_be_visible()


def test_too_many_files_are_refused_with_the_way_out(live_server, owner, open_as):
    page = open_as(owner, "/upload/")
    files = [{"name": f"{n}.xml", "mimeType": "text/xml", "buffer": b"."} for n in range(1001)]
    page.get_by_label("Files").set_input_files(files)
    button(page, "Upload").click()
    expect(notice(page)).to_contain_text("at most 1,000 files. Put them into a zip")


def test_files_stay_chosen_when_another_field_is_refused(live_server, owner, open_as):
    page = open_as(owner, "/upload/")
    file = {"name": "trees.xml", "mimeType": "text/xml", "buffer": b"."}
    page.get_by_label("Files").set_input_files(file)
    page.get_by_text("Another encoding").click()
    page.get_by_label("Encoding").fill("no such")
    button(page, "Upload").click()
    expect(page.locator(".errorlist")).to_be_visible()
    expect(page.get_by_label("Encoding")).to_be_focused()
    assert page.get_by_label("Files").input_value().endswith("trees.xml")


def test_assigning_none_points_at_the_number(corpus, owner, open_as):
    page = open_as(owner, f"{corpus.get_absolute_url()}?status=all")
    page.locator("summary", has_text="Assign").click()
    page.get_by_label("How many").fill("0")
    button(page, "Assign the list").click()
    expect(page.get_by_label("How many")).to_be_focused()


def test_a_hidden_mistake_is_shown(corpus, owner, open_as):
    page = open_as(owner, f"/corpora/{corpus.pk}/fields/train/")
    seed = page.locator("details:not([open]) [name=seed]")
    seed.evaluate("field => { field.value = -1; field.parentElement.hidden = true; }")
    button(page, "Train").click()
    expect(page.get_by_label("Seed")).to_be_focused()


def test_a_preview_that_cannot_be_fetched_does_not_stay_as_it_was(corpus, owner, open_as):
    page = open_as(owner, f"/corpora/{corpus.pk}/export/")
    expect(page.locator("#preview")).to_contain_text("has all 4 sentences")
    page.route("**/export/?*", lambda route: route.abort(), times=1)
    page.get_by_label("Only untouched and approved").check()
    expect(page.locator("#preview")).to_contain_text("4 sentences are left out")


def test_the_release_form_follows_its_box(corpus, owner, open_as):
    page = open_as(owner, f"/corpora/{corpus.pk}/releases/")
    expect(page.get_by_text("will leave out")).to_be_hidden()
    page.get_by_label("Only untouched and approved").check()
    expect(page.get_by_text("will leave out 4 sentences")).to_be_visible()


def test_removing_a_member_asks_first(corpus, owner, make_user, open_as):
    corpus.sentences().update(assignee=make_user("annotator", corpus))
    page = open_as(owner, f"/corpora/{corpus.pk}/members/")
    page.get_by_role("row", name="annotator Never").get_by_role("link", name="Remove").click()
    expect(page.get_by_text("4 sentences are assigned to them")).to_be_visible()
    assert corpus.memberships.count() == 2
    button(page, "Remove").click()
    expect(page.get_by_role("status")).to_contain_text("annotator is no longer a member")
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("Members")


def test_the_admins_forms_are_sent_once_too(live_server, admin_user, open_as):
    page = open_as(admin_user, "/admin/auth/user/add/")
    for name, result in [("Admin", "already exists"), ("anna", "was added successfully")]:
        page.get_by_label("Username").fill(name)
        for field in page.get_by_label("Password").all():
            field.fill(PASSWORD)
        page.get_by_role("button", name="Save", exact=True).dblclick()
        expect(page.get_by_text(result)).to_be_visible()
    page.get_by_role("link", name="Issue a reset link").click()
    button(page, "Issue a reset link").dblclick()
    reset = open_as(None, page.get_by_label("Link").input_value())
    expect(reset.get_by_role("heading", level=1)).to_have_text("New password for anna")
    assert User.objects.count() == 2
