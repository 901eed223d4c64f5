"""The sentences behind the counts of a profile."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import QuerySet

from conversion.evaluation.profiling.profiles import Sought
from conversion.evaluation.words import tree_words
from treebrowser.corpora.documents import decode_tree
from treebrowser.corpora.models import StoredSentence

_ROWS_PER_QUERY = 1_000


class Hit(NamedTuple):
    key: int
    place: int
    name: str
    tokens: list[tuple[str, bool]]  # each form, and whether it is one of those sought


def hits(sentences: QuerySet[StoredSentence], sought: Sought, after: int) -> Iterator[Hit]:
    """Those past the place `after`. It reads no further than its caller asks."""
    rows = sentences.order_by("place").values_list("place", "pk", "tree_document")
    while part := list(rows.filter(place__gt=after)[:_ROWS_PER_QUERY]):
        for place, key, document in part:
            if sought.clue.encode() not in bytes(document):  # it need not be decoded
                continue
            text = tree_words(decode_tree(document))
            if found := sought.positions(text):
                yield Hit(key, place, text.id, [(f, i in found) for i, f in enumerate(text.forms)])
        after = part[-1][0]
