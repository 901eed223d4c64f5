"""Searching tree files on all cores."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from conversion.formats.base import Record
from conversion.formats.reading import read_record
from conversion.parallel import batched, map_batches
from conversion.query.budget import too_slow
from conversion.query.index import Index
from conversion.query.parser import parse
from conversion.query.search import Search
from conversion.schemes.scheme import Scheme


class _Found(NamedTuple):
    sentence_ids: list[str]
    features: set[str]
    seconds: float


def matching_ids(
    text: str, records: Iterable[Record], seconds: float, scheme: Scheme
) -> Iterator[str]:
    """`seconds` limits the matching alone, not the reading."""
    query = parse(text)
    features, spent = set[str](), 0.0
    for found in map_batches(partial(_search_batch, text, seconds, scheme), batched(records)):
        features |= found.features
        if (spent := spent + found.seconds) > seconds:
            raise too_slow(seconds)
        yield from found.sentence_ids
    query.check_features(features)


def _search_batch(text: str, seconds: float, scheme: Scheme, records: list[Record]) -> _Found:
    sentences = [read_record(record) for record in records]
    index, search = Index(sentences), Search(parse(text), seconds, scheme)
    ids = [sentences[number].id for number in search.sentences(index)]
    return _Found(ids, index.features, search.budget.spent)
