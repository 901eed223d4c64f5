"""Sentences that have the same id are told apart by their files."""

from typing import Any

from django import template
from django.db.models import Count
from django.utils.html import format_html

from conversion.progress import Progress
from treebrowser.corpora.derived import InMemory
from treebrowser.corpora.models import Revision, StoredSentence

register = template.Library()


class _SharedIds(InMemory[frozenset[str]]):
    name, depends_on, most_kept = "shared ids", (Revision.Kind.SOURCE,), 16

    def compute(self, progress: Progress) -> frozenset[str]:
        counted = self.corpus.all_sentences.filter(removed=False).values("name")
        shared = counted.annotate(times=Count("*")).filter(times__gt=1)
        return frozenset(shared.values_list("name", flat=True))


@register.simple_tag(takes_context=True)
def file_of_namesake(context: template.Context, sentence: StoredSentence) -> str:
    """Nothing for a sentence whose id is unique in its corpus."""
    once: dict[Any, Any] = context.render_context.dicts[0]  # which included templates share
    if _SharedIds.name not in once:
        once[_SharedIds.name] = _SharedIds(context["request"].corpus).current()
    if sentence.name not in once[_SharedIds.name]:
        return ""
    return format_html(' <span class="namesake">{}</span>', sentence.file)
