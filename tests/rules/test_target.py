"""With UD as its target, a corpus's failures include UD's."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from conversion.edits import SetLabel, SetUdRelation
from conversion.schemes.rulefiles import parse_rules, write_rules
from tests.change_sets import effects
from tests.conversion.diagnosis.test_ud_repairs import TWO_SUBJECTS as TWO_SUBJECTS_OF_TOYS
from tests.findings.visiting import listed, offered, page, url
from tests.rules.test_rules_pages import form_data
from tests.toy_treebank import toy_treebank
from tests.treefiles import saved
from tests.trees import AT_HOME, HEADLESS, TWO_SUBJECTS, tiger_xml, tree, trees
from treebrowser.corpora.change_sets.applying import apply
from treebrowser.corpora.changes import commit
from treebrowser.corpora.models import Corpus
from treebrowser.corpora.steps import edit_step, undo_step
from treebrowser.exchange.exporting import ExportOptions, export
from treebrowser.operations.verifying.corpus import faults_of

SENTENCES = trees(TWO_SUBJECTS, AT_HOME, HEADLESS)


def failing(corpus):
    corpus.refresh_from_db()
    assert list(faults_of(corpus)) == []
    return dict(corpus.failures().values_list("sentence__name", "code"))


@pytest.fixture
def previewed(owner_client, run_jobs):
    def post(corpus, view, data):
        owner_client.post(f"/corpora/{corpus.pk}/rules/{view}/", data)
        run_jobs()
        return corpus.change_sets.latest("pk")

    return post


@pytest.fixture
def corpus(make_corpus, previewed):
    corpus = make_corpus(*SENTENCES)
    apply(change_set := previewed(corpus, "edit", form_data() | {"target": "ud"}))
    assert effects(change_set) == {"broken": ["s1"]}
    corpus.refresh_from_db()
    return corpus


def test_the_worklist_has_uds_failures_and_tigers_formats_have_their_sentences(
    corpus, owner_client
):
    assert failing(corpus) == {"s1": "ud-two-subjects", "s3": "no-head"}
    assert "One predicate has 2 subjects" in owner_client.get(corpus.get_absolute_url()).text
    for to, left_out in ("conll09", ["s3"]), ("ud", ["s1", "s3"]):
        exported = export(corpus, ExportOptions(to), io.BytesIO())
        assert [sentence.name for sentence in exported.left_out] == left_out
        shown = owner_client.get(f"/corpora/{corpus.pk}/export/", {"to": to})
        assert [str(sentence) for sentence, _ in shown.context["rows"]] == left_out


@pytest.mark.parametrize("edit", [SetLabel("s1_3", "OA"), SetUdRelation("s1_3", "obj")])
def test_a_repair_or_an_override_clears_a_failure_and_undoes(corpus, owner, edit):
    commit(corpus, [edit_step(corpus.sentences().first(), [edit])], owner)
    assert sorted(failing(corpus)) == ["s3"]

    commit(corpus, [undo_step(corpus.sentences().first())], owner)
    assert sorted(failing(corpus)) == ["s1", "s3"]


@pytest.mark.parametrize(("name", "target"), [("negra", "ud"), ("tueba", "tiger")])
def test_other_rules_keep_the_target_if_they_can(corpus, previewed, name, target):
    apply(previewed(corpus, "switch", {"name": name}))

    corpus.refresh_from_db()
    assert corpus.rules.target == target
    assert parse_rules(write_rules(corpus.rules).encode(), name).target == target


def test_an_upload_chooses_its_target(owner_client, run_jobs):
    file = SimpleUploadedFile("trees.xml", tiger_xml(*SENTENCES).encode())
    owner_client.post("/upload/", {"uploads": file})
    (job,) = run_jobs()
    chosen = {"name": "new", "target": "ud"}

    refused = owner_client.post(job.result["url"], chosen | {"rules": "tueba"})
    owner_client.post(job.result["url"], chosen | {"rules": "tiger"})
    run_jobs()

    assert "cannot be converted to Universal Dependencies" in refused.text
    assert list(failing(Corpus.objects.get())) == ["s1", "s3"]


def test_the_command_chooses_it_too(cli, tmp_path):
    saved(tmp_path, tiger_xml(*SENTENCES), "in.xml")

    assert "2 fail" in cli("import", "in.xml", "--corpus", "c", "--target", "ud").stderr


def test_suggestions_and_groups_have_uds_failures(make_corpus, previewed, owner_client, run_jobs):
    failing = [tree(TWO_SUBJECTS_OF_TOYS, f"s{number}") for number in (1, 2)]
    corpus = make_corpus(*toy_treebank(40), *failing)
    apply(previewed(corpus, "edit", form_data() | {"target": "ud"}))
    corpus.refresh_from_db()

    best = offered(owner_client, corpus, "s1")[0]
    run_jobs()

    assert best == [{"op": "set-label", "node": "s1_503", "value": "OA"}]
    groups = owner_client.get(url("groups", corpus)).text
    assert "One predicate has 2 subjects" in groups
    assert "Label the NP OA" in groups


def test_a_sentence_that_fails_only_for_ud_has_findings_too(corpus, owner_client, run_jobs):
    owner_client.get(url("findings", corpus))
    run_jobs()
    assert set(listed(owner_client, corpus)) == {"s1"}
    panel = page(owner_client, url("suggestions", corpus, "s1"))
    assert panel.xpath("//h2/text()")[:2] == ["Repairs", "Suspected error"]
    keys = panel.xpath("//button/kbd/text()")
    assert len(keys) == len(set(keys)) > 1
