"""Run by scripts/freeze. It is written as a test so that it can use the tests' fixtures."""

import gzip
import json
from pathlib import Path

import msgspec
from django.apps import apps
from django.contrib.sessions.models import Session
from django.db import connection

from conversion import proposing, read
from conversion.edits import Edit, SetLemma, SetUdRelation
from conversion.progress import SILENT
from conversion.schemes.rulefiles import load_rules
from conversion.ud.target import with_target
from tests.boundaries import TEXTS, ask, join, split, stored
from tests.change_sets import proposed_update
from tests.conftest import PASSWORD
from tests.exchange.proposing.conftest import conll
from tests.frozen.contents import NEW_TEXT, results_of, rows_by_table
from tests.installation import DEMO, ROOT
from tests.pages import URLS
from tests.trees import trees
from tests.world import World
from treebrowser import __version__
from treebrowser.corpora.change_sets.applying import apply
from treebrowser.corpora.changes import commit
from treebrowser.corpora.reconverting import change_rules
from treebrowser.corpora.steps import edit_step, redo_step, restore_step, undo_step
from treebrowser.editor.claims import claim
from treebrowser.exchange.models import Decision, KeptAnnotator, SpellingReference, Teacher
from treebrowser.findings.dismissing import dismiss
from treebrowser.findings.models import CorpusParser, StoredFinding, StoredPrediction
from treebrowser.jobs.models import Job
from treebrowser.operations.backups.tables import models_by_table
from treebrowser.ui.models import Submission

FOLDER = Path(__file__).parent / __version__
# These last only for a while, or are trained again, and a parser takes megabytes.
_LEFT_OUT = Job, Submission, CorpusParser, StoredPrediction, KeptAnnotator
_PASSING_LINKS = "{reset}", "{join}"


def work_on_the_demo(demo, owner, folder):
    def take(name, plan, *arguments):
        commit(demo, [plan(demo.sentences().get(name=name), *arguments)], owner)

    repairs = (ROOT / "tests/demo_repairs.json").read_bytes()
    for name, edits in list(msgspec.json.decode(repairs, type=dict[str, list[Edit]]).items())[1:]:
        take(name, edit_step, edits)
    take("s1", edit_step, [SetLemma("s1_1", "ours")])
    for plan in ([undo_step], [redo_step], [restore_step, 0], [undo_step]):
        take("s1", *plan)
    change_rules(demo, load_rules("smultron"), owner, "A trial", SILENT)
    change_rules(demo, load_rules("tiger"), owner, "Back again", SILENT)
    upstream = DEMO.read_text(encoding="utf-8")
    for word in ("s1_1", "s2_1"):  # a conflict, and a change that is taken
        start = upstream.index('lemma="', upstream.index(f'<t id="{word}"')) + len('lemma="')
        upstream = f"{upstream[:start]}new{upstream[start:]}"
    (folder / DEMO.name).write_text(upstream, encoding="utf-8")
    apply(proposed_update(demo, folder / DEMO.name, author=owner))
    claim(demo, demo.sentences().first().pk, owner)


def work_on_new_text(corpus, client, run_jobs):
    """Sentence boundaries, UD as the target with an override, and proposed sentences."""
    owner = corpus.memberships.get().user
    change_rules(corpus, with_target(corpus.rules, "ud"), owner, "For UD", SILENT)
    corpus.refresh_from_db()
    split(stored(corpus, "s2"), 2)
    join(stored(corpus, "s3"))
    ask(stored(corpus, "s1"), SetUdRelation("s1_1", "expl"))
    client.post(f"/corpora/{corpus.pk}/settings/add-files/", {"text": conll()})
    client.post(run_jobs()[-1].result["url"], {"teacher": "none"})
    run_jobs()
    assert corpus.proposed_sentences().exists()


def lasting_pages(world, client, run_jobs):
    """Those that an admin can open once no job is left. Opening them fills the caches too."""
    paths = [url.of(world) for url in URLS if url.path not in _PASSING_LINKS]
    for path in paths:
        client.get(path)
        run_jobs()
    Job.objects.all().delete()
    return sorted({path for path in paths if client.get(path).status_code == 200})


def test_freeze_a_model_of_trees(monkeypatch):
    """With narrow layers, or it would take megabytes."""
    for layer, size in {"_WORD": 16, "_STATE": 8, "_ROLE": 8}.items():
        monkeypatch.setattr(f"conversion.learning.network.{layer}", size)
    monkeypatch.setattr("conversion.learning.training._NETWORKS", 1)
    monkeypatch.setattr("conversion.learning.training._FEWEST_STEPS", 1_000)
    annotator = proposing.train(read(DEMO), load_rules("tiger"))
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "trees.model.gz").write_bytes(gzip.compress(annotator.to_bytes(), mtime=0))


def test_freeze(
    installation, demo, owner, make_user, make_corpus, run_jobs, client, settings, tmp_path
):
    work_on_the_demo(demo, owner, tmp_path)
    world = World(owner, make_user, make_corpus, run_jobs)
    SpellingReference.objects.create(corpus=world.stored, reference=demo)
    Decision.objects.create(corpus=world.stored, form="fuer", spelling="für")
    Teacher.objects.create(corpus=world.stored, teacher=demo)
    finding = StoredFinding.objects.get(node="s12_3", sentence__corpus=world.stored)
    dismiss(world.stored, finding, owner)
    finding.sentence.exceptions.create(node="s12_1", author=owner)
    world.stored.invitations.get().barred.add(world.users["outsider"])
    admin = world.users["admin"]
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    admin.set_password(PASSWORD)
    admin.save()
    client.force_login(admin)
    client.post(f"{world.corpus}/search/worklist/?{world.query}")
    work_on_new_text(make_corpus(*trees(*TEXTS), name=NEW_TEXT), client, run_jobs)
    pages = lasting_pages(world, client, run_jobs)

    world.stored.audits.last().references.add(demo)
    Job.objects.all().delete()  # they name this machine
    Session.objects.all().delete()
    Submission.objects.all().delete()
    ours = [m for m in models_by_table(apps).values() if m.__module__.startswith("treebrowser")]
    empty = [
        model.__name__ for model in ours if not model.objects.exists() and model not in _LEFT_OUT
    ]
    assert empty == [], "give each table a row"

    FOLDER.mkdir(exist_ok=True)
    installation.output("verify")
    installation.output("backup", FOLDER / "backup")
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(tmp_path / "copy")])
    database = (tmp_path / "copy").read_bytes()
    assert str(tmp_path.parent).encode() not in database
    assert str(ROOT).encode() not in database
    (FOLDER / "treebrowser.sqlite3.gz").write_bytes(gzip.compress(database, mtime=0))
    rows = rows_by_table(FOLDER / "backup")
    results = {name: results_of(installation, name) for name in ("demo", NEW_TEXT)}
    expected = {"rows": rows, "corpora": results, "pages": pages}
    (FOLDER / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")
