"""No edit is lost, and none applies twice."""

import json
from typing import get_args

import pytest
from django.contrib.sessions.models import Session
from django.templatetags.static import static
from playwright.sync_api import expect

from conversion.edits import Edit, SetLemma, retired
from tests.change_sets import proposed
from tests.editing import converts, hold, log_in, press, saved, select, unsaved
from tests.trees import tree
from treebrowser.corpora.change_sets import applying
from treebrowser.corpora.models import Role
from treebrowser.editor.views import api

REPAIR = ("Shift+Digit2", "l", "=hd", "Enter")
RETAG = ("t", "=adv", "Enter")
LEMMA = ("L", "=kühl", "Enter")


@pytest.fixture
def corpus(live_server, make_corpus):
    return make_corpus(tree("[S Es/PPER/SB ist/VAFIN/HD [AP/PD sehr/ADV/MO kalt/ADJD/MO ] ]"))


@pytest.fixture
def url(corpus):
    return corpus.sentences().get().get_absolute_url()


@pytest.fixture
def page(open_as, owner, url):
    return open_as(owner, url)


@pytest.fixture
def other(page, open_as, make_user, corpus, url):
    """A colleague, who has opened the same version."""
    return open_as(make_user("annotator", corpus), url)


@pytest.fixture
def fail_once(monkeypatch):
    """The server has a fault at the next edit."""
    carry_out = api.carry_out

    def fail(*arguments):
        monkeypatch.setattr(api, "carry_out", carry_out)
        raise RuntimeError

    monkeypatch.setattr(api, "carry_out", fail)


def click(page, name):
    page.get_by_role("button", name=name).click()


def logged(corpus):
    return [entry.after for entry in corpus.edits.all()]


def test_a_second_window_learns_who_changed_what(page, open_as, make_user, corpus, url):
    expect(page.locator("#stage svg")).to_be_visible()
    second = open_as(make_user("annotator", corpus), url)
    press(page, *REPAIR)
    saved(page, 1)
    press(second, "ArrowDown", "t", "=ptka", "Enter")
    expect(second.get_by_role("alert")).to_contain_text("“kalt”: label MO → HD")
    expect(second.get_by_role("alert")).to_contain_text("owner")
    converts(second)
    assert logged(corpus) == ["HD"]
    second.get_by_role("button", name="Apply mine on top").click()
    saved(second, 2)
    assert logged(corpus) == ["HD", "PTKA"]


def test_edits_made_without_a_connection_apply_in_order(page, corpus):
    page.context.set_offline(True)
    press(page, *REPAIR, *RETAG, "t", "=adja", "Enter")
    expect(page.get_by_role("alert")).to_contain_text("No connection")
    expect(page.locator("#saving")).to_have_text("3 not saved")
    page.context.set_offline(False)
    saved(page, 3)
    assert logged(corpus) == ["HD", "ADV", "ADJA"]
    expect(page.get_by_role("alert")).to_be_hidden()


def test_an_edit_whose_answer_is_lost_applies_once(page, corpus):
    page.route("**/change/**", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, *REPAIR, *RETAG)
    saved(page, 2)
    assert logged(corpus) == ["HD", "ADV"]


def test_closing_the_tab_keeps_what_was_not_saved(page, corpus, url):
    page.route("**/change/**", lambda route: route.abort())
    press(page, *REPAIR)
    expect(page.locator("#saving")).to_have_text("1 not saved")
    page.close()
    again = page.context.new_page()
    again.goto(url)
    saved(again, 1)
    assert logged(corpus) == ["HD"]


def test_an_expired_login_shows_and_loses_nothing(page, corpus):
    Session.objects.all().delete()
    press(page, *REPAIR)
    expect(page.get_by_role("alert")).to_contain_text("logged out")
    with page.context.expect_page() as opened:
        page.locator("#unsaved").get_by_role("link", name="Log in").click()
    log_in(opened.value, "owner")
    saved(page, 1)
    assert logged(corpus) == ["HD"]


def test_undo_and_redo_outlast_a_login(page, open_as, owner, url, corpus):
    press(page, *REPAIR, "u")
    saved(page, 2)
    assert corpus.failing_count() == 1
    later = open_as(owner, url)
    later.get_by_role("button", name="Redo").click()
    converts(later)


def test_a_note_being_typed_outlasts_an_edit(page):
    press(page, "m")
    page.get_by_label("A note for the team").fill("Half a thought")
    press(page, "Escape", *REPAIR)
    saved(page, 1)
    press(page, "m")
    expect(page.get_by_label("A note for the team")).to_have_value("Half a thought")


def test_a_repair_waits_in_line_behind_an_edit(page, corpus):
    expect(page.locator(".repair").first).to_contain_text("HD")
    page.context.set_offline(True)
    press(page, "Shift+Digit2", *LEMMA, "1")
    expect(unsaved(page)).to_have_text(
        ["Set the lemma of “kalt” to kühl", "Set the label of “kalt” to HD"]
    )
    page.context.set_offline(False)
    saved(page, 2)
    assert logged(corpus) == ["kühl", "HD"]


def test_every_kind_of_edit_has_words(page):
    kinds = [kind for kind in get_args(Edit) if kind.__module__ != retired.__name__]
    edits = [
        {"op": kind.__struct_config__.tag, "node": "s1_4", "value": "s1_3", "parent": "s1_500"}
        for kind in kinds
    ]
    worded = page.evaluate(
        """async ([module, edits]) => {
            const { inWords } = await import(module);
            return edits.map((edit) => inWords([edit]));
        }""",
        [static("js/editor/wording.js"), edits],
    )
    assert len(set(worded)) == len(kinds)
    assert "undefined" not in " ".join(worded)


def test_an_edit_on_its_way_is_listed_and_not_repeated(page, corpus):
    release = hold(page, "**/change/**")
    select(page, "s1_2")
    press(page, "j", "j")
    expect(unsaved(page)).to_have_text(["Merge “ist” with “sehr”"])
    expect(unsaved(page)).to_be_visible()
    expect(page.locator("#saving")).to_have_text("Saving…")
    release()
    saved(page, 1)
    assert corpus.sentences().get().text == "Es istsehr kalt"


def test_a_waiting_edit_can_be_discarded(page, corpus):
    page.context.set_offline(True)
    press(page, *REPAIR, *RETAG)
    page.get_by_role("button", name="Discard").first.click()
    page.context.set_offline(False)
    saved(page, 1)
    assert logged(corpus) == ["ADV"]


def test_edits_refused_in_a_conflict_outlast_other_edits_and_a_reload(page, other, corpus):
    press(other, *REPAIR)
    saved(other, 1)
    press(page, "Shift+Digit2", *LEMMA)
    converts(page)
    press(page, "Escape", *RETAG)
    expect(page.get_by_label("Version 2", exact=True)).to_be_attached()
    page.reload()
    expect(unsaved(page)).to_have_text(["Set the lemma of “kalt” to kühl"])
    expect(page.locator("#saving")).to_have_text("1 not saved")
    click(page, "Apply mine on top")
    saved(page, 3)
    assert logged(corpus) == ["HD", "ADV", "kühl"]


def test_an_undo_in_a_conflict_is_listed_and_takes_back_nothing_of_the_others(page, other, corpus):
    press(page, "Shift+Digit2", *RETAG)
    saved(page, 1)
    other.reload()
    select(other, "s1_1")
    press(other, "L", "=es", "Enter")
    saved(other, 2)
    release = hold(page, "**/change/**")
    press(page, "u", *LEMMA)
    release()
    expect(page.locator("#unsaved")).to_contain_text("it would take back another edit")
    click(page, "Apply mine on top")
    expect(unsaved(page)).to_have_text(["Undo"])
    expect(page.locator("#saving")).to_have_text("1 not saved")
    click(page, "Discard")
    saved(page, 3)
    assert [entry.after for entry in corpus.edits.filter(counts=True)] == ["ADV", "es", "kühl"]


@pytest.mark.parametrize(
    "keys",
    [
        ["j"],
        ["x"],
        ["d", "=i st", "Enter"],
        ["i", "=so", "Enter", "=adv", "Enter"],
        ["g", "=vp", "Shift+Enter", "=oc", "Enter"],
        ["t", "=vvfin", "Enter"],
    ],
    ids=lambda keys: keys[0],
)
def test_an_edit_that_the_other_made_too_is_not_repeated_on_top(page, other, corpus, keys):
    for window in (other, page):
        select(window, "s1_2")
        press(window, *keys)
        expect(window.get_by_label("Version 1", exact=True).first).to_be_attached()
    click(page, "Apply mine on top")
    saved(page, 1)
    expect(page.get_by_role("alert")).to_contain_text(
        "changes nothing" if keys[0] == "t" else "not repeated"
    )
    assert corpus.actions.count() == 1


def test_an_edit_that_the_server_fails_on_is_held_and_blocks_no_other(page, corpus, fail_once):
    press(page, *REPAIR, *RETAG)
    expect(page.get_by_label("Version 1", exact=True)).to_be_attached()
    expect(page.get_by_role("alert")).to_contain_text("error 500")
    page.reload()
    expect(unsaved(page)).to_have_text(["Set the label of “kalt” to HD"])
    expect(page.locator("#saving")).to_have_text("1 not saved")
    assert logged(corpus) == ["ADV"]
    click(page, "Try again")
    saved(page, 2)
    assert logged(corpus) == ["ADV", "HD"]


def test_an_undo_behind_a_refused_edit_does_not_take_back_the_one_before(page, corpus):
    press(page, *REPAIR)
    saved(page, 1)
    release = hold(page, "**/change/**")
    press(page, "M", "=Pos Sg", "Enter", "Enter", "u")
    release()
    expect(page.get_by_role("alert")).to_contain_text("cannot hold spaces")
    press(page, "Escape")
    expect(unsaved(page)).to_have_text(["Undo"])
    click(page, "Discard")
    saved(page, 1)
    assert corpus.actions.count() == 1


def test_undo_after_a_refused_edit_leaves_the_colleagues_edit(page, other, corpus):
    press(other, *REPAIR)
    saved(other, 1)
    press(page, "Shift+Digit2", *LEMMA)
    converts(page)
    press(page, "u")
    expect(page.locator("#alert")).to_contain_text("Discard it first")
    click(page, "Discard")
    saved(page, 1)
    assert corpus.actions.count() == 1


def test_a_busy_corpus_gives_its_reason_and_the_edit_follows(page, corpus):
    busy = {"status": 503, "headers": {"Retry-After": "1"}, "content_type": "text/plain"}
    page.route("**/change/**", lambda route: route.fulfill(**busy, body="<A> is being applied."))
    press(page, *REPAIR)
    expect(unsaved(page)).to_have_text(["Set the label of “kalt” to HD"])
    expect(page.get_by_role("alert")).to_contain_text("<A> is being applied.")
    page.unroute("**/change/**")
    saved(page, 1)
    assert logged(corpus) == ["HD"]


def test_an_edit_waits_for_a_change_set_and_then_goes_on_top(
    open_as, owner, make_corpus, monkeypatch
):
    corpus = make_corpus(*(tree("[S Es/PPER/HD ]", name) for name in ("s1", "s2")), name="two")
    edits = {name: [SetLemma(f"{name}_1", "es")] for name in ("s1", "s2")}
    change_set = proposed(corpus, edits, title="Lemmas")
    with monkeypatch.context() as halfway:
        halfway.setattr(applying, "BATCH_SIZE", 1)
        halfway.setattr(applying, "finish", lambda *_: None)
        applying.apply(change_set)
    page = open_as(owner, f"{corpus.get_absolute_url()}?id=s2")
    select(page, "s2_1")
    press(page, *RETAG)
    expect(page.get_by_role("alert")).to_contain_text("“Lemmas” is being applied")
    expect(unsaved(page)).to_have_text(["Set the tag of “Es” to ADV"])
    applying.finish(change_set)
    click(page, "Apply mine on top")
    saved(page, 2)
    assert logged(corpus) == ["es", "es", "ADV"]


def test_a_changed_role_is_named_and_the_edit_kept(other, corpus):
    membership = corpus.memberships.filter(user__username="annotator")
    membership.update(role=Role.VIEWER)
    press(other, "m", "=Why?", "Enter")
    expect(other.locator("#alert")).to_contain_text("Your role in this corpus has changed")
    expect(other.get_by_label("A note for the team")).to_have_count(0)
    press(other, *REPAIR)
    expect(other.locator("#unsaved")).to_contain_text("Your role in this corpus has changed")
    other.on("dialog", lambda leaving: leaving.accept())
    other.reload()
    expect(other.locator("#saving")).to_have_text("1 not saved")
    membership.update(role=Role.ANNOTATOR)
    saved(other, 1)


def test_an_edit_is_not_saved_under_the_name_of_whoever_logs_in_next(page, make_user, corpus):
    make_user("annotator", corpus)
    tab = page.context.new_page()
    tab.goto("/login/")
    with tab.expect_navigation():
        log_in(tab, "annotator")
    press(page, *REPAIR)
    expect(page.get_by_role("alert")).to_contain_text("now logged in as annotator")
    assert logged(corpus) == []


def test_the_worklist_shows_what_a_closed_tab_left(page, corpus, assert_accessible):
    page.route("**/change/**", lambda route: route.abort())
    press(page, *REPAIR, *RETAG)
    expect(page.locator("#saving")).to_have_text("2 not saved")
    assert_accessible(page)
    page.close()
    worklist = page.context.new_page()
    worklist.goto(corpus.get_absolute_url())
    expect(unsaved(worklist)).to_have_text(
        ["Set the label of “kalt” to HD", "Set the tag of “kalt” to ADV"]
    )
    assert_accessible(worklist)
    worklist.get_by_role("button", name="Discard").last.click()
    worklist.get_by_role("link", name="Open s1").click()
    saved(worklist, 1)
    assert logged(corpus) == ["HD"]
    worklist.go_back()
    expect(worklist.locator("#unsaved")).to_be_hidden()


def test_a_second_tab_lists_and_takes_over_the_edits_of_the_first(page, corpus, url):
    tab = page.context.new_page()
    tab.goto(url)
    page.context.route("**/change/**", lambda route: route.abort())
    press(page, *REPAIR)
    expect(tab.locator("#saving")).to_have_text("1 not saved")
    page.close()
    tab.context.unroute("**/change/**")
    saved(tab, 1)
    assert logged(corpus) == ["HD"]


def test_no_sentence_says_saved_while_another_has_an_unsaved_edit(open_as, owner, demo):
    first, second = (demo.sentences().get(name=name).get_absolute_url() for name in ["s1", "s2"])
    page = open_as(owner, first)
    page.route("**/change/**", lambda route: route.fulfill(status=500))
    press(page, "O")
    expect(page.locator("#saving")).to_have_text("1 not saved")
    page.goto(second)
    page.locator("#saving").get_by_role("link", name="1 not saved elsewhere").click()
    expect(unsaved(page)).to_have_text(["Allow several roots"])


def test_edits_that_version_0_1_0_left_in_the_browser_are_saved(page, owner, corpus, url):
    left = [
        {"action": "edit", "edits": [{"op": op, "node": "s1_4", "value": value}], "request": id_}
        for op, value, id_ in [("set-label", "HD", "a" * 32), ("set-pos", "ADV", "b" * 32)]
    ]
    left[0]["version"] = 0
    entry = [f"outbox:{owner.pk}:{url}:{'c' * 32}", json.dumps(left)]
    page.evaluate("(entry) => localStorage.setItem(...entry)", entry)
    page.goto(corpus.get_absolute_url())
    expect(unsaved(page)).to_have_text(["set label", "set pos"])
    page.goto(url)
    saved(page, 2)
    assert logged(corpus) == ["HD", "ADV"]
