from lxml import html

from conversion import edits as e
from tests.change_sets import effects, press, proposed_update, undone
from tests.findings.visiting import button, click, edit, listed, offered, page, url
from tests.toy_treebank import mistagged, toy_treebank
from tests.treefiles import saved
from tests.trees import tiger_xml, tree
from treebrowser.corpora.change_sets.applying import apply
from treebrowser.corpora.changes import commit
from treebrowser.corpora.models import Blob, Corpus
from treebrowser.corpora.steps import undo_step
from treebrowser.findings.acceptance import accepted_repairs
from treebrowser.findings.models import Audit, StoredFinding
from treebrowser.jobs.models import Job
from treebrowser.jobs.publishing import clean_up, discard


def test_suggestions_work_at_once_and_start_one_audit(corpus, owner_client, run_jobs):
    best = [{"op": "set-label", "node": "f0_7", "value": "HD"}]
    assert offered(owner_client, corpus, "f0")[0] == best
    assert offered(owner_client, corpus, "f0")[0] == best
    assert len(run_jobs()) == 1
    assert offered(owner_client, corpus, "f0")[0] == best
    assert "3 like it" in owner_client.get(url("suggestions", corpus, "f0")).text
    assert run_jobs() == []
    assert not corpus.actions.exists()


def test_a_model_of_another_version_is_learned_anew_and_not_read(
    corpus, owner_client, run_jobs, monkeypatch
):
    with monkeypatch.context() as older:
        older.setattr("treebrowser.findings.learning.VERSION", "older")
        older.setattr("treebrowser.findings.auditing.VERSION", "older")
        older.setattr("conversion.diagnosis.model.Model.to_bytes", lambda _: b"another layout")
        owner_client.get(url("findings", corpus))
        assert [job.state for job in run_jobs()] == ["done"]

    best = [{"op": "set-label", "node": "f0_7", "value": "HD"}]
    assert offered(owner_client, corpus, "f0")[0] == best
    assert listed(owner_client, corpus) == ["m1"]
    assert [(job.kind, job.state) for job in run_jobs()] == [("audit", "done")]
    assert offered(owner_client, corpus, "f0")[0] == best


def test_a_cancelled_audit_is_not_started_again_unasked(corpus, owner_client, run_jobs):
    assert "Auditing" in owner_client.get(url("findings", corpus)).text
    assert owner_client.get(url("progress", corpus)).json()["active"]
    corpus.jobs.update(state=Job.State.CANCELLED)
    assert "No audit has ended yet" in owner_client.get(url("findings", corpus)).text
    owner_client.get(url("groups", corpus))
    assert [job.kind for job in run_jobs()] == ["grouping"]
    assert "Label the ADJD HD" in owner_client.get(url("groups", corpus)).text


def test_a_group_applies_without_its_exceptions_and_skips_what_changed(audited, owner_client):
    (link,) = set(page(owner_client, url("groups", audited)).xpath("//table//a/@href"))
    preview = owner_client.get(link).url
    assert "<b>laut" not in owner_client.get(preview).text
    first, second, _unticked = page(owner_client, preview).xpath("//input[@name='case']/@value")
    edit(audited, "f1", e.SetLemma("f1_1", "der"))
    assert len(page(owner_client, preview).xpath("//input[@name='case']")) == 2
    press(owner_client, preview, case=[first, second])
    change_set = audited.change_sets.get()
    assert [str(entry) for entry in audited.edits.filter(action__change_set=change_set)] == [
        "“gut”: label MO → HD"
    ]
    assert effects(change_set) == {"repaired": ["f0"], "skipped": ["f1"]}
    assert page(owner_client, link).xpath("//article//a/text()") == ["f1", "f2"]
    audited.refresh_from_db()
    assert accepted_repairs(audited) == {("AP has no head", "Label the ADJD HD"): 1}
    undone(change_set)
    assert accepted_repairs(audited) == {}
    assert len(page(owner_client, link).xpath("//article")) == 3


def test_failures_in_no_group_open_as_a_worklist(audited, owner_client):
    worklist = html.fromstring(owner_client.post(url("groups", audited), follow=True).text)
    assert worklist.xpath("//tbody//a/text()") == ["h1"]


def test_a_repair_made_by_hand_raises_its_like(make_corpus, owner_client):
    text = "[S [NP/SB die/ART/NK Katze/NN/NK ] sieht/VVFIN/HD ] :/$. [NP die/ART/NK Bank/NN/NK ]"
    corpus = make_corpus(tree(text, "h0"), tree(text, "h1"), *toy_treebank(60))
    assert offered(owner_client, corpus, "h1")[0] != [{"op": "allow-roots"}]
    edit(corpus, "h0", e.AllowRoots())
    assert offered(owner_client, corpus, "h1")[0] == [{"op": "allow-roots"}]


def test_a_finding_lasts_until_it_is_repaired_and_returns_on_undo(audited, owner_client):
    assert listed(owner_client, audited) == ["m1"]
    edit(audited, "m1", e.SetLemma("m1_1", "der"))
    assert offered(owner_client, audited, "m1")[0] == [
        {"op": "set-pos", "node": "m1_4", "value": "ART"}
    ]
    edit(audited, "m1", e.SetPos("m1_4", "ART"))
    assert listed(owner_client, audited) == offered(owner_client, audited, "m1") == []
    commit(audited, [undo_step(audited.sentences().get(name="m1"))], None)
    assert listed(owner_client, audited) == ["m1"]


def test_a_dismissed_finding_stays_dismissed(audited, owner_client, run_jobs):
    action, fields = button(owner_client, audited, "m1", "Dismiss")
    owner_client.post(action, fields)
    owner_client.post(url("audit", audited))
    assert [job.state for job in run_jobs()] == ["done"]
    assert (Audit.with_drafts.count(), StoredFinding.objects.count()) == (1, 1)
    assert listed(owner_client, audited) == offered(owner_client, audited, "m1") == []
    click(owner_client, audited, "m1", "Bring back", "?dismissed=1")
    assert listed(owner_client, audited) == ["m1"]


def test_an_update_brings_a_new_audit_and_a_dismissal_follows_its_node(
    audited, owner_client, run_jobs, tmp_path
):
    owner_client.post(*button(owner_client, audited, "m1", "Dismiss"))
    trees = [mistagged("m7") if s.name == "m1" else s.tree for s in audited.sentences()]
    renamed = tiger_xml(*trees).replace('pos="ADV"', 'pos="ADVERB"')
    apply(proposed_update(audited, saved(tmp_path, renamed, "trees.xml")))
    listed(owner_client, audited)
    assert [job.kind for job in run_jobs()] == ["audit"]
    assert listed(owner_client, audited) == []
    assert listed(owner_client, audited, "?dismissed=1") == ["m7"]
    clean_up()
    assert Blob.with_drafts.count() == 1, "the former audit's model is gone"


def test_a_reference_is_only_for_those_who_may_read_it(
    make_corpus, make_user, owner_client, run_jobs
):
    corpus = make_corpus(mistagged("m1"), name="small")
    reference = make_corpus(*toy_treebank(120), name="licensed")
    owner_client.post(url("audit", corpus), {"references": [reference.pk]})
    run_jobs()
    assert "licensed: t" in owner_client.get(url("findings", corpus)).text

    owner_client.force_login(make_user("annotator", corpus))
    assert listed(owner_client, corpus) == ["m1"]
    for path in url("findings", corpus), url("suggestions", corpus, "m1"), url("audit", corpus):
        assert "licensed" not in owner_client.get(path).text
    owner_client.post(url("audit", corpus), {"references": [reference.pk]})
    assert run_jobs() == []

    discard(Corpus.objects.filter(pk=reference.pk))
    clean_up()
    assert listed(owner_client, corpus) == ["m1"]


def test_viewers_only_read_and_outsiders_see_nothing(audited, owner_client, make_user):
    action, fields = button(owner_client, audited, "m1", "Dismiss")
    pages = [url(view, audited) for view in ("findings", "groups", "group", "progress")]
    pages.append(url("suggestions", audited, "f0"))
    owner_client.force_login(make_user("viewer", audited))
    assert {owner_client.get(path, follow=True).status_code for path in pages} == {200}
    changes = [action, url("audit", audited)]
    assert {owner_client.post(path, fields).status_code for path in changes} == {403}
    owner_client.force_login(make_user("outsider"))
    assert {owner_client.get(path).status_code for path in pages} == {404}


def test_bad_parameters_are_no_server_error(audited, owner_client):
    assert owner_client.post(url("dismiss", audited, "m1"), {"node": "x\0"}).status_code == 400
    assert listed(owner_client, audited, "?code=%00x&after=x") == []
    assert owner_client.get(url("findings", audited) + "?open=x", follow=True).status_code == 200


def test_an_audited_corpus_can_be_deleted(audited):
    discard(Corpus.objects.all())
    clean_up()
    assert not Audit.with_drafts.exists()


def test_every_case_of_the_demo_can_be_shown(demo, owner_client, run_jobs):
    owner_client.get(url("groups", demo))
    run_jobs()
    for row in demo.rule_version.best_repairs.exclude(kind=""):
        response = owner_client.get(
            url("group", demo), {"cause": row.cause, "repair": row.kind}, follow=True
        )
        assert "<svg" in response.text


def test_a_large_corpus_is_audited_in_parts(make_corpus, owner_client, run_jobs, monkeypatch):
    monkeypatch.setattr("conversion.diagnosis.survey.MOST_AT_ONCE", 130)
    corpus = make_corpus(mistagged("m1"), *toy_treebank(120), *toy_treebank(120), mistagged("m2"))
    owner_client.get(url("findings", corpus))
    run_jobs()
    assert sorted(listed(owner_client, corpus)) == ["m1", "m2"]
    assert Audit.objects.get().sentences == 121
