"""Tries every URL of tests/pages.py as every kind of visitor."""

import re
from copy import deepcopy
from pprint import pformat
from urllib.parse import urlsplit

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver, resolve

from tests.pages import ADMIN, ANYONE, OUTSIDER, URLS, Who
from tests.trees import tree
from treebrowser.corpora.models import Role


def views_of(patterns):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from views_of(pattern.url_patterns)
        else:
            yield pattern


def view_at(path):
    return resolve(urlsplit(path).path).tried[-1][-1]


class Visitor:
    def __init__(self, user):
        self._client = Client(raise_request_exception=False)
        if user:
            self._client.force_login(user)
        self._cookies = deepcopy(self._client.cookies)

    def attempt(self, method, path, data=None):
        """The status, or "login", and whether anything was written. What was is undone."""
        self._client.cookies = deepcopy(self._cookies)
        with transaction.atomic(), CaptureQueriesContext(connection) as queries:
            response = getattr(self._client, method)(path, data if method == "post" else None)
            # The admin turns people away by way of its index and its own login URL.
            while re.match(r"/admin/($|login/)", response.get("Location", "")):
                response = self._client.get(response["Location"])
            wrote = any(re.match("INSERT|UPDATE|DELETE", query["sql"]) for query in queries)
            transaction.set_rollback(True)
        to_login = response.get("Location", "").startswith("/login/?next=")
        return "login" if to_login else response.status_code, wrote


def refusals(who, url):
    """Outsiders must not even learn that a corpus exists."""
    if who == ANYONE:
        return {"login", 404, 405} if url.path.startswith("/setup/") else {"login", 405}
    return {404, 405} if who == OUTSIDER and "{corpus}" in url.path else {403, 404, 405}


def test_the_table_has_every_url(world):
    covered = {view_at(url.of(world)) for url in URLS}
    missing = [str(view) for view in views_of(get_resolver().url_patterns) if view not in covered]
    assert missing == [], "add these to tests/pages.py"


@pytest.mark.parametrize("who", [who for who in Who if who <= ADMIN], ids=lambda who: who.name)
def test_each_may_do_what_the_table_says_and_no_more(world, who):
    visitor, wrong = Visitor(world.users.get(who.name.lower())), []
    for url in URLS:
        for method, least in [("get", url.get), ("post", url.post)]:
            least = url.get if least is None else least
            status, wrote = visitor.attempt(method, url.of(world), url.data)
            if who == least or (who > least and not url.private):
                right = status in (
                    {200, 204, 302} if method == "get" else {200, 204, 302, 400, 422}
                )
            else:
                right = status in refusals(who, url) and not wrote
            if not right:
                wrong.append((method, url.path, status))
    assert not wrong, pformat(wrong)


def test_owning_one_corpus_opens_nothing_of_another(world, make_corpus, make_user):
    own = make_corpus(tree("[S Ja/ITJ/HD ]"), name="own")
    neighbour, wrong = Visitor(make_user("neighbour", own, Role.OWNER)), []
    # A link or a conflict of another corpus answers like one that is gone, so they are left out.
    of_one_thing = r"\{corpus\}[^?]*\{(?!invitation|conflict)|\{corpus\}.*\{(output|release)\}"
    world.corpus = f"/corpora/{own.pk}"
    for url in [url for url in URLS if re.match(of_one_thing, url.path)]:
        for method in ["get", "post"]:
            status, wrote = neighbour.attempt(method, url.of(world), url.data)
            as_if_gone = 302 if "/members/" in url.path else 404  # that leads back to the members
            if status not in (as_if_gone, 405) or wrote:
                wrong.append((method, url.path, status))
    assert not wrong, pformat(wrong)


def test_numbers_and_text_out_of_all_range_are_no_server_error(world):
    owner, wrong = Visitor(world.users["owner"]), []
    names = "after person since until line op old new by status kind selection id first reference"
    for url in [url for url in URLS if "{corpus}" in url.path]:
        path = url.of(world).partition("?")[0]
        for value in ["9" * 30, "%00"]:
            query = "&".join(f"{name}={value}" for name in names.split())
            if owner.attempt("get", f"{path}?{query}")[0] == 500:
                wrong.append((url.path, value))
        if owner.attempt("get", re.sub(r"(?<!corpora)/\d+\b", "/" + "9" * 30, path))[0] == 500:
            wrong.append((url.path, "a key"))
    assert not wrong, pformat(wrong)
