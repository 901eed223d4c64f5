from datetime import timedelta
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django import template
from django.urls import resolve, reverse
from django.utils import timezone

from treebrowser.corpora.access import Request, corpora_of, role_of
from treebrowser.corpora.models import Corpus
from treebrowser.jobs.models import Job
from treebrowser.operations.navigation import PAGES, SECTIONS

register = template.Library()
_FAILURE_IS_NEWS = timedelta(days=1)


class Link(NamedTuple):
    label: str
    url: str
    current: bool


class Navigation(NamedTuple):
    corpus: Corpus
    sections: list[Link]  # those that the user may open
    pages: list[Link]  # of the current one

    @property
    def page(self) -> Link | None:
        return next((link for link in self.pages if link.current), None)


@register.simple_tag(takes_context=True)
def navigation(context: template.Context) -> Navigation | None:
    """Of the view's corpus, or of the one that a page outside all corpora names as `corpus_id`."""
    request: Any = context.get("request")
    if corpus := getattr(request, "corpus", None):
        role = request.role
    elif (key := context.get("corpus_id")) and (
        corpus := corpora_of(request.user).filter(pk=key).first()
    ):
        role = role_of(request.user, corpus)
    else:
        return None
    found, view = Navigation(corpus, [], []), request.resolver_match.view_name
    # A preview or a job stands under the page that it was asked for on.
    if url := context.get("belongs_to"):
        view = resolve(urlsplit(url).path).view_name
    elif view == "jobs:job":
        view = next((page.view for page in PAGES if context["job"].kind in page.jobs), view)
    for section, pages in SECTIONS.items():
        links = [
            Link(page.label, reverse(page.view, args=[corpus.pk]), page.shows(view))
            for page in pages
            if role >= page.role
        ]
        current = any(link.current for link in links)
        if links:
            found.sections.append(Link(section, links[0].url, current))
        if current and len(links) > 1:
            found.pages.extend(links)
    return found


@register.simple_tag
def jobs_started_here(request: Request) -> list[Job]:
    """The user's that have not ended, and the last one if it has just failed."""
    assert request.resolver_match
    view = request.resolver_match.view_name
    kinds = [kind for page in PAGES if page.shows(view) for kind in page.jobs]
    own = request.corpus.jobs.filter(author=request.user, kind__in=kinds)
    last = own.filter(heartbeat__gt=timezone.now() - _FAILURE_IS_NEWS).last()
    return [*own.active(), *([last] if last and last.state == Job.State.FAILED else [])]
