"""A corpus's search index. It is stored in shards, so that no search has to build it.

Sentences that have changed go into a new shard, which supersedes their entries in older ones.
Renewing the older shards instead would take seconds after a few edits all over the text.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Q, QuerySet
from numpy.typing import NDArray

from conversion.parallel import batched
from conversion.query.index import Index, Mask
from conversion.trees.sentence import Sentence
from treebrowser import __version__
from treebrowser.corpora.derived import RecentlyUsed
from treebrowser.corpora.documents import decode_tree
from treebrowser.corpora.models import ChangeSet, Corpus, StoredSentence
from treebrowser.corpora.revisions import locked
from treebrowser.jobs.models import current_job_key
from treebrowser.search.models import StoredShard

MOST_BYTES_IN_MEMORY = 300_000_000  # for all corpora together
SHARD_SIZE = 1_000
_FEWEST_WORTH_A_SHARD = 100
_SHARDS_PER_QUERY = 20
_ENTRY = np.dtype([("key", "<i8"), ("place", "<i8")])
_REMOVED = Sentence("", ())  # supersedes a sentence, and matches nothing

in_memory = RecentlyUsed[Index](MOST_BYTES_IN_MEMORY)


class Shard(NamedTuple):
    key: int
    sentences: NDArray[np.void]  # the "key" and the "place" of each
    is_current: Mask  # or else a later shard has that sentence


def indexes_of(corpus: Corpus) -> Iterator[tuple[Shard, Index]]:
    """To be read in a snapshot, after `catch_up`. Those that memory lacks are read in turn."""
    address = corpus.pk, corpus.created  # after a restore, other rows may have the same keys
    for shards in batched(_shards(corpus), _SHARDS_PER_QUERY):
        indexes = {shard.key: in_memory.get((address, shard.key)) for shard in shards}
        lacking = StoredShard.objects.filter(pk__in=[k for k in indexes if not indexes[k]])
        documents = dict(lacking.values_list("pk", "document"))
        for shard in shards:
            if not (index := indexes[shard.key]):
                index = Index.from_bytes(documents[shard.key])
                in_memory.put((address, shard.key), index, index.size_in_memory())
            yield shard, index


def catch_up(corpus: Corpus) -> None:
    """Indexes the sentences that have changed since the last shard was made."""
    while True:
        last = _stored(corpus).last()
        changed = list(_changed_since(corpus, last).values_list("revision", "pk")[:SHARD_SIZE])
        if not changed:
            return
        keys = {key for _, key in changed}
        is_final = len(keys) < SHARD_SIZE
        merged = _worth_merging(corpus, keys) if is_final else {}
        sentences, document = _indexed(keys.union(*merged.values()))
        with locked(corpus):
            if _stored(corpus).last() != last:  # another search was quicker
                continue
            corpus.shards.filter(Q(pk__in=merged) | ~Q(program=__version__)).only("pk").delete()
            add_shard(corpus, *changed[-1], sentences, document)
        if is_final:
            return


def follow_change_set(change_set: ChangeSet, **_: Any) -> None:
    """One that a request applies is small, and can be left to the next search."""
    if current_job_key():
        catch_up(change_set.corpus)


def add_shard(
    corpus: Corpus, revision: int, key: int, sentences: Sequence[tuple[int, int]], document: bytes
) -> None:
    """Of sentences with these keys and places, which complete the index up to that one."""
    corpus.shards.create(
        program=__version__,
        last_revision=revision,
        last_key=key,
        sentences=np.array(sentences, _ENTRY).tobytes(),
        document=document,
    )


def _stored(corpus: Corpus) -> QuerySet[StoredShard]:
    return corpus.shards.filter(program=__version__).defer("document").order_by("pk")


def _shards(corpus: Corpus) -> list[Shard]:
    """The newest first."""
    rows = list(_stored(corpus).reverse().values_list("pk", "sentences"))
    entries = np.frombuffer(b"".join(sentences for _, sentences in rows), _ENTRY)
    is_current = np.zeros(len(entries), np.bool_)
    is_current[np.unique(entries["key"], return_index=True)[1]] = True
    shards, start = [], 0
    for key, sentences in rows:
        own = slice(start, start := start + len(sentences) // _ENTRY.itemsize)
        shards.append(Shard(key, entries[own], is_current[own]))
    return shards


def _changed_since(corpus: Corpus, shard: StoredShard | None) -> QuerySet[StoredSentence]:
    sentences = corpus.all_sentences.order_by("revision", "pk")
    if shard is None:
        return sentences
    indexed = Q(revision=shard.last_revision, pk__lte=shard.last_key)
    return sentences.filter(~indexed, revision__gte=shard.last_revision)


def _worth_merging(corpus: Corpus, changed: set[int]) -> dict[int, list[int]]:
    """Small or mostly superseded shards, each with the keys of the sentences that it still has."""
    merged, room = {}, SHARD_SIZE - len(changed)
    for shard in _shards(corpus):
        keys = shard.sentences["key"][shard.is_current]
        least = max(_FEWEST_WORTH_A_SHARD, len(shard.sentences) // 2)
        if len(keys) < least and len(keys) <= room:
            merged[shard.key], room = keys.tolist(), room - len(keys)
    return merged


def _indexed(keys: set[int]) -> tuple[list[tuple[int, int]], bytes]:
    rows = StoredSentence.objects.filter(pk__in=keys)
    sentences, trees = [], []
    for key, place, removed, tree in rows.values_list("pk", "place", "removed", "tree_document"):
        sentences.append((key, place))
        trees.append(_REMOVED if removed else decode_tree(tree))
    return sentences, Index(trees).to_bytes()
