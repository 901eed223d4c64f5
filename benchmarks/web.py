"""The real server, and a logged-in client of it."""

import http.client
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import reverse

from benchmarks.bench import PROGRAMS, p95
from treebrowser.corpora.models import Corpus
from treebrowser.jobs.models import Job

_CSRF_SECRET = "b" * 32
_JSON = "application/json"


class Web:
    def __init__(self, port: int, user: User) -> None:
        client = Client()
        client.force_login(user)
        self.user, self.port, self.url = user, port, f"http://127.0.0.1:{port}"
        self.cookies = {"sessionid": client.cookies["sessionid"].value, "csrftoken": _CSRF_SECRET}
        self._connection = http.client.HTTPConnection("127.0.0.1", port)

    def request(self, path: str, body: bytes | None = None) -> float:
        """Of one that must succeed."""
        seconds, status = self.answer(path, body)
        if status >= 400:
            raise RuntimeError(f"{path} answered {status}")
        return seconds

    def answer(self, path: str, body: bytes | None = None, kind: str = _JSON) -> tuple[float, int]:
        """Seconds from sending it to the answer's last byte, and the status. A body is POSTed."""
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        headers = {"Cookie": cookie, "X-CSRFToken": _CSRF_SECRET, "Content-Type": kind}
        start = time.perf_counter()
        self._connection.request("GET" if body is None else "POST", path, body, headers)
        response = self._connection.getresponse()
        response.read()
        return time.perf_counter() - start, response.status

    def wait_for_jobs(self, corpus: Corpus) -> None:
        """For the clean-up too. Asking as a page does keeps the connection from being closed."""
        while Job.objects.active():
            self.request(reverse("findings:progress", args=[corpus.pk]))
            time.sleep(0.5)

    def run_job(self, path: str, **fields: object) -> Job:
        """Sends a form that starts a job, and waits for that to end."""
        _, status = self.answer(path, encode_multipart(BOUNDARY, fields), MULTIPART_CONTENT)
        if status != 302:
            raise RuntimeError(f"{path} refused the form, with {status}")
        return finished(Job.objects.filter(author=self.user).latest("created"))

    def p95(self, path: str, times: int = 30) -> str:
        return p95([self.request(path) for _ in range(times)])


def finished(job: Job) -> Job:
    while job.active:
        time.sleep(0.1)
        job.refresh_from_db()
    if job.state != Job.State.DONE:
        raise RuntimeError(f"{job} has not succeeded: {job.error}")
    return job


@contextmanager
def serving() -> Iterator[Web]:
    user, _ = User.objects.get_or_create(username="admin", is_superuser=True, is_staff=True)
    command = [str(PROGRAMS / "treebrowser"), "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = re.search(r":(\d+)/", server.stdout.readline())
            assert address, "the server did not start"
            yield Web(int(address[1]), user)
        finally:
            server.terminate()
