"""Visits every page of tests/pages.py, on a corpus with markup wherever users can type."""

import csv
import io
import json
import re

import pytest
from lxml import etree

from tests.browser.touring import pages_among, responses_in
from tests.world import MARKUP

_RULES_ON_COLOUR = ["color-contrast", "link-in-text-block"]  # all that a theme can change


@pytest.fixture
def responses(live_server, world):
    return responses_in(world)


def test_every_page_is_accessible_and_shows_markup_as_text(responses, open_as, assert_accessible):
    shown, faults = {}, []
    for page in pages_among(responses, open_as):
        assert page.locator("blink").count() == 0, page.url
        shown[page.url] = page.locator("body").text_content()
        assert "&lt;" not in shown[page.url], f"escaped twice on {page.url}"
        for scheme, rules in [("light", {}), ("dark", {"runOnly": _RULES_ON_COLOUR})]:
            page.emulate_media(color_scheme=scheme)
            try:
                assert_accessible(page, **rules)
            except AssertionError as fault:
                faults.append(f"{scheme}: {fault}")
    assert len(shown) > 50
    assert not faults, "\n".join(faults)
    everything = "".join(shown.values())
    for typed in [f"{MARKUP} corpus", f"{MARKUP} user", f"{MARKUP} gut", f"Release {MARKUP}"]:
        assert typed in everything
    assert MARKUP in next(text for url, text in shown.items() if url.endswith("/notes/"))


def test_markup_stays_text_in_every_download(responses):
    with_markup = set()
    for _, path, response in responses:
        if "Content-Disposition" not in response:
            assert response.status_code != 200 or "<blink>" not in _markup_in(response), path
            continue
        disposition = response["Content-Disposition"]
        name = re.fullmatch(r'attachment; filename="([\w. +-]+)"', disposition)[1]
        kind, content = name.rpartition(".")[2], b"".join(response.streaming_content)
        if kind in _READERS and MARKUP in _READERS[kind](content.decode("utf-8-sig")):
            with_markup.add(kind)
    assert with_markup == _READERS.keys()


def _markup_in(response):
    """Of a page, or of the parts of one that the editor fetches."""
    if response["Content-Type"] != "application/json":
        return response.text
    state = response.json().get("state", {})
    return "".join(state.get(part, "") for part in ["picture", "verdict", "review"])


def _read_csv(text):
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    return " ".join(cells)


def _read_latex(text):
    assert "\\bye" not in text
    escaped = r"=\textquotedbl{}'\textgreater{}\textless{}blink\textgreater{}\textbackslash{}bye\%"
    return text.replace(escaped, MARKUP)


def _read_xml(text):
    root = etree.fromstring(text.encode())
    assert root.findall(".//{*}blink") == []
    return " ".join(root.xpath("//text() | //@*"))


_READERS = {
    "csv": _read_csv,
    "tex": _read_latex,
    "svg": _read_xml,
    "xml": _read_xml,
    "json": lambda text: json.loads(text)["licence"],
    "conllu": str,
}
