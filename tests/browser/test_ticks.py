"""The ticks of a change set stay with their cases when the list changes behind the user's back."""

from playwright.sync_api import expect

from conversion.edits import SetLabel
from tests.editing import converts, press
from tests.toy_treebank import headless, toy_treebank
from tests.trees import tree
from treebrowser.corpora.changes import commit
from treebrowser.corpora.steps import edit_step

WORDS = ["gut", "leise", "schnell", "laut", "klein"]


def test_in_a_group_after_repairing_one_case(live_server, make_corpus, owner, open_as, worker):
    corpus = make_corpus(*(headless(word, word) for word in WORDS), *toy_treebank(120))
    page = open_as(owner, f"/corpora/{corpus.pk}/groups/")
    page.get_by_role("link", name="Label the ADJD HD", exact=True).click()
    page.get_by_label("Tick all").check()
    for word in WORDS[:3]:
        page.get_by_label(f"Label “{word}” HD").uncheck()
    page.get_by_role("link", name="gut", exact=True).click()
    expect(page.locator(".repair").first).to_be_visible()
    press(page, "1")
    converts(page)
    page.go_back()
    expect(page.locator("[name=case]")).to_have_count(4)
    page.get_by_role("button", name="Apply 2 repairs").dblclick()
    expect(page.get_by_role("button", name="Undo it")).to_be_visible()
    expect(page.get_by_role("status")).to_have_count(0)
    assert {failure.sentence.name for failure in corpus.failures()} == {"leise", "schnell"}


def test_a_case_that_would_fail_stays_unticked(live_server, make_corpus, owner, open_as):
    harmless, head = "[S Es/PPER/SB geht/VVFIN/HD so/ADV/MO ]", "[AVP ganz/PIS/MO so/ADV/HD ]"
    texts = [harmless, harmless, head, harmless]
    corpus = make_corpus(*(tree(text, f"s{n}") for n, text in enumerate(texts, 1)))
    page = open_as(owner, f'/corpora/{corpus.pk}/search/?q=[word="so"]')
    page.get_by_role("link", name="Edit the matches").click()
    page.get_by_label("Change").select_option("set-label")
    page.get_by_label("To", exact=True).fill("NG")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_label("s3:")).not_to_be_checked()
    expect(page.locator(".tally")).not_to_contain_text("Would fail")
    page.get_by_label("s4:").uncheck()
    page.get_by_role("link", name="s1", exact=True).click()
    commit(corpus, [edit_step(corpus.sentences().first(), [SetLabel("s1_3", "OC")])], owner)
    page.go_back()
    page.get_by_role("button", name="Apply 1 edit").click()
    expect(page.get_by_role("button", name="Undo it")).to_be_visible()
    assert [s.name for s in corpus.sentences().filter(edited=True)] == ["s1", "s2"]


def test_the_figures_follow_the_ticks(live_server, make_corpus, owner, open_as):
    phrase = "[AP/MO sehr/ADV/MO so/ADJD/MO ]"
    texts = [f"[S {phrase} geht/VVFIN/HD ]", f"[S {phrase} geht/VVFIN/HD {phrase} ]"]
    corpus = make_corpus(*(tree(text, f"s{n}") for n, text in enumerate(texts, 1)))
    page = open_as(owner, f'/corpora/{corpus.pk}/search/?q=[word="so"]')
    page.get_by_role("link", name="Edit the matches").click()
    page.get_by_label("Change").select_option("set-label")
    page.get_by_label("To", exact=True).fill("HD")
    page.get_by_role("button", name="Preview").click()
    figures = page.locator(".tally dl > div")
    expect(figures).to_have_text(["Would convert2"])
    page.get_by_label("s2:").first.uncheck()
    expect(figures).to_have_text(["Still failing1", "Would convert1"])
    page.get_by_label("s1:").uncheck()
    expect(figures).to_have_text(["Still failing1"])
    page.reload()
    expect(figures).to_have_text(["Still failing1"])
    page.get_by_label("s2:").last.uncheck()
    expect(page.locator(".tally")).to_have_text("Nothing is ticked.")
    page.context.clear_cookies()
    page.get_by_label("s1:").check()
    expect(page.locator(".tally")).to_contain_text("could not be worked out")
