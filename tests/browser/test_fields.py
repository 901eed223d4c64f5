import pytest
from playwright.sync_api import expect

from tests.fields import corpus, fielded, topf


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_train_then_score(open_as, owner, demo, worker, assert_accessible, tmp_path, scheme):
    page = open_as(owner, f"/corpora/{demo.pk}/fields/", color_scheme=scheme)
    assert_accessible(page)
    page.get_by_role("link", name="Train a parser").click()
    rounds = page.get_by_label("Rounds of split and merge")
    expect(rounds).to_be_hidden()
    page.get_by_label("Latent-variable PCFG").check()
    rounds.fill("1")
    page.get_by_label("Hold out").uncheck()
    assert_accessible(page)
    page.get_by_role("button", name="Train").click()
    expect(page.get_by_text("Latent PCFG, 1 round,")).to_be_visible(timeout=60_000)
    assert_accessible(page)

    gold = tmp_path / "gold.conllup"
    gold.write_text(topf(*corpus(5), fielded("[LV er/PPER sieht/VVFIN ]")), encoding="utf-8")
    page.get_by_label("Files", exact=True).set_input_files(gold)
    page.get_by_label("A score against").check()
    page.get_by_role("button", name="Parse").click()
    expect(page.get_by_role("row", name="Oracle")).to_be_visible(timeout=60_000)
    expect(page.locator(".mistake text", has_text="× LV").first).to_be_visible()
    assert_accessible(page)


@pytest.mark.parametrize("rounds", ["99", ""])
def test_a_wrong_setting_counts_only_while_it_shows(open_as, owner, demo, rounds):
    page = open_as(owner, f"/corpora/{demo.pk}/fields/train/")
    page.get_by_label("Latent-variable PCFG").check()
    page.get_by_label("Rounds of split and merge").fill(rounds)
    page.get_by_role("button", name="Train").click()
    expect(page.locator(".pcfg-only .errorlist")).to_be_visible()
    page.get_by_label("Conditional random field").check()
    page.get_by_role("button", name="Train").click()
    expect(page.get_by_role("heading", name="Training Parser 1")).to_be_visible()


def test_work_that_was_left_shows_where_it_began_and_so_does_its_failure(
    open_as, owner, demo, run_jobs, assert_accessible
):
    page = open_as(owner, f"/corpora/{demo.pk}/fields/train/")
    no_fields = {"name": "a.txt", "mimeType": "text/plain", "buffer": b"Guten Tag"}
    page.get_by_label("Learn from files").set_input_files(no_fields)
    page.get_by_role("button", name="Train").click()
    expect(page.get_by_role("heading", name="Training Parser 1")).to_be_visible()
    other = open_as(owner, f"/corpora/{demo.pk}/fields/")
    expect(other.get_by_role("progressbar", name="Training Parser 1")).to_be_visible()
    assert_accessible(other)
    run_jobs()
    expect(other.get_by_text("“Training Parser 1” failed")).to_contain_text("a.txt")
    page.get_by_role("link", name="Back to Fields").click()
    expect(page.get_by_role("heading", name="Topological fields")).to_be_visible()
