import socket
from urllib.parse import urlsplit

import psutil
import pytest
from axes.models import AccessAttempt
from django.db import connection

from tests.installation import (
    DEMO,
    POSTGRES,
    Installation,
    Server,
    Visitor,
    administer_postgres,
    repeated_demo,
    wait_until,
)
from treebrowser.jobs.liveness import INTERRUPTED
from treebrowser.jobs.models import Job

PUBLIC = "https://trees.example.org"


def test_two_first_starts_at_once_make_one_installation(new_installation):
    new = new_installation()
    with new.started("serve", "--port", 0) as one, new.started("serve", "--port", 0) as other:
        first, second = Server(one), Server(other)
        links = [urlsplit(server.first_admin_link()).path for server in (first, second)]
        visitor = Visitor(first)
        assert visitor.get("/").headers["Location"].startswith("/login/")
        visitor.become_first_admin(links[1])
        assert Visitor(second).get(links[0]).status >= 400
        visitor.address = urlsplit(second.url).netloc
        assert visitor.get("/").text.count(">demo<") == 1
        assert (first.stop(), second.stop()) == ("", "")
    assert "Checked 80 sentences" in new.run("verify").stderr


def test_a_port_in_use_is_named_before_the_database_is_touched(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("serve", "--port", taken.getsockname()[1])
    assert done.returncode == 2
    assert "it is in use" in done.stderr
    assert not (tmp_path / "home/treebrowser.sqlite3").exists()


def test_a_port_that_cannot_exist_is_bad_usage(cli):
    done = cli("serve", "--port", 70_000)
    assert (done.returncode, "port must be 0-65535" in done.stderr) == (2, True)


def test_by_default_it_answers_only_to_the_names_of_loopback(installation, owner):
    with installation.serving() as server:
        assert server.url.startswith("http://127.0.0.1:")
        assert Visitor(server).get("/login/", Host="localhost").status == 200
        assert Visitor(server).get("/login/", Host="elsewhere.example").status == 400


def test_on_all_interfaces_it_answers_to_any_name_and_warns(installation, owner):
    with installation.serving("--host", "0.0.0.0") as server:
        assert Visitor(server).get("/login/", Host="workstation.example:8000").status == 200
        assert "passwords travel unencrypted" in server.stop()


def test_it_serves_on_ipv6(installation, owner):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    with installation.serving("--host", "::1") as server:
        assert server.url.startswith("http://[::1]:")
        assert Visitor(server).get("/login/").status == 200


def test_the_deployment_checks_are_clean_behind_https(cli):
    done = cli("check", "--deploy", "--fail-level", "DEBUG", TREEBROWSER_URL=PUBLIC)
    assert done.stdout == "System check identified no issues (0 silenced).\n", done.stderr


def test_behind_a_proxy_links_cookies_and_throttling_are_the_visitors(installation):
    forwarded = {"Host": "trees.example.org", "Origin": PUBLIC, "X-Forwarded-For": "127.0.0.9"}
    with installation.serving(TREEBROWSER_URL=PUBLIC) as server:
        link, visitor = server.first_admin_link(), Visitor(server, headers=forwarded)
        assert link.startswith(f"{PUBLIC}/setup/")
        assert visitor.post("/login/", username="admin", password="guess").status == 200
        assert AccessAttempt.objects.get().ip_address == "127.0.0.9"
        assert "max-age" in visitor.become_first_admin(link).headers["Strict-Transport-Security"]
        assert visitor.cookies["sessionid"]["secure"]
        plain = visitor.get("/", **{"X-Forwarded-Proto": "http"})
        assert plain.headers["Location"] == f"{PUBLIC}/"
        assert visitor.get("/", Host="localhost").status == 400


def test_stopping_ends_a_running_job_which_then_says_so(installation, demo, owner, tmp_path):
    large = repeated_demo(tmp_path / "large.xml", 100)
    with installation.serving() as server:
        Visitor(server, owner).post(f"/corpora/{demo.pk}/settings/add-files/", uploads=large)
        wait_until(lambda: Job.objects.running().filter(kind="add-files").exists())
        assert "Traceback" not in server.stop()
    assert Job.objects.get(kind="add-files").error == INTERRUPTED
    assert demo.sentence_count() == 80


def test_stopping_amid_work_on_all_cores_prints_nothing(installation, demo, owner, tmp_path):
    large = repeated_demo(tmp_path / "large.xml", 200)
    with installation.serving() as server:
        Visitor(server, owner).post(f"/corpora/{demo.pk}/settings/add-files/", uploads=large)
        children = psutil.Process(server.process.pid).children
        # The job and a worker, which has come far enough to end with its parent.
        wait_until(lambda: sum(child.cpu_times().user > 0.3 for child in children(True)) > 1)
        assert server.stop() == ""


def test_servers_with_data_folders_of_their_own_each_run_their_own_uploads(
    installation, owner, tmp_path
):
    elsewhere = Installation(tmp_path / "elsewhere", installation.database_url, cwd=tmp_path)
    with installation.serving() as server, elsewhere.serving() as other:
        visitor = Visitor(server, owner)
        queued = [visitor.post("/upload/", uploads=DEMO) for _ in range(4)]  # more than one runs
        assert {visitor.await_job(job).status for job in queued} == {302}
        assert (server.stop(), other.stop()) == ("", "")
    uploads = Job.objects.filter(author=owner)
    assert {job.process.split(":")[1] for job in uploads} == {str(server.process.pid)}


@pytest.mark.skipif(not POSTGRES, reason="only PostgreSQL has a server to lose")
def test_it_outlives_an_outage_of_postgresql(installation, owner):
    name = connection.settings_dict["NAME"]
    with installation.serving() as server:
        visitor = Visitor(server, owner)
        connection.close()
        administer_postgres(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        try:
            sessions = f"pg_stat_activity WHERE datname = '{name}'"
            administer_postgres(f"SELECT pg_terminate_backend(pid, 5000) FROM {sessions}")
            during = visitor.get("/", Accept="text/html")
        finally:
            administer_postgres(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        assert (during.status, "The database does not answer" in during.text) == (503, True)
        assert visitor.await_job(visitor.post("/upload/", uploads=DEMO)).status == 302
