"""No edit that nobody meant: by typing, by a held key, by a double click or on another keyboard."""

import pytest
from playwright.sync_api import expect

from conversion.corrections.difference import is_expressible
from tests.editing import centre, converts, hold, node, press, saved, select, unsaved
from tests.trees import tree

SENTENCE = (
    "[S „Sie/PPER/SB zahlt/VVFIN/HD [NP/OA 250/CARD/NK Euro/NN/NK ] heute/ADV/MO "
    "[PP/MO für/APPR/AC sozialen/ADJA/NK Wohnbau/NN/NK ] [AP/MO sehr/ADV/MO gern/ADJD/MO ] ] ./$."
)
TWO_FAILURES = "[S ist/VAFIN/HD " + "[AP/MO sehr/ADV/MO kalt/ADJD/MO ] " * 2 + "]"
SHIFT, CONTROL, ALT = 8, 2, 1  # as the DevTools protocol numbers them


@pytest.fixture
def corpus(live_server, make_corpus):
    return make_corpus(tree(SENTENCE), tree("[S Es/PPER/SB regnet/VVFIN/HD oft/ADV/MO ]", "s2"))


@pytest.fixture
def page(open_as, owner, corpus):
    page = open_as(owner, f"{corpus.get_absolute_url()}?id=s1")
    expect(page.locator(".repair").first).to_be_visible()
    return page


@pytest.fixture
def stored(corpus):
    return lambda: corpus.sentences().get(name="s1").tree


def log(page, corpus):
    """Once nothing is on its way any more."""
    expect(page.locator("#saving")).to_have_text("Saved")
    return [(entry.op, entry.after) for entry in corpus.edits.all()]


def slow_double_click(page, locator, between):
    """The page has changed by the second click."""
    locator.scroll_into_view_if_needed()
    page.mouse.move(*centre(locator))
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        between()


def rows(page):
    return page.locator("#picker li strong")


def test_digits_filter_a_picker_of_phrases(page, corpus, stored):
    select(page, "s1_5")
    press(page, "r", "=250")
    expect(rows(page)).to_have_text(["NP “250 Euro”"])
    expect(page.locator("#picker li kbd")).to_have_count(0)
    assert log(page, corpus) == []
    press(page, "Enter")
    saved(page, 1)
    assert stored().find("s1_5").parent == "s1_501"


@pytest.mark.parametrize("key", "tlrgewLMdiI")
@pytest.mark.parametrize("start", ["background", "word"])
def test_a_picker_keeps_the_keyboard_when_the_picture_is_dragged(page, corpus, key, start):
    select(page, "s1_5")
    press(page, key, "Backspace")
    frame = page.locator("#stage").bounding_box()
    x, y = centre(node(page, "s1_2")) if start == "word" else (frame["x"] + 9, frame["y"] + 9)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 40, y + 20, steps=2)
    page.mouse.up()
    press(page, "=sozialen")
    expect(page.locator("#picker input")).to_have_value("sozialen")
    assert (log(page, corpus), corpus.notes.count()) == ([], 0)


def test_a_value_typed_after_a_key_that_does_not_fit_the_selection_runs_nothing(page, corpus):
    press(page, "L")
    expect(page.locator("#picker h2")).to_have_text("Lemma: select a word first")
    press(page, "=sozial", "Enter")
    expect(page.locator("#inspector h2")).to_contain_text("“sozialen”")
    assert (log(page, corpus), corpus.notes.count()) == ([], 0)


def test_the_list_of_keys_hides_no_picker(page):
    press(page, "?", "h")
    expect(page.locator("#help")).to_contain_text("In a picker")
    page.get_by_role("option").filter(has_text="gern").click()
    converts(page)
    press(page, "Escape", "t")
    page.get_by_role("button", name="Keys").click()
    expect(page.locator("#picker")).to_be_hidden()


def test_caps_lock_changes_no_command(page):
    for key, shift, title in [("L", False, "Label of"), ("l", True, "Lemma: select")]:
        event = {"key": key, "shiftKey": shift, "modifierCapsLock": True}
        page.locator("#stage").dispatch_event("keydown", event)
        expect(page.locator("#picker h2")).to_contain_text(title)
        press(page, "Escape")


def test_a_digit_takes_the_same_tag_on_a_slow_connection(page, corpus):
    select(page, "s1_5")
    press(page, "t")
    second = rows(page).nth(1).inner_text()
    press(page, "Escape")
    release = hold(page, "**/choices/**")
    press(page, "t", "2")
    expect(rows(page)).to_have_count(0)
    release()
    saved(page, 1)
    assert log(page, corpus) == [("set-pos", second)]


def test_without_a_ranking_the_tag_set_shows_and_no_row_is_taken_unseen(page, corpus):
    page.route("**/choices/**", lambda route: None)
    select(page, "s1_5")
    press(page, "t", "2")
    second = rows(page).nth(1).inner_text()
    assert log(page, corpus) == []
    press(page, "2")
    saved(page, 1)
    assert log(page, corpus) == [("set-pos", second)]


def test_a_key_for_the_next_sentence_does_not_edit_the_one_that_is_being_left(page, corpus):
    release = hold(page, "**/next/**")
    with page.expect_request("**/next/**"):
        press(page, "n")
    press(page, "1")
    release()
    expect(page.locator(".worklist")).to_be_visible()
    expect(unsaved(page)).to_have_count(0)
    assert corpus.actions.count() == 0


def test_a_held_key_edits_once(page, stored):
    select(page, "s1_3")
    for _ in range(3):
        page.keyboard.down("j")
        saved(page, 1)
    assert stored().text.startswith("„Sie zahlt 250Euro heute")


def test_a_double_click_on_a_pickers_row_presses_nothing_beneath_it(page, corpus):
    select(page, "s1_5")
    x, y = centre(page.get_by_role("button", name="Remove"))
    press(page, "t")
    expect(rows(page).first).to_be_visible()
    page.mouse.dblclick(x, y)
    saved(page, 1)
    assert [op for op, _ in log(page, corpus)] == ["set-pos"]


def test_a_double_click_answers_one_picker_of_two(page, corpus):
    page.route("**/proposals/**", lambda route: route.abort())
    page.reload()  # a page that is already open can get a request past a new route
    select(page, "s1_5")
    press(page, "g")
    slow_double_click(page, rows(page).first, expect(rows(page).first).to_be_visible)
    expect(page.locator("#picker h2")).to_contain_text("Label of the new")
    assert log(page, corpus) == []


def test_a_double_click_on_a_lit_phrase_leaves_the_next_picker_open(page):
    select(page, "s1_5")
    press(page, "e")
    node(page, "s1_501").dblclick()
    expect(page.locator("#picker h2")).to_have_text("Label of the secondary edge")
    expect(page.locator("#picker")).to_be_visible()
    press(page, "Escape")
    node(page, "s1_502").dblclick()
    expect(page.locator("#picker h2")).to_contain_text("Category of PP")


def test_a_double_click_on_merge_merges_two_words(open_as, owner, corpus):
    page = open_as(owner, f"{corpus.get_absolute_url()}?id=s2")  # whose panel keeps its layout
    select(page, "s2_1")
    slow_double_click(page, page.get_by_role("button", name="Merge"), lambda: saved(page, 1))
    assert log(page, corpus) == [("merge", "Esregnet")]


def test_a_double_click_applies_one_repair_and_not_the_next_one_too(open_as, owner, make_corpus):
    corpus = make_corpus(tree(TWO_FAILURES), name="two")
    page = open_as(owner, f"{corpus.get_absolute_url()}?id=s1")
    repair = page.locator(".repair").first

    def next_is_offered():
        saved(page, 1)
        expect(repair).to_be_visible()
        page.mouse.move(*centre(repair))

    slow_double_click(page, repair, next_is_offered)
    assert len(log(page, corpus)) == 1


def test_a_double_click_does_not_withdraw_the_acceptance_that_it_gave(open_as, owner, corpus):
    page = open_as(owner, f"{corpus.get_absolute_url()}?id=s2")
    accepted = expect(page.get_by_role("button", name="Withdraw acceptance")).to_be_visible
    slow_double_click(page, page.get_by_role("button", name="Accept unchanged"), accepted)
    page.reload()
    accepted()
    assert [note.kind for note in corpus.notes.all()] == ["accept"]


def test_a_panel_form_is_sent_once_while_it_is_on_its_way(page):
    sent = []
    page.on("request", lambda request: "decide" in request.url and sent.append(request))
    release = hold(page, "**/decide/**")
    press(page, "s", "=Not German", "Enter", "Enter")
    release()
    expect(page.get_by_role("button", name="Bring back")).to_be_visible()
    assert len(sent) == 1


def test_a_double_click_restores_once_and_leads_to_the_editor(page, corpus):
    press(page, "1")
    saved(page, 1)
    page.get_by_role("link", name="Compare versions").click()
    page.get_by_role("button", name="Restore this version").dblclick()
    saved(page, 2)
    expect(page.get_by_text("Not restored")).to_have_count(0)
    assert corpus.actions.count() == 2


def test_the_word_keeps_its_id_and_lemma_when_a_quotation_mark_is_split_off(page, stored):
    select(page, "s1_1")
    press(page, "L", "=sie", "Enter", "d", "Enter")
    saved(page, 2)
    assert [(t.id, t.form, t.lemma) for t in stored().tokens[:2]] == [
        ("s1_12", "„", None),
        ("s1_1", "Sie", "sie"),
    ]
    assert is_expressible(tree(SENTENCE), stored())
    press(page, "j")
    saved(page, 3)
    assert [(t.id, t.form, t.lemma) for t in stored().tokens[:1]] == [("s1_1", "„Sie", "sie")]


# What each layout sends for: child 2, zoom in, zoom out, repair 1, undo, redo, the list of keys.
QWERTZ = [("z", "KeyY", CONTROL), ("y", "KeyZ", CONTROL)]
LAYOUTS = {
    "German": [
        ('"', "Digit2", SHIFT), ("+", "BracketRight", 0), ("-", "Slash", 0), ("1", "Digit1", 0),
        *QWERTZ, ("?", "Minus", SHIFT),
    ],
    "Swiss": [
        ('"', "Digit2", SHIFT), ("+", "Digit1", SHIFT), ("-", "Slash", 0), ("1", "Digit1", 0),
        *QWERTZ, ("?", "Minus", SHIFT),
    ],
    "French": [
        ("é", "Digit2", 0), ("+", "Equal", SHIFT), ("-", "Digit6", 0), ("1", "Digit1", SHIFT),
        ("z", "KeyW", CONTROL), ("y", "KeyY", CONTROL), ("?", "KeyM", SHIFT),
    ],
}  # fmt: skip


@pytest.mark.parametrize("layout", LAYOUTS)
def test_keys_on_other_layouts(page, layout):
    child, zoom_in, zoom_out, repair, undo, redo, keys = LAYOUTS[layout]
    devtools = page.context.new_cdp_session(page)

    def strike(key, code, modifiers):
        event = {"type": "keyDown", "key": key, "code": code, "modifiers": modifiers}
        devtools.send("Input.dispatchKeyEvent", event)

    def width():
        return page.locator("#stage svg").bounding_box()["width"]

    start = width()
    strike(*zoom_in)
    assert width() == pytest.approx(start * 1.2, abs=1)
    strike(*zoom_out)
    assert width() == pytest.approx(start, abs=1)
    strike("@", "Digit2", CONTROL | ALT)  # AltGr, as Windows sends it
    expect(page.locator("#inspector h2")).to_contain_text("AP")
    strike(*child)
    expect(page.locator("#inspector h2")).to_contain_text("“gern”")
    for version, (key, failures) in enumerate([(repair, 0), (undo, 1), (redo, 0)], 1):
        strike(*key)
        saved(page, version)
        expect(page.locator(".failure")).to_have_count(failures)
    strike(*keys)
    expect(page.locator("#help")).to_be_visible()
