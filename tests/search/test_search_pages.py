import html
import re
from functools import partial

import pytest
from django.urls import reverse
from msgspec.structs import replace

from conversion.edits import SetPos
from conversion.files.sources import find_sources
from conversion.formats.reading import open_tree_files
from conversion.progress import SILENT
from conversion.query import Search, parse
from conversion.schemes.scheme import Entry
from tests.change_sets import applied, press, undone
from tests.trees import tiger_xml, tree
from treebrowser.corpora.change_sets.applying import apply
from treebrowser.corpora.models import Selection
from treebrowser.exchange.importing import add_files
from treebrowser.rules.planners import plan_rules
from treebrowser.search import planning, results
from treebrowser.search.examples import EXAMPLES


@pytest.fixture
def corpus(make_corpus):
    return make_corpus(
        tree("[S [NP/SB Das/ART/NK Haus/NN/NK ] steht/VVFIN/HD ]", "s1"),
        tree("[AP sehr/ADV/MO laut/ADJD/MO ]", "s2"),
        tree("[S Haus/NN/SB ist/VAFIN/HD [NP/PD <b>/XY/NK Haus/NE/NK ] laut/ADJD/MO ]", "s3"),
    )


def url(corpus, name="search", *arguments):
    return reverse(f"search:{name}", args=[corpus.pk, *arguments])


def matching(corpus, query):
    corpus.refresh_from_db()
    keys = results.find(corpus, parse(query)).matches
    return {corpus.sentences().get(pk=key).name: count for key, count in keys.items()}


def cases_of(response):
    return [html.unescape(v) for v in re.findall(r'name="case" value="([^"]*)"', response.text)]


def test_matches_are_highlighted_and_text_stays_text(owner_client, corpus):
    page = owner_client.get(url(corpus), {"q": '[cat="NP"] > "Haus"'}).text
    assert "2 matches in 2 sentences" in page
    assert "<u>Das <mark>Haus</mark></u> steht" in page
    assert "Haus ist <u>&lt;b&gt; <mark>Haus</mark></u> laut" in page


def test_counts_by_value_lead_to_their_matches(owner_client, corpus):
    counts = owner_client.get(url(corpus), {"q": "Haus"}).context["counts"]
    assert [(values, count) for values, count, _ in counts] == [(("NN",), 2), (("NE",), 1)]
    assert matching(corpus, counts[1][2]) == {"s3": 1}


def test_counts_download(owner_client, corpus):
    asked = {"q": "#a > #b:[pos=/N./]", "by": ["#a cat", "#b label", "#c word"]}
    response = owner_client.get(url(corpus, "counts", "csv"), asked)
    lines = b"".join(response.streaming_content).decode("utf-8-sig").splitlines()
    assert lines == ["#a cat,#b label,matches", "NP,NK,2", "S,SB,1"]


def test_counting_by_a_feature_that_no_node_has_counts_by_the_others(owner_client, corpus):
    asked = {"q": "Haus", "by": ["#1 colour", "#1 pos"]}
    assert owner_client.get(url(corpus), asked).context["results"].commonest() == [
        (("NN",), 2),
        (("NE",), 1),
    ]


def test_the_scheme_says_what_is_punctuation(make_corpus):
    corpus = make_corpus(tree("[S 1:Er/PPER/SB 3:geht/VVFIN/HD ] 2:,/PUNCT", "s1"))
    queries = "#t:[T] & root(#t)", "crossing(#s)"
    assert [matching(corpus, query) for query in queries] == [{"s1": 1}, {"s1": 1}]
    rules = corpus.rules
    scheme = rules.scheme.with_entries("tags", {"PUNCT": Entry(punctuation=True)})
    apply(plan_rules(corpus, replace(rules, scheme=scheme), rules.scheme, None, "", SILENT))
    assert [matching(corpus, query) for query in queries] == [{}, {}]


def test_pages_follow_each_other(owner_client, make_corpus):
    corpus = make_corpus(*(tree("Ja/PTKANT", f"s{n}") for n in range(60)))
    first = owner_client.get(url(corpus), {"q": "Ja"}).context
    second = owner_client.get(
        url(corpus), {"q": "Ja", "after": first["page"]["next_after"]}
    ).context
    names = [hit.sentence.name for hit in first["hits"] + second["hits"]]
    assert names == [f"s{n}" for n in range(60)]


@pytest.mark.parametrize("name", ["search", "edit"])
def test_a_bad_query_is_pointed_at(owner_client, corpus, name):
    page = owner_client.get(url(corpus, name), {"q": '[poss="NN"]'}).text
    assert "Did you mean pos?" in page
    assert "<span>[</span><mark>poss</mark>" in page


def test_a_runaway_query_is_stopped(owner_client, corpus, monkeypatch):
    monkeypatch.setattr(results, "Search", partial(Search, seconds=0.05))
    page = owner_client.get(url(corpus), {"q": " & ".join(["[]"] * 15)}).text
    assert "The search was stopped" in page


def test_the_examples_find_something_or_say_so(owner_client, demo):
    for query in EXAMPLES.values():
        page = owner_client.get(url(demo), {"q": query}).text
        assert "Open as a worklist" in page or "No sentence matches" in page


def test_the_index_follows_edits_undos_and_new_files(corpus, tmp_path):
    assert matching(corpus, '[pos="NE"]') == {"s3": 1}
    change_set = applied(corpus, {"s1": [SetPos("s1_2", "NE")]})
    assert matching(corpus, '[pos="NE"]') == {"s1": 1, "s3": 1}
    undone(change_set)
    assert matching(corpus, '[pos="NE"]') == {"s3": 1}
    (tmp_path / "more.xml").write_text(tiger_xml(tree("Rom/NE", "s4")))
    add_files(corpus, open_tree_files(find_sources([tmp_path / "more.xml"])), None, SILENT)
    assert matching(corpus, '[pos="NE"]') == {"s3": 1, "s4": 1}


def test_matches_open_as_a_worklist(owner_client, corpus):
    response = owner_client.post(url(corpus, "worklist"), query_params={"q": "laut"})
    selection = Selection.objects.get()
    assert response.url == selection.get_absolute_url()
    assert selection.keys == [corpus.sentences().get(name=name).pk for name in ("s2", "s3")]
    path = corpus.sentences().get(name="s3").get_absolute_url()
    assert 'data-matched="s3_5"' in owner_client.get(path, {"selection": selection.pk}).text


class TestEditing:
    RETAG = {"q": "Haus", "node": "#1", "op": "set-pos", "value": "FM"}

    def preview(self, client, corpus, asked):
        return client.get(url(corpus, "edit"), asked, follow=True)

    def test_a_preview_shows_effects_and_changes_nothing(self, owner_client, corpus):
        asked = {"q": "laut", "node": "#1", "op": "set-label", "value": "HD"}
        rows = self.preview(owner_client, corpus, asked).context["rows"]
        assert [(row.name, row.lines, row.effect, row.ticked) for row in rows] == [
            ("s2", ["MO → HD"], "Would convert", True),
            ("s3", ["MO → HD"], "Would fail", False),
        ]
        self.preview(owner_client, corpus, asked)
        assert (corpus.actions.count(), corpus.change_sets.count()) == (0, 1)

    def test_only_ticked_matches_change(self, owner_client, corpus):
        cases = cases_of(self.preview(owner_client, corpus, self.RETAG))
        assert len(cases) == 3
        press(owner_client, corpus.change_sets.get(), case=cases[::2])
        assert matching(corpus, '[pos="FM" & label="NK"]') == {"s1": 1, "s3": 1}
        assert corpus.edits.count() == 2
        assert len(cases_of(self.preview(owner_client, corpus, self.RETAG))) == 1

    def test_reattaching_needs_one_partner(self, owner_client, corpus):
        asked = {"q": '#p:[NT] & #w:"laut"', "node": "#w", "op": "reattach", "other": "#p"}
        response = self.preview(owner_client, corpus, asked)
        assert "“laut” matches with several nodes as #p" in response.text
        assert cases_of(response) == []
        response = self.preview(owner_client, corpus, asked | {"q": '#p:[cat="NP"] & #w:"laut"'})
        press(owner_client, response.context["change_set"], case=cases_of(response))
        assert matching(corpus, '[cat="NP"] > "laut"') == {"s3": 1}

    def test_impossible_edits_are_explained(self, owner_client, corpus):
        response = self.preview(owner_client, corpus, self.RETAG | {"q": '[cat="AP"]'})
        assert cases_of(response) == []
        assert "is a phrase; this needs a word" in response.text

    def test_many_matches_come_in_several_previews(self, owner_client, corpus, monkeypatch):
        monkeypatch.setattr(planning, "MAX_CASES", 1)
        first = self.preview(owner_client, corpus, self.RETAG)
        second = owner_client.get(first.context["change_set"].arguments["next"], follow=True)
        assert (len(cases_of(first)), len(cases_of(second))) == (1, 2)

    def test_nothing_ticked_or_a_garbled_case_changes_nothing(self, owner_client, corpus):
        change_set = self.preview(owner_client, corpus, self.RETAG).context["change_set"]
        assert (
            "No case was ticked"
            in owner_client.get(press(owner_client, change_set, case=[]).url).text
        )
        press(owner_client, change_set, case=["[1,"])
        assert not corpus.actions.exists()


def test_viewers_search_annotators_edit_and_outsiders_see_nothing(client, corpus, make_user):
    for user, expected in [
        (make_user("outsider"), [404, 404, 404]),
        (make_user("viewer", corpus), [200, 204, 403]),
        (make_user("annotator", corpus), [200, 204, 200]),
    ]:
        client.force_login(user)
        pages = [client.get(url(corpus, n), {"q": "Haus"}) for n in ("search", "prepare", "edit")]
        assert [page.status_code for page in pages] == expected


def test_a_query_for_the_virtual_root_gets_a_hint(corpus, owner_client):
    assert "use root" in owner_client.get(url(corpus), {"q": '[cat="VROOT"] > []'}).text
    assert "use root" not in owner_client.get(url(corpus), {"q": '[cat="S"] > []'}).text
