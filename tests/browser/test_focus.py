"""A long sentence on a laptop: what matters is in view."""

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from tests.editing import centre, hold, node, press, saved
from tests.pictures import long_sentence

LAPTOP = {"viewport": {"width": 1366, "height": 768}}
FAILING_AP = "s1_523"
# The nodes whose branch or arc is in view without its label.
BARE_EDGES = """() => {
    const frame = document.getElementById("stage").getBoundingClientRect();
    const inside = (box, slack) =>
        box.left >= frame.left + slack && box.right <= frame.right - slack
        && box.top >= frame.top + slack && box.bottom <= frame.bottom - slack;
    const words = [...document.querySelectorAll("#stage .word[data-node]")];
    const seen = words.filter((word) => inside(word.getBoundingClientRect(), 40));
    const labels = seen.flatMap(({ dataset }) =>
        [...document.querySelectorAll(`#stage [data-track][data-of=${dataset.node}]`)]);
    const bare = labels.filter((label) => !inside(label.getBoundingClientRect(), -1));
    return [labels.filter((label) => label.style.translate).length > 0, bare.length];
}"""


@pytest.fixture
def corpus(live_server, make_corpus):
    return make_corpus(long_sentence("s1", failing=(5, 7)), long_sentence("s2"))


@pytest.fixture
def page(open_as, owner, corpus):
    page = open_as(owner, f"{corpus.get_absolute_url()}?id=s1", **LAPTOP)
    in_view(page, FAILING_AP)
    return page


def in_view(page, *ids):
    for node_id in ids:
        expect(node(page, node_id)).to_be_in_viewport(ratio=0.99)


def scrolls(page):
    return page.locator("#stage").evaluate(
        "s => s.scrollWidth > s.clientWidth || s.scrollHeight > s.clientHeight"
    )


def word(page, node_id):
    return page.locator(f"#text [data-word={node_id}]")


def unfold(page):
    press(page, "z")
    expect(page.locator("#stage .word[data-node]")).to_have_count(57)


def test_it_opens_on_the_failure_at_full_size_with_the_whole_text_below(page):
    in_view(page, "s1_522", "s1_37", "s1_38")
    assert not scrolls(page)
    assert node(page, "s1_37").evaluate("word => word.getScreenCTM().a") == pytest.approx(1)
    expect(page.locator("#text")).to_have_text(long_sentence().text)
    expect(word(page, "s1_57")).to_be_in_viewport(ratio=1)
    expect(page.locator("#text .selected")).to_have_text(["sehr", "langen"])
    expect(page.locator("#overview [data-word=s1_37]")).to_contain_class("shown")
    expect(page.locator("#overview [data-word=s1_2]")).not_to_contain_class("shown")


def test_the_focus_follows_keys_the_text_and_a_click_on_a_fold(page):
    press(page, "F")
    in_view(page, "s1_531", "s1_51", "s1_52")
    word(page, "s1_7").click()
    in_view(page, "s1_7", "s1_504")
    press(page, "ArrowUp", "ArrowUp", "ArrowUp")
    page.locator("#stage .folded[data-of=s1_517]").click()
    in_view(page, "s1_517", "s1_518", "s1_33")
    assert not scrolls(page)


def test_an_edit_leaves_the_picture_where_it_is_and_undo_goes_to_what_it_changes(page):
    before = centre(node(page, "s1_38"))
    press(page, "Shift+Digit2", "l", "=hd", "Enter")
    saved(page, 1)
    assert centre(node(page, "s1_38")) == pytest.approx(before, abs=2)
    word(page, "s1_1").click()
    expect(node(page, "s1_38")).to_have_count(0)
    press(page, "u")
    in_view(page, "s1_38", "s1_1")


@pytest.mark.parametrize("unfolded", [False, True])
def test_a_preview_shows_the_new_parent_and_then_gives_the_view_back(page, unfolded):
    if unfolded:
        unfold(page)
    expect(page.locator(".repair").first).to_be_visible()
    before = centre(node(page, "s1_37"))
    far_move = '[{"op": "reattach", "node": "s1_37", "value": "s1_503"}]'
    page.locator(".repair").first.evaluate("(b, edits) => b.dataset.edits = edits", far_move)
    page.locator(".repair").first.hover()
    in_view(page, "s1_503", "s1_37")
    page.get_by_role("heading", level=1).hover()
    expect(page.locator("#previewing")).to_be_hidden()
    assert centre(node(page, "s1_37")) == pytest.approx(before, abs=2)


def test_a_late_picture_does_not_take_the_selection_out_of_view(page):
    release = hold(page, "**/drawing/**")
    word(page, "s1_1").click()
    word(page, "s1_38").click()
    release()
    page.wait_for_load_state("networkidle")
    in_view(page, "s1_38")


def test_cancelling_a_picker_brings_the_selection_back_into_view(page):
    unfold(page)
    press(page, "j")  # it asks for a word, and shows the first
    in_view(page, "s1_1")
    press(page, "Escape")
    in_view(page, FAILING_AP)


def test_a_colleagues_edit_does_not_slip_in_with_a_new_focus(page, open_as, owner):
    other = open_as(owner, page.url, **LAPTOP)
    press(other, "l", "=mo", "Enter")
    saved(other, 1)
    word(page, "s1_1").click()
    expect(page.locator("#alert")).to_contain_text("changed elsewhere")
    saved(page, 1)


def test_the_error_of_a_lost_connection_goes_with_the_next_picture(page):
    page.context.set_offline(True)
    word(page, "s1_1").click()
    expect(page.locator("#alert")).to_contain_text("could not be drawn")
    page.context.set_offline(False)
    word(page, "s1_2").click()
    in_view(page, "s1_2")
    expect(page.locator("#alert")).to_be_hidden()


def test_joining_a_long_sentence_leaves_the_picture_at_full_size(page):
    press(page, "J")
    expect(page.locator("#text [data-word]")).to_have_count(114)
    expect(page.locator("#stage .selected").first).to_be_in_viewport()
    assert page.locator("#stage svg").evaluate("picture => picture.getScreenCTM().a") > 0.99


def test_no_key_has_two_meanings_and_the_help_has_them_all(page):
    press(page, "?")
    lists = page.locator("#help h2:not(:text('In ')) + dl")
    listed = [key for key in lists.locator("kbd").all_inner_texts() if len(key) == 1]
    listed = [key for key in listed if key not in "←→↑↓"]
    assert sorted(listed) == sorted(set(listed))
    on_buttons = page.locator("[data-key]").evaluate_all("all => all.map(b => b.dataset.key)")
    assert set(on_buttons) <= set(listed)
    # Shift and a digit go to a child, on American, British and German keyboards.
    assert set(listed).isdisjoint('!@#$%^&*("£§/)')


def test_a_smaller_window_folds_more(page):
    page.set_viewport_size({"width": 900, "height": 768})
    page.wait_for_function(
        "() => document.querySelector('#stage svg').viewBox.baseVal.width <= 550"
    )
    in_view(page, FAILING_AP)


def test_unfolding_and_the_layers_are_remembered(page):
    unfold(page)
    in_view(page, FAILING_AP)
    press(page, "A")
    expect(page.locator("#stage .arc")).to_have_count(0)
    press(page, "n")
    expect(page.get_by_role("heading", level=1)).to_have_text("s2")
    expect(page.locator("#stage .word[data-node]")).to_have_count(57)
    expect(page.locator("#stage .arc")).to_have_count(0)
    expect(page.get_by_role("button", name="Unfold")).to_have_attribute("aria-pressed", "true")
    press(page, "A", "P")
    expect(page.locator("#stage .phrase")).to_have_count(0)
    expect(page.locator("#stage .arc").first).to_be_attached()


def test_a_click_on_a_lemma_under_a_word_edits_it(page, corpus):
    page.get_by_text("Show", exact=True).click()
    page.get_by_role("button", name="Lemmas").click()
    page.locator("#stage .lemma[data-of=s1_38]").click()
    press(page, "=lang", "Enter")
    expect(page.locator("#stage .lemma[data-of=s1_38]")).to_have_text("lang")
    assert corpus.sentences().first().tree.find("s1_38") == replace(
        long_sentence().find("s1_38"), lemma="lang"
    )


def test_labels_slide_into_view_along_their_edges(page):
    unfold(page)
    press(page, *"+++++")
    node(page, "s1_40").evaluate("word => word.scrollIntoView({block: 'center', inline: 'center'})")
    page.wait_for_function(f"() => String(({BARE_EDGES})()) === 'true,0'")


def grab(page, node_id):
    page.mouse.move(*centre(node(page, node_id)))
    page.mouse.down()


def test_dragging_to_the_edge_scrolls_while_the_mouse_is_still(page):
    unfold(page)
    grab(page, "s1_37")
    page.mouse.move(10, 400, steps=2)
    in_view(page, "s1_503", "s1_1")


def test_resting_on_a_fold_opens_it_for_the_drop(page):
    word(page, "s1_5").click()
    in_view(page, "s1_5")
    fold = page.locator("#stage [data-part=folded]").last
    hidden = node(page, fold.get_attribute("data-first"))
    grab(page, "s1_5")
    page.mouse.move(*centre(fold), steps=2)
    expect(hidden).to_be_visible()
    expect(page.locator("#stage .tether")).to_be_attached()
    expect(page.locator("#stage .target").first).to_be_visible()


def test_the_selected_values_keep_their_place_below_two_failures(page):
    expect(page.locator(".failure")).to_have_count(2)
    expect(page.locator(".repair").first).to_be_visible()
    label = page.locator("#inspector .values").get_by_role("button", name="Label")
    before = centre(label)
    press(page, "ArrowDown")
    expect(page.locator("#inspector").get_by_text("Morphology")).to_be_in_viewport(ratio=1)
    assert centre(label) == before
