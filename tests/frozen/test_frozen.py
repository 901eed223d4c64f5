"""What every version has stored must open whole. scripts/freeze makes these folders."""

import gzip
import json
import re
from collections import Counter
from pathlib import Path

import pytest

from conversion import read
from tests.conftest import PASSWORD
from tests.frozen.contents import results_of, rows_by_table
from tests.installation import Installation, Visitor
from tests.proposing import bracketed
from treebrowser import __version__

VERSIONS = sorted(path.parent for path in Path(__file__).parent.glob("*/expected.json"))
MODELS = sorted(Path(__file__).parent.glob("*/trees.model.gz"))
# Where the rows of a former table are now.
SUCCESSORS = {
    "corpora_batch": "corpora_changeset",
    "evaluation_baseline": "studies_baseline",
    "evaluation_decision": "exchange_decision",
    "evaluation_parseroutput": "studies_parseroutput",
    "evaluation_spellingreference": "exchange_spellingreference",
    "findings_statisticspart": "corpora_blobpart",
    "review_release": "exchange_release",
    "review_releasedfile": "exchange_releasedfile",
    "review_releasedpart": "corpora_blobpart",
    "topology_fieldparser": "studies_fieldparser",
    "topology_fieldscore": "studies_fieldscore",
}
# These are computed anew. Conflicts are columns of their sentences now, and tested below.
WITHOUT_SUCCESSOR = (
    "evaluation_keptresult",
    "findings_acceptance",
    "rulebook_usage",
    "exchange_conflict",
)
each_version = pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)


def assert_whole(installation, folder):
    expected = json.loads((folder / "expected.json").read_text())
    installation.output("verify")
    for corpus, results in (expected.get("corpora") or {"demo": expected["results"]}).items():
        assert results_of(installation, corpus) == results
    installation.output("backup", "again")
    rows = Counter()
    for table, count in expected["rows"].items():
        rows[SUCCESSORS.get(table, table)] += count * (table not in WITHOUT_SUCCESSOR)
    assert not rows - rows_by_table(installation.cwd / "again"), "lost rows"
    with installation.serving() as server:
        visitor = Visitor(server)
        assert visitor.post("/login/", username="admin", password=PASSWORD).status == 302
        assert [path for path in expected["pages"] if visitor.get(path).status >= 400] == []
        assert server.stop() == ""


def test_this_version_is_frozen():
    assert __version__ in [folder.name for folder in VERSIONS], "run scripts/freeze"


@each_version
def test_its_database_opens(folder, tmp_path):
    old = Installation(tmp_path / "home", cwd=tmp_path)
    old.home.mkdir()
    packed = (folder / "treebrowser.sqlite3.gz").read_bytes()
    (old.home / "treebrowser.sqlite3").write_bytes(gzip.decompress(packed))
    assert_whole(old, folder)


@each_version
def test_its_backup_is_restored(folder, new_installation):
    restored = new_installation()
    restored.output("restore", folder / "backup")
    assert_whole(restored, folder)


@pytest.mark.parametrize("packed", MODELS, ids=lambda path: path.parent.name)
def test_its_model_proposes_trees(packed, cli, tmp_path):
    (tmp_path / "model").write_bytes(gzip.decompress(packed.read_bytes()))
    (tmp_path / "new.txt").write_text("Die Lehrerin öffnet das Fenster.", encoding="utf-8")
    done = cli("trees", "parse", "new.txt", "--rules", "tiger", "--model", "model", "-o", "new.xml")
    assert done.returncode == 0, done.stderr
    (sentence,) = read(tmp_path / "new.xml")
    assert (
        bracketed(sentence) == "[S [NP/SB Die/NK Lehrerin/NK] öffnet/HD [NP/OA das/NK Fenster/NK]]"
    )


def test_a_conflict_that_0_1_0_left_open_can_be_settled(new_installation):
    restored = new_installation()
    restored.output("restore", Path(__file__).parent / "0.1.0/backup")
    with restored.serving() as server:
        visitor, url = Visitor(server), "/corpora/1/conflicts/1/"
        visitor.post("/login/", username="admin", password=PASSWORD)
        for shown in ("still on its old version", "lemma der → newder"):
            page = visitor.get(url).text
            assert shown in page
            seen = re.search(r'name="seen" value="(\d+)"', page)[1]
            assert visitor.post(url, take="upstream", seen=seen).status == 302
        assert "No conflicts" in visitor.get("/corpora/1/conflicts/").text
    assert "newder" in restored.run("export", "demo").stdout
    restored.output("verify")
