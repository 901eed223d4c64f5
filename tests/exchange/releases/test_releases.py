import hashlib
import json
import threading

import pytest
from django.db import connection
from lxml import html
from msgspec.structs import replace

from conversion.edits import SetLabel, SetLemma, SetPos
from conversion.files.sources import find_sources
from conversion.formats import DEPENDENCY_FORMATS
from conversion.formats.reading import open_tree_files
from conversion.progress import SILENT, Progress
from conversion.schemes.rulefiles import parse_rules
from tests.conftest import ROOT
from tests.trees import tiger_xml, tree
from treebrowser import __version__
from treebrowser.corpora import blobs
from treebrowser.corpora.models import BlobPart, Corpus
from treebrowser.corpora.reconverting import change_rules
from treebrowser.exchange.exporting import FORMATS
from treebrowser.exchange.importing import add_files
from treebrowser.exchange.models import ReleasedFile
from treebrowser.exchange.releases.comparing import compare
from treebrowser.exchange.releases.making import make_release
from treebrowser.jobs.publishing import clean_up
from treebrowser.jobs.queue import CancelledError


@pytest.fixture
def release(maintainer, run_jobs):
    def make(name, **options):
        maintainer.client.post(maintainer.url("exchange:releases"), {"name": name, **options})
        assert [job.error for job in run_jobs()] == [""]
        return maintainer.corpus.releases.get(name=name)

    return make


def files_of(person, release):
    return {to: person.download("exchange:release_file", release.pk, to) for to in FORMATS}


def manifest_of(person, release):
    return json.loads(person.download("exchange:release_file", release.pk, "manifest"))


def exports_now(person):
    return {to: person.download("exchange:export", to=to, download=1) for to in FORMATS}


def restyle(corpus):
    style = replace(corpus.rules.style, punctuation="previous")
    change_rules(corpus, replace(corpus.rules, style=style), None, "", SILENT)


def add_sentence(corpus, tmp_path):
    (path := tmp_path / "more.xml").write_text(tiger_xml(tree("[S Ja/ITJ/HD ]", "s7")))
    add_files(corpus, open_tree_files(find_sources([path])), None, SILENT)


def test_a_release_holds_still(corpus, maintainer, release, tmp_path, monkeypatch):
    monkeypatch.setattr(blobs, "_PART_BYTES", 500)
    maintainer.edit("s1", SetLabel("s1_2", "HD"))
    then, made = exports_now(maintainer), release("1.0")
    manifest = manifest_of(maintainer, made)

    maintainer.undo("s1")
    maintainer.edit("s4", SetPos("s4_1", "PDS"))
    maintainer.decide("s5", "set-aside", "A list.")
    restyle(corpus)
    add_sentence(corpus, tmp_path)
    Corpus.objects.update(name="renamed", licence="another")
    upgraded = replace(DEPENDENCY_FORMATS["conllu"], write=lambda *_: "new")
    monkeypatch.setitem(DEPENDENCY_FORMATS, "conllu", upgraded)

    assert all(now != then[to] for to, now in exports_now(maintainer).items())
    assert files_of(maintainer, made) == then
    assert manifest_of(maintainer, made) == manifest


def test_the_manifest_says_what_the_release_is(corpus, maintainer, release):
    Corpus.objects.update(licence="CC0", citation="Our paper")
    maintainer.edit("s1", SetLabel("s1_2", "HD"))
    maintainer.decide("s4", "set-aside", "A list.")
    made = release("1.0", reviewed_only="on")
    manifest, files = manifest_of(maintainer, made), files_of(maintainer, made)
    assert (manifest["licence"], manifest["citation"]) == ("CC0", "Our paper")
    assert manifest["product"] == f"treebrowser {__version__}"
    assert [source["sha256"] for source in manifest["sources"]] == [corpus.files().get().checksum]
    assert parse_rules(manifest["rules"]["file"].encode(), "x.toml").rules == corpus.rules.rules
    assert manifest["options"].items() >= {"reviewed_only": True, "ellipsis": "resolve"}.items()
    assert manifest["edits"]["change function label"] == 0
    assert {left["sentence"]: left["reason"] for left in manifest["left_out"]} == {
        "s1": "edited, and not approved",
        "s2": "fails",
        "s3": "fails",
        "s4": "set aside: A list.",
    }
    checksums = {to: hashlib.sha256(content).hexdigest() for to, content in files.items()}
    assert {file["format"]: file["sha256"] for file in manifest["exports"]} == checksums
    assert len({file["name"] for file in manifest["exports"]}) == len(FORMATS)


def test_a_name_is_given_once(maintainer, release):
    release("1.0")
    page = maintainer.client.post(maintainer.url("exchange:releases"), {"name": " 1.0 "})
    assert "already a release named" in page.text


def test_two_releases_compare(corpus, maintainer, release, tmp_path):
    old = release("1.0")
    maintainer.edit("s1", SetLabel("s1_2", "HD"))
    maintainer.edit("s2", SetPos("s2_3", "ADJD"))
    maintainer.undo("s2")
    maintainer.edit("s4", SetLemma("s4_1", "er"))
    maintainer.decide("s5", "set-aside", "A list.")
    restyle(corpus)
    add_sentence(corpus, tmp_path)
    new = release("2.0")
    kinds = {"s1": "included", "s4": "edited", "s5": "excluded", "s6": "reconverted", "s7": "added"}
    assert {found.name: found.kind for found in compare(old, new)} == kinds
    assert [found.name for found in compare(new, old) if found.kind == "removed"] == ["s7"]
    assert list(compare(new, new)) == []

    maintainer.edit("s1", SetPos("s1_1", "LATER"))
    page = maintainer.get("exchange:release_comparison", old=old.pk, new=new.pk, kind="included")
    assert "+punctuation = &quot;previous&quot;" in page.text
    (link,) = html.fromstring(page.text).cssselect("td a")
    pictures = maintainer.client.get(link.get("href")).context["pictures"]
    assert [bool(picture.failures) for picture in pictures] == [True, False]
    assert "LATER" not in pictures[1].svg


def test_a_cancelled_release_leaves_nothing(corpus):
    class Cancelling(Progress):
        def advance(self, units=1):
            if ReleasedFile.objects.count() == 3:
                raise CancelledError

    with pytest.raises(CancelledError):
        make_release(corpus, "1.0", None, Cancelling(), reviewed_only=False)
    clean_up()
    assert (corpus.releases.count(), BlobPart.objects.count()) == (0, 0)


def test_a_fault_in_either_thread_ends_a_release_and_both_threads(corpus, monkeypatch):
    class Cancelling(Progress):
        def start(self, step, total=None):
            raise CancelledError

    def fail(*_):
        raise OSError("no room")

    threads = threading.active_count()
    with pytest.raises(CancelledError):
        make_release(corpus, "1.0", None, Cancelling(), reviewed_only=False)
    monkeypatch.setattr("treebrowser.corpora.documents.write_dependencies", fail)
    with pytest.raises(OSError, match="no room"):
        make_release(corpus, "1.0", None, SILENT, reviewed_only=False)
    clean_up()
    assert (threading.active_count(), BlobPart.objects.count()) == (threads, 0)


@pytest.mark.django_db(transaction=True)
def test_all_formats_show_one_moment_while_people_edit(corpus, maintainer):
    def edit(step):
        maintainer.edit("s4", SetLemma("s4_1", f"during {step} {corpus.actions.count()}"))
        connection.close()

    class Editing(Progress):
        def start(self, step, total=None):
            thread = threading.Thread(target=edit, args=[step])
            thread.start()
            thread.join()

    before = exports_now(maintainer)
    made = make_release(corpus, "1.0", None, Editing(), reviewed_only=False)
    assert corpus.actions.count() > len(FORMATS)
    assert files_of(maintainer, made) == before
    assert manifest_of(maintainer, made)["edits"]["other"] == 0


def test_a_corpus_with_releases_and_notes_can_be_deleted(corpus, maintainer, release, run_jobs):
    maintainer.decide("s4", "accept")
    release("1.0")
    assert "the release 1.0" in maintainer.get("corpora:delete").text
    maintainer.client.post(maintainer.url("corpora:delete"), {"name": corpus.name})
    assert [job.error for job in run_jobs()] == [""]
    assert (Corpus.objects.count(), BlobPart.objects.count()) == (0, 0)


def test_the_command_line_makes_and_exports_a_release(cli, tmp_path):
    cli("import", ROOT / "fixtures/demo.xml", "--corpus", "demo")
    then = cli("export", "demo")
    assert cli("release", "demo", "1.0").returncode == 0
    (tmp_path / "repair.pl").write_text("correct_poscat(3,1,'APPR').\n")
    cli("correct", "demo", "repair.pl")
    assert cli("export", "demo").stdout != then.stdout

    released = cli("export", "demo", "--release", "1.0", "--manifest", "manifest.json")
    assert (released.returncode, released.stdout) == (1, then.stdout)
    assert "s3: left out, fails" in released.stderr
    assert json.loads((tmp_path / "manifest.json").read_text())["release"] == "1.0"
    for wrong in (["--release", "2.0"], ["--release", "1.0", "--reviewed-only"]):
        assert cli("export", "demo", "-o", "out", *wrong).returncode == 2
    assert not (tmp_path / "out").exists()
