"""The pages of a reviewed-only release agree with its files, also for one that 0.1.0 made."""

from datetime import timedelta

import pytest
from django.db.models import F
from lxml import html

from conversion.edits import SetLabel, SetPos
from conversion.progress import SILENT
from tests.change_sets import proposed_update
from tests.review.conftest import CONVERTS, FAILS
from tests.treefiles import saved
from tests.trees import tiger_xml, tree
from treebrowser.corpora.change_sets.applying import apply
from treebrowser.exchange.choosing import Choice
from treebrowser.exchange.releases import making
from treebrowser.exchange.releases.comparing import compare


@pytest.fixture(params=["now", "0.1.0"])
def release(request, corpus, monkeypatch):
    def of_all_edits(write):
        return lambda *args: write(*args[:-2], Choice(), args[-1])

    def describe(*args, truly=making.describe):
        manifest = truly(*args[:-1], Choice())
        manifest.options["reviewed_only"] = args[-1].reviewed_only
        return manifest

    if request.param == "0.1.0":
        monkeypatch.setattr(making, "write_contents", of_all_edits(making.write_contents))
        monkeypatch.setattr(making, "describe", describe)

    made = []

    def make(name, reviewed_only=True):
        made.append(making.make_release(corpus, name, None, SILENT, reviewed_only=reviewed_only))
        for rows in corpus.releases, corpus.notes:  # what follows is done later
            rows.update(created=F("created") - timedelta(minutes=1))
        for each in made:
            each.refresh_from_db()
        return made[-1]

    make.version = request.param
    return make


def retag(person, name, tag):
    person.edit(name, SetPos(f"{name}_1", tag))


def differing_in_the_files(person, old, new):
    def sentences(release):
        root = html.fromstring(person.download("exchange:release_file", release.pk, "tigerxml"))
        return {s.get("id"): html.tostring(s) for s in root.iter("s")}

    before, after = sentences(old), sentences(new)
    return {name for name in before if before[name] != after[name]}


def drawn(person, name, old, new):
    key = person.sentence(name).pk
    page = person.get("exchange:release_sentence", key, old=old.pk, new=new.pk)
    return [picture.svg for picture in page.context["pictures"]]


def test_table_4_counts_the_edits_that_it_holds(maintainer, release):
    for name in "s1", "s2", "s4", "s5", "s6":  # the first two go on failing
        retag(maintainer, name, "ONE")
    maintainer.edit("s4", SetLabel("s4_3", "DA"))
    for name in "s1", "s4", "s6":
        maintainer.decide(name, "approve")
    maintainer.decide("s6", "withdraw")
    maintainer.decide("s6", "set-aside", "A list.")
    made = release("1.0")
    maintainer.decide("s2", "approve")
    maintainer.decide("s1", "withdraw")
    maintainer.undo("s5")

    page = maintainer.get("exchange:release", made.pk)
    counts = {line: count for line, count in page.context["table_4"].items() if count}
    assert counts == {"change PoS": 2, "change function label": 1, "total": 3, "all edits": 3}
    trees = maintainer.download("exchange:release_file", made.pk, "tigerxml")
    assert trees.count(b'pos="ONE"') == 2
    assert ("manifest also counts 3 edits" in page.text) == (release.version == "0.1.0")


def test_a_comparison_lists_and_draws_what_the_files_have(maintainer, release):
    for name in "s1", "s2", "s4":
        retag(maintainer, name, "ONE")
    old = release("1.0")
    maintainer.decide("s1", "approve")  # the same working tree, which is now held
    for name in "s2", "s4":  # other working trees, which are still not held
        retag(maintainer, name, "TWO")
    new, full = release("2.0"), release("3.0", reviewed_only=False)

    for pair, differing in [((old, new), {"s1"}), ((new, full), {"s2", "s4"})]:
        assert differing_in_the_files(maintainer, *pair) == differing
        assert {difference.name for difference in compare(*pair)} == differing
    assert ["ONE" in svg for svg in drawn(maintainer, "s1", old, new)] == [False, True]
    assert ["TWO" in svg for svg in drawn(maintainer, "s4", new, full)] == [False, True]


def test_nor_does_a_new_upstream_version_change_what_is_drawn(
    corpus, maintainer, release, tmp_path
):
    retag(maintainer, "s4", "ONE")
    releases = []
    for label in "DA", "OG":
        releases.append(release(f"before {label}"))
        texts = [FAILS] * 3 + [CONVERTS.replace("/OA", f"/{label}"), CONVERTS, CONVERTS]
        trees = [tree(text, f"s{n}") for n, text in enumerate(texts, 1)]
        apply(proposed_update(corpus, saved(tmp_path, tiger_xml(*trees), "trees.xml")))
    assert [(d.name, d.kind) for d in compare(*releases)] == [("s4", "edited")]
    first, second = drawn(maintainer, "s4", *releases)
    assert (">OA<" in first, ">DA<" in second, "ONE" in first + second) == (True, True, False)


def test_the_form_says_all_that_will_be_left_out(maintainer):
    for name in "s1", "s4", "s5":
        retag(maintainer, name, "ONE")
    maintainer.decide("s5", "approve")
    maintainer.decide("s6", "set-aside", "A list.")
    page = html.fromstring(maintainer.get("exchange:releases").text)
    warnings = page.cssselect(".unless-reviewed-only.warning, .if-reviewed-only.warning")
    plain, reviewed = (" ".join(p.text_content().split()) for p in warnings)
    assert "leave out 4 sentences" in plain
    assert "leave out 5 sentences" in reviewed
    assert "2 edited sentences as imported" in reviewed
