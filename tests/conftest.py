import os
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import pytest
from django.db import connection
from hypothesis import settings as hypothesis_settings

from conversion.files.sources import find_sources
from conversion.formats.reading import open_tree_files
from conversion.progress import SILENT
from conversion.schemes.rulefiles import load_rules
from tests.installation import POSTGRES, ROOT, Installation, new_postgres_database, postgres_url
from tests.trees import tiger_xml
from treebrowser.corpora.models import Role
from treebrowser.exchange.importing import import_corpus
from treebrowser.jobs import queue
from treebrowser.jobs.progress import JobProgress
from treebrowser.operations.demo import load_demo

PASSWORD = "correct horse battery"

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """`-m database` selects the tests that are worth repeating on PostgreSQL."""
    for item in items:
        fixtures = {"db", "transactional_db", "live_server", "new_installation"}
        if item.get_closest_marker("django_db") or fixtures & set(item.fixturenames):
            item.add_marker("database")
    yield
    # Playwright's event loop stays once it runs, and Django then keeps a second set of
    # connections, which a forked process would mix up with the first. So browsers come last.
    items.sort(key=lambda item: "playwright" in item.fixturenames)


@pytest.fixture(scope="session")
def shared():
    """Real treebanks. Their licences keep them out of the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        if os.environ.get("CI") and folder.parent.is_dir():
            pytest.fail("../shared is there, but its data is not")
        pytest.skip("needs the real treebanks in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def demo_annotator():
    """It takes 20 seconds to train, so mark its tests with xdist_group("annotator")."""
    from conversion import proposing, read  # NumPy is slow to import

    return proposing.train(read(ROOT / "fixtures" / "demo.xml"), load_rules("tiger"))


@pytest.fixture
def cli(tmp_path):
    """Runs the real command line in `tmp_path`, with a data folder of its own."""
    return Installation(tmp_path / "home", cwd=tmp_path).run


@pytest.fixture
def new_installation(tmp_path):
    """Makes installations that have never run, on the kind of database that is being tested."""
    numbers = count(1)
    with ExitStack() as databases:

        def make(*, sqlite=not POSTGRES):
            url = "" if sqlite else databases.enter_context(new_postgres_database())
            return Installation(tmp_path / f"home-{next(numbers)}", url, cwd=tmp_path)

        yield make


@pytest.fixture
def installation(transactional_db, settings, tmp_path):
    """The real program on the tests' own database, which they can so prepare and inspect."""
    name = connection.settings_dict["NAME"]
    url = postgres_url(name) if POSTGRES else f"sqlite:///{name}"
    return Installation(settings.HOME, url, cwd=tmp_path)


@pytest.fixture
def make_user(db, django_user_model):
    """make_user("annotator", corpus) has that role in the corpus; other names have none."""

    def make(name, corpus=None, role=None):
        user = django_user_model.objects.create_user(name, password=PASSWORD)
        if corpus:
            corpus.memberships.create(user=user, role=role or Role[name.upper()])
        return user

    return make


@pytest.fixture
def owner(make_user):
    return make_user("owner")


@pytest.fixture
def make_corpus(owner, tmp_path_factory):
    """Imports paths, or sentences from `tests.trees.tree`, for the `owner`."""

    def make(*content, name="test", rules="tiger"):
        paths = content
        if not isinstance(content[0], Path):
            paths = [tmp_path_factory.mktemp("corpus") / "trees.xml"]
            paths[0].write_text(tiger_xml(*content), encoding="utf-8")
        files = open_tree_files(find_sources(paths))
        return import_corpus(name, load_rules(rules), files, owner, SILENT)

    return make


@pytest.fixture
def demo(owner):
    return load_demo(owner)


@pytest.fixture
def owner_client(client, owner):
    client.force_login(owner)
    return client


@pytest.fixture
def run_jobs(db):
    """Runs the queued jobs here and now, and returns them."""

    def run():
        jobs = []
        while job := queue.claim_next():
            queue.run(JobProgress(job))
            jobs.append(job)
        return jobs

    return run


@pytest.fixture
def world(owner, make_user, make_corpus, run_jobs):
    from tests.world import World  # it imports every app, which most tests can do without

    return World(owner, make_user, make_corpus, run_jobs)
