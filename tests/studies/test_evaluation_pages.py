import contextlib
import csv
import html
import io
import re

import lxml.html
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from conversion.edits import SetLabel, SetPos
from conversion.evaluation.baseline import udpipe
from tests.conll_files import conllx, tokens
from tests.trees import tree
from treebrowser.corpora.changes import commit
from treebrowser.corpora.models import KeptResult, Selection
from treebrowser.corpora.steps import edit_step
from treebrowser.exchange.models import Decision
from treebrowser.jobs.models import Job
from treebrowser.studies.models import Baseline, ParserOutput
from treebrowser.studies.views import shared

SENTENCES = [
    tree("[S Mueller/NE/SB hoert/VVFIN/HD uns/PPER/OA ] ?/$.", "s1"),
    tree("[AP sehr/ADV/MO <b>/ADJD/MO ]", "fails"),
    tree("»/$( [S KOMM/VVIMP/HD her/PTKVZ/SVP ] «/$(", "s3"),
]
RIGHT = [
    "Mueller/NE/2/SB hoert/VVFIN/0/-- uns/PPER/2/OA ?/$./2/--",
    "»/$(/2/-- KOMM/VVIMP/0/-- her/PTKVZ/2/SVP «/$(/2/--",
]
WRONG = [RIGHT[0].replace("OA", "DA"), RIGHT[1].replace("/2/--", "/3/--")]


@pytest.fixture
def corpus(make_corpus):
    return make_corpus(*SENTENCES)


@pytest.fixture
def reference(make_corpus):
    return make_corpus(tree("[S Er/PPER/SB hört/VVFIN/HD uns/PPER/OA ] ?/$."), name="training")


@pytest.fixture
def upload(owner_client, corpus, run_jobs):
    def send(sentences, name="parser.conll", **fields):
        file = SimpleUploadedFile(name, conllx(*sentences).encode())
        owner_client.post(url("scores", corpus), {"uploads": file} | fields)
        (job,) = run_jobs()
        return job.error or ParserOutput.objects.first()

    return send


def edit(corpus, name, change):
    assert commit(corpus, [edit_step(corpus.sentences().get(name=name), [change])], None) == []


def url(name, *objects):
    return reverse(f"studies:{name}", args=[one.pk for one in objects])


def body(response):
    assert response.status_code == 200
    return response.getvalue().decode("utf-8-sig")


def rows(client, path, table, **query):
    return list(
        csv.reader(io.StringIO(body(client.get(path, query | {"download": f"{table}.csv"}))))
    )[1:]


def test_profile_sets_corpora_beside_the_reference(owner_client, corpus, reference):
    page = url("profile", corpus)
    assert rows(owner_client, page, "table-5", reference=reference.pk) == [
        ["training", "", "", ""],
        ["test", "8", "80.00", "2.67"],
    ]
    assert rows(owner_client, page, "table-6", beside=reference.pk) == [
        ["test", "1", "0", "100.00", "0.00"],
        ["training", "1", "1", "50.00", "50.00"],
    ]
    assert r"test & 1 & 50.00 \\" in body(owner_client.get(page, {"download": "table-7.tex"}))


def test_each_count_opens_its_sentences(owner_client, corpus, reference):
    page = body(owner_client.get(url("profile", corpus), {"reference": reference.pk}))
    links = re.findall(rf'href="({url("profile_sentences", corpus)}\?[^"]+)">(\d*)', page)
    assert len([count for _, count in links if count]) == 4
    assert "<b>" not in page
    for link, count in links:
        sentences = body(owner_client.get(html.unescape(link)))
        assert sentences.count("<mark>") == int(count or 1)
        assert "<b>" not in sentences


def test_no_page_tells_of_a_corpus_that_the_user_cannot_open(
    client, owner_client, make_user, corpus, reference
):
    owner_client.post(url("normalize_reference", corpus), {"reference": reference.pk})
    client.force_login(make_user("viewer", corpus))
    chosen = {"reference": reference.pk, "beside": reference.pk}
    for page in ("profile", "normalize", "baselines"):
        for query in ({}, chosen):
            assert ">training" not in body(client.get(url(page, corpus), query))
    assert rows(client, url("profile", corpus), "table-5", **chosen) == [["test", "", "", ""]]
    assert (
        client.get(url("profile_sentences", corpus), chosen | {"count": "unknown"}).status_code
        == 404
    )
    assert client.get(url("profile", reference)).status_code == 404


@pytest.mark.parametrize(
    "page", ["normalize_reference", "normalize_decisions", "scores", "baselines"]
)
def test_a_viewer_changes_nothing(client, make_user, corpus, page):
    client.force_login(make_user("viewer", corpus))
    assert client.post(url(page, corpus)).status_code == 403


def test_a_large_corpus_is_counted_by_a_job(owner_client, corpus, run_jobs, monkeypatch):
    monkeypatch.setattr(shared, "SENTENCES_READ_IN_A_REQUEST", 1)
    page = url("profile", corpus)
    assert owner_client.get(page).url == owner_client.get(page).url
    assert [job.result for job in run_jobs()] == [{"url": page}]
    assert "Count again" not in body(owner_client.get(page))
    edit(corpus, "s1", SetPos("s1_2", "VVIMP"))
    assert "Count again" in body(owner_client.get(page))
    owner_client.get(page, {"update": 1})
    run_jobs()
    assert rows(owner_client, page, "table-7") == [["test", "2", "100.00"]]


def test_preview_shows_every_change_and_its_effect(owner_client, corpus, reference):
    page = url("normalize", corpus)
    assert rows(owner_client, page, "effect")[-1] == ["All three", "5"]
    owner_client.post(url("normalize_reference", corpus), {"reference": reference.pk})
    assert rows(owner_client, page, "effect")[:2] == [
        ["As stored", "", "8", "80.00"],
        ["Umlauts and ß", "2", "7", "70.00"],
    ]
    assert {tuple(row[:2]) for row in rows(owner_client, page, "changes")} == {
        ("Mueller", "Müller"), ("hoert", "hört"), ("KOMM", "Komm"), ("»", "``"), ("«", "''")
    }  # fmt: skip


@pytest.mark.parametrize("to", ["conllx", "tigerxml"])
def test_exports_follow_the_decisions_and_the_corpus_keeps_its_spelling(
    owner_client, corpus, tmp_path, to
):
    def exported(*options):
        with contextlib.suppress(SystemExit):  # one sentence fails
            call_command("export", "test", "--to", to, "-o", tmp_path / "out", *options)
        return (tmp_path / "out").read_text("utf-8")

    plain = exported()
    assert exported("--umlauts") == plain.replace("Mueller", "Müller").replace("hoert", "hört")
    owner_client.post(url("normalize_decisions", corpus), {"form:Mueller": "Mueller"})
    assert exported("--umlauts", "--caps") == plain.replace("hoert", "hört").replace("KOMM", "Komm")
    assert exported() == plain
    assert "Mueller hoert" in corpus.sentences().get(name="s1").tree.text


def test_a_decision_must_be_a_spelling_of_its_form(owner_client, corpus):
    response = owner_client.post(url("normalize_decisions", corpus), {"form:Mueller": "Meier"})
    assert response.status_code == 400
    assert not Decision.objects.exists()


def doubtful_form(client, corpus):
    """The values that the Doubtful tab would send, untouched."""
    page = lxml.html.fromstring(body(client.get(url("normalize", corpus), {"show": "doubtful"})))
    return dict(page.cssselect("form:has(.doubts)")[0].form_values())


def decisions():
    return dict(Decision.objects.values_list("form", "spelling"))


def test_a_stale_tab_does_not_overwrite_a_newer_decision(owner_client, corpus):
    save = url("normalize_decisions", corpus)
    owner_client.post(save, {"form:Mueller": "Müller"})
    stale = doubtful_form(owner_client, corpus)
    owner_client.post(save, doubtful_form(owner_client, corpus) | {"form:Mueller": "Mueller"})
    answer = owner_client.post(save, stale | {"form:KOMM": "KOMM"}, follow=True)
    assert "someone decided to write Mueller as Mueller" in answer.text
    assert decisions() == {"Mueller": "Mueller", "KOMM": "KOMM"}
    answer = owner_client.post(save, {"form:KOMM": "komm", "form:hoert": "hoert"}, follow=True)
    assert "someone decided to write KOMM as KOMM" in answer.text
    assert decisions() == {"Mueller": "Mueller", "KOMM": "KOMM", "hoert": "hoert"}


def test_any_change_is_refused_and_allowed_again_on_the_page(owner_client, corpus):
    page, save = url("normalize", corpus), url("normalize_decisions", corpus)
    changes = rows(owner_client, page, "changes")
    for kind in ("umlauts", "quotes", "caps"):
        tab = lxml.html.fromstring(body(owner_client.get(page, {"show": kind})))
        for button in tab.cssselect(".doubts button"):
            owner_client.post(save, {button.get("name"): button.get("value")})
    assert rows(owner_client, page, "changes") == []
    tab = lxml.html.fromstring(body(owner_client.get(page, {"show": "doubtful"})))
    first = {radio.name: radio.get("value") for radio in tab.cssselect("label:first-of-type input")}
    owner_client.post(save, doubtful_form(owner_client, corpus) | first)
    assert rows(owner_client, page, "changes") == changes


def test_scores_follow_repairs_to_the_gold_trees(owner_client, corpus, upload):
    page = upload(WRONG).get_absolute_url()
    assert rows(owner_client, page, "scores")[0][1:] == ["8", "100.00", "75.00", "62.50"]
    edit(corpus, "s1", SetLabel("s1_3", "DA"))
    assert rows(owner_client, page, "scores")[0][-1] == "75.00"
    edit(corpus, "s1", SetLabel("s1_1", "HD"))
    assert "1 sentence is left out" in body(owner_client.get(page))
    edit(corpus, "s3", SetLabel("s3_3", "HD"))
    assert "2 sentences are left out" in body(owner_client.get(page))


def test_a_sentence_that_is_repaired_after_the_upload_is_scored(owner_client, corpus, upload):
    page = upload([RIGHT[0], "sehr/ADV/2/MO <b>/ADJD/0/--", RIGHT[1]]).get_absolute_url()
    assert rows(owner_client, page, "scores")[0][1] == "8"
    assert "1 sentence is left out for now" in body(owner_client.get(page))
    edit(corpus, "fails", SetLabel("fails_2", "HD"))
    assert rows(owner_client, page, "scores")[0][1:] == ["10", "100.00", "100.00", "100.00"]
    assert "left out" not in body(owner_client.get(page))


def test_a_sentence_that_is_repaired_before_the_upload_is_counted(owner_client, corpus, upload):
    edit(corpus, "fails", SetLabel("fails_2", "HD"))
    page = upload(RIGHT).get_absolute_url()
    assert rows(owner_client, page, "scores")[0][1:] == ["8", "100.00", "100.00", "100.00"]
    assert "1 sentence of the corpus has no match in this output" in body(owner_client.get(page))


def test_a_sentence_that_does_not_line_up_is_named_and_left_out(owner_client, upload):
    renamed = [RIGHT[0], RIGHT[1].replace("KOMM", "Komm")]
    page = upload(renamed).get_absolute_url()
    assert rows(owner_client, page, "scores")[0][1] == "4"
    shown = html.unescape(body(owner_client.get(page)))
    assert "1 of the output's 2 sentences" in shown
    assert "parser.conll, line 7: sentence 3 (s3), token 2" in shown
    page = upload(renamed, normalized="on").get_absolute_url()
    assert rows(owner_client, page, "scores")[0][1] == "8"


def test_output_that_mostly_does_not_line_up_is_not_stored(upload):
    error = upload([RIGHT[0], "Nein/PTKANT/0/--", "Doch/PTKANT/0/--"])
    assert "2 of the output's 3 sentences are not in the corpus" in error
    assert "parser.conll, line 6: sentence 3 (s3), token 1" in error
    assert not ParserOutput.objects.exists()


@pytest.mark.parametrize(("columns", "named"), [("", "PHEAD"), ("gold", "POS, HEAD")])
def test_the_page_says_which_columns_it_scored(owner_client, corpus, run_jobs, columns, named):
    row = "{} {} _ _ {} XY _ _ {} 0 {} XY _ _\n"
    lines = "".join(row.format(number, *cells) for number, cells in enumerate(tokens(RIGHT[0]), 1))
    file = SimpleUploadedFile("mate", lines.encode())
    owner_client.post(url("scores", corpus), {"uploads": file, "columns": columns})
    run_jobs()
    page = ParserOutput.objects.get().get_absolute_url()
    assert named in body(owner_client.get(page))
    assert rows(owner_client, page, "scores")[0][-1] == ("100.00" if columns else "0.00")


def assert_next_follows(client, page, link_text, sentences):
    links = re.findall(rf'href="(\?[^"]*open=\d+)">{link_text}', body(client.get(page)))
    opened = [client.get(page.partition("?")[0] + html.unescape(link)).url for link in links]
    selection = Selection.objects.get()
    assert selection.keys == [sentence.pk for sentence in sentences]
    assert opened == [f"{s.get_absolute_url()}?selection={selection.pk}" for s in sentences]
    assert selection.title in body(client.get(opened[0]))


def test_worst_sentences_open_as_their_list(owner_client, corpus, upload):
    page = url("score_worst", corpus, upload(WRONG))
    ranked = [corpus.sentences().get(name=name) for name in ("s3", "s1")]
    assert_next_follows(owner_client, page, "Open in the editor", ranked)
    assert owner_client.get(f"{page}?open").url == Selection.objects.get().get_absolute_url()


def test_the_sentences_behind_a_count_open_as_their_list(owner_client, corpus, reference):
    page = f"{url('profile_sentences', corpus)}?count=unknown&reference={reference.pk}"
    assert_next_follows(owner_client, page, "", corpus.sentences().order_by("pk"))


def test_two_systems_are_compared(owner_client, corpus, upload):
    query = {"first": upload(WRONG).pk, "second": upload(RIGHT, "better.conll").pk}
    page = url("score_comparison", corpus)
    assert rows(owner_client, page, "comparison", **query)[2][:4] == [
        "LAS",
        "62.50",
        "100.00",
        "37.50",
    ]
    assert "better.conll is better" in body(owner_client.get(page, query))


def test_a_comparison_is_kept_only_while_it_is_true(owner_client, corpus, upload):
    def las(first, second):
        query = {"first": first.pk, "second": second.pk}
        return rows(owner_client, url("score_comparison", corpus), "comparison", **query)[2][1:3]

    wrong, right = upload(WRONG), upload(RIGHT)
    assert las(wrong, wrong) == ["62.50", "62.50"]
    assert las(wrong, right) == ["62.50", "100.00"]
    edit(corpus, "s1", SetLabel("s1_3", "DA"))
    assert las(wrong, right) == ["75.00", "87.50"]


def test_only_its_author_or_an_owner_deletes_an_output(client, make_user, owner, corpus, upload):
    page = url("score_delete", corpus, upload(RIGHT))
    client.get(url("scores", corpus))
    client.force_login(make_user("annotator", corpus))
    assert client.post(page).status_code == 403
    client.force_login(owner)
    client.post(page)
    assert not ParserOutput.objects.exists()
    assert not KeptResult.objects.exists()


def test_a_baseline_is_trained_by_a_job(client, make_user, owner_client, demo, corpus, run_jobs):
    sizes = {"folds": 2, "tagger_iterations": 1, "parser_iterations": 1}
    assert "Choose at least one" in body(owner_client.post(url("baselines", demo), sizes))
    owner_client.post(url("baselines", demo), sizes | {"hold_out": "on", "tests": corpus.pk})
    assert [(job.state, job.error) for job in run_jobs()] == [(Job.State.DONE, "")]
    page = Baseline.objects.get().get_absolute_url()
    held_out, other = rows(owner_client, page, "table-10")
    assert (held_out[0], other[:2]) == (f"{demo} (held out)", ["test", "2"])
    stored = ParserOutput.objects.get(corpus=corpus).get_absolute_url()
    pos, uas, las = rows(owner_client, stored, "scores")[0][2:]
    assert other[2:] == [pos, las, uas]
    client.force_login(make_user("viewer", demo))
    assert rows(client, page, "table-10") == [held_out]


def test_without_udpipe_the_page_says_how_to_install_it(owner_client, corpus, monkeypatch):
    monkeypatch.setattr(udpipe, "find_spec", lambda name: None)
    assert "pip install" in body(owner_client.get(url("baselines", corpus)))
