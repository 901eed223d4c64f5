import json
from importlib import import_module

import lxml.html
import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from conversion.edits import SetLabel, SetPos
from conversion.files.sources import find_sources
from conversion.formats.reading import open_tree_files
from conversion.progress import SILENT
from conversion.schemes.rulefiles import parse_rules
from tests import change_sets
from tests.headers import with_header
from tests.treefiles import saved
from tests.trees import tree
from treebrowser.corpora.change_sets.applying import apply
from treebrowser.corpora.models import Attempt
from treebrowser.exchange.importing import add_files
from treebrowser.operations.verifying.corpus import faults_of
from treebrowser.rules.usage import ValueUsage

SENTENCES = [
    tree("[NP das/ARTT/NK Haus/NN/NK ]", "s1"),
    tree("[NP ein/ART/NKK Dach/NN/NK ] !/PUNKT/--", "s2"),
]
LINK = "https://example.org/guidelines#nn"


@pytest.fixture
def corpus(make_corpus, tmp_path):
    return make_corpus(saved(tmp_path, with_header(SENTENCES, NN="Nomen", NE="Name"), "a.xml"))


class Page:
    """The page as a browser holds it, however stale."""

    def __init__(self, client, corpus, kind="tags"):
        self.client, self.path = client, reverse("rules:scheme", args=[corpus.pk, kind])
        self._show(client.get(self.path))

    def _show(self, response):
        self.context, self.html = response.context, lxml.html.fromstring(response.text)

    def save(self, typed=None, **ticked):
        data = {}
        for name, value in self.html.xpath("//main//form")[0].form_values():
            data.setdefault(name, []).append(value)
        data |= {name: [*data.get(name, []), value] for name, value in ticked.items()}
        response = self.client.post(self.path, data | (typed or {}))
        if response.status_code == 200:
            self._show(response)
        return response

    def outside(self):
        return {each.value: each.uses for each in self.context["outside"]}


@pytest.fixture
def opened(owner_client, corpus):
    return lambda kind="tags": Page(owner_client, corpus, kind)


@pytest.fixture
def preview(owner_client, run_jobs):
    def of(response):
        run_jobs()
        return owner_client.get(response.url, follow=True).context["change_set"]

    return of


def tags(corpus):
    corpus.refresh_from_db()
    return corpus.rules.scheme.tags


def test_the_counts_follow_edits_and_lead_to_the_uses(opened, corpus, owner_client):
    assert opened().outside() == {"ARTT": 1, "PUNKT": 1}
    assert opened().context["outside"][0].nearest == "ART"
    for kind, words in [("tags", "das Haus"), ("labels", "ein Dach")]:
        found = owner_client.get(opened(kind).context["outside"][0].search).context["hits"]
        assert [hit.sentence.text[:8] for hit in found] == [words]
    change_sets.applied(corpus, {"s1": [SetPos("s1_1", "ART")]})
    assert opened().outside() == {"PUNKT": 1}
    assert {row.value: n for row, n, _ in opened().context["rows"] if n} == {"ART": 2, "NN": 2}


def test_a_large_corpus_is_counted_by_one_job(opened, run_jobs, monkeypatch):
    monkeypatch.setattr(ValueUsage, "most_in_a_request", 1)
    assert opened().outside() == opened().outside() == {}
    assert len(run_jobs()) == 1
    assert opened().outside() == {"ARTT": 1, "PUNKT": 1}


def test_an_edit_converts_nothing_and_spoils_no_preview(opened, corpus, owner_client):
    planned = change_sets.proposed(corpus, {"s2": [SetLabel("s2_1", "NK")]})
    attempts = list(Attempt.objects.values_list("pk"))
    typed = {"description:NE": "Eigenname", "link:NN": LINK, "value": "EMO", "description:": "☺"}
    opened().save(typed, adopt="ARTT", remove="XY")
    now = tags(corpus)
    assert (now["NE"].description, now["NN"].link, now["EMO"].description) == (
        "Eigenname",
        LINK,
        "☺",
    )
    assert "XY" not in now
    assert opened().outside() == {"PUNKT": 1}
    assert list(Attempt.objects.values_list("pk")) == attempts
    assert apply(planned)
    download = owner_client.get(reverse("rules:file", args=[corpus.pk, 1])).getvalue()
    assert parse_rules(download, "x.toml").scheme.descriptions == corpus.rules.scheme.descriptions


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"link:NN": "javascript:alert(1)"}, "must start with https://"),
        ({"value": "NN"}, "listed already"),
        ({"value": "N N"}, "cannot hold spaces"),
        ({"description:": "nameless"}, "needs a name"),
    ],
)
def test_a_refusal_keeps_what_was_typed(opened, corpus, typed, cause):
    before, shown = tags(corpus), opened()
    assert cause in shown.save(typed | {"description:NE": "mine"}).text
    assert tags(corpus) == before
    assert (typed | {"description:NE": "mine"}).items() <= dict(shown.html.forms[-1].fields).items()


def test_two_owners_lose_nothing(opened, corpus):
    first, second = opened(), opened()
    first.save({"description:NN": "first", "value": "EMO"}, remove="XY")
    second.save({"link:NN": LINK, "description:NE": "second"})
    now = tags(corpus)
    assert (now["NN"].description, now["NN"].link, now["NE"].description) == (
        "first",
        LINK,
        "second",
    )
    assert "EMO" in now
    assert "XY" not in now


@pytest.mark.parametrize(
    ("theirs", "mine", "warning", "result"),
    [
        ({"description:NN": "first"}, {"description:NN": "second"}, "to “first”", "second"),
        ({"description:NN": "first"}, {"remove": "NN"}, "to “first”", None),
        ({"remove": "NN"}, {"description:NN": "second"}, "has removed", "second"),
    ],
)
def test_the_second_owner_is_asked_before_overruling(opened, corpus, theirs, mine, warning, result):
    first, second = opened(), opened()
    first.save(theirs)
    saved_first = tags(corpus)
    assert warning in second.save(mine).text
    assert tags(corpus) == saved_first
    second.save()
    assert getattr(tags(corpus).get("NN"), "description", None) == result


def test_punctuation_goes_through_the_preview_and_can_be_undone(opened, corpus, preview):
    change_set = preview(
        opened().save({"value": "PUNKT", "description:": "Zeichen"}, punctuation="")
    )
    assert change_sets.effects(change_set) == {"repaired": ["s2"]}
    assert (tags(corpus)["PUNKT"].punctuation, corpus.failing_count()) == (False, 1)
    opened().save({"link:PUNKT": LINK, "description:NN": "meanwhile"})
    apply(change_set)
    now = tags(corpus)
    assert (now["PUNKT"].punctuation, corpus.failing_count()) == (True, 0)
    assert (now["PUNKT"].link, now["NN"].description) == (LINK, "meanwhile")
    opened().save({"description:NN": "later"})
    change_sets.undone(change_set)
    now = tags(corpus)
    assert (now["PUNKT"].punctuation, now["NN"].description) == (False, "later")
    assert list(faults_of(corpus)) == []


def test_other_rules_keep_the_edits_and_the_header(opened, corpus, preview, owner_client):
    opened().save({"link:NN": LINK, "description:ADV": "ours"}, adopt="ARTT", remove="XY")
    switch = reverse("rules:switch", args=[corpus.pk])
    file = SimpleUploadedFile("own.toml", b'extends = "negra"\nscheme.tags.ADV = "the file\'s"')
    for path, data, adverb in [
        (switch, {"name": "smultron"}, "ours"),
        (switch, {"file": file}, "the file's"),
        (reverse("rules:roll_back", args=[corpus.pk, 1]), {}, "the file's"),
    ]:
        apply(preview(owner_client.post(path, data)))
        now = tags(corpus)
        assert (now["NN"].description, now["NN"].link) == ("Nomen", LINK)
        assert (now["ADV"].description, "ARTT" in now, "XY" in now) == (adverb, True, False)
    assert "MPN" not in corpus.rules.scheme.categories


@pytest.mark.parametrize("way", ["add", "update"])
def test_later_headers_count_until_undone_but_overwrite_no_edit(opened, corpus, tmp_path, way):
    opened().save({"description:NE": "ours"}, remove="XY")
    before = tags(corpus)
    text = with_header(SENTENCES, NN="Substantiv", NE="Eigenname", XY="Nichtwort", EMO="Bild")
    path = saved(tmp_path, text, "new/a.xml")
    if way == "add":
        change_set = add_files(corpus, open_tree_files(find_sources([path])), None, SILENT)
    else:
        change_set = change_sets.proposed_update(corpus, path)
        assert tags(corpus) == before
        apply(change_set)
    changed = {tag: e.description for tag, e in tags(corpus).items() - before.items()}
    assert changed == {"NN": "Substantiv", "EMO": "Bild"}
    change_sets.undone(change_set)
    assert tags(corpus) == before


def test_the_upgrade_gives_stored_rules_their_scheme_and_header(corpus):
    before, stored = corpus.rules, json.loads(corpus.rule_version.document)
    del stored["scheme"]
    corpus.rule_versions.update(document=json.dumps(stored))
    assert tags(corpus)["NN"].description != "Nomen"
    migration = import_module("treebrowser.corpora.migrations.0006_fill_schemes_and_places")
    migration.add_schemes(apps, None)
    assert tags(corpus)["NN"].description == "Nomen"
    assert corpus.rules == before


def test_a_download_with_other_descriptions_converts_nothing(
    corpus, preview, owner_client, run_jobs
):
    text = owner_client.get(reverse("rules:file", args=[corpus.pk, 1])).getvalue()
    file = SimpleUploadedFile("edited.toml", text.replace(b'"Nomen"', b'"Hauptwort"'))
    change_set = preview(
        owner_client.post(reverse("rules:switch", args=[corpus.pk]), {"file": file})
    )
    assert "Save the scheme" in owner_client.get(change_set.get_absolute_url()).text
    change_sets.press(owner_client, change_set)
    run_jobs()
    assert (tags(corpus)["NN"].description, corpus.rule_version.number) == ("Hauptwort", 1)
    assert "for the tags: NN<" in owner_client.get(change_set.get_absolute_url()).text
