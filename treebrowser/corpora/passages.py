"""A passage is a run of sentences that have the words of some imported ones, cut another way."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from conversion.corrections.excerpts import Excerpt, passage_of
from conversion.formats.base import Record
from conversion.formats.reading import sentence_id
from conversion.parallel import BATCH_SIZE, batched
from treebrowser.corpora.models import Corpus, StoredSentence


def stored_passages(corpus: Corpus) -> list[list[StoredSentence]]:
    return list(each_passage(corpus))


def each_passage(corpus: Corpus) -> Iterator[list[StoredSentence]]:
    """In the text's order. A sentence that upstream has removed belongs to none."""
    imported, passage = corpus.sentences().filter(kept=False), list[StoredSentence]()
    for sentence in imported.filter(excerpt_document__isnull=False).iterator(BATCH_SIZE):
        excerpt, following = excerpt_in(sentence), None
        if not excerpt.new_id:
            following = list[StoredSentence]()
        elif not excerpt.start:
            # It was joined and split off again, so the one before it may be whole again.
            before = imported.filter(place__lt=sentence.place).last()
            following = [before] if before and not before.excerpt else None
        if following is not None:
            if passage:
                yield passage
            passage = following
        passage.append(sentence)
    if passage:
        yield passage


def in_imported_order(
    corpus: Corpus, names: Iterable[str], passages: Iterable[list[StoredSentence]]
) -> Iterator[list[StoredSentence]]:
    """All the passages, and each alone, the other sentences that have these ids.

    Corrections count namesakes as upstream has them, so those that it has removed come last.
    """
    firsts, following = [], {}
    for first, *others in passages:
        firsts.append((False, first.place, first.pk))
        following[first.pk] = [other.pk for other in others]
    in_passages = {*following, *chain.from_iterable(following.values())}
    rows = corpus.sentences().order_by().values_list("kept", "place", "pk")
    named = (row for some in batched(names) for row in rows.filter(name__in=some))
    alone = (row for row in named if row[-1] not in in_passages)
    found = np.fromiter(chain(alone, firsts), (np.int64, 3))  # a sixth of what tuples take
    for some in batched(map(int, found[np.lexsort(found.T[::-1]), -1])):
        groups = [[key, *following.get(key, ())] for key in some]
        sentences = StoredSentence.objects.in_bulk(list(chain.from_iterable(groups)))
        yield from ([sentences[key] for key in group] for group in groups)


def imported_records(passage: Sequence[StoredSentence]) -> list[Record]:
    return passage_of([excerpt_in(sentence) for sentence in passage])[0]


def imported_ids(sentences: Sequence[StoredSentence]) -> list[str]:
    """Of a passage, or of one other sentence."""
    if not sentences[-1].excerpt or sentences[-1].kept:
        return [sentences[0].name]
    return [sentence_id(record) for record in imported_records(sentences)]


def excerpt_in(sentence: StoredSentence) -> Excerpt:
    return sentence.excerpt or Excerpt.of(sentence.record)
