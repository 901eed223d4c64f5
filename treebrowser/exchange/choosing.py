"""Which sentences and edits an export or a release holds, whatever the format."""

from typing import NamedTuple

from django.db.models import QuerySet

from conversion.formats.base import Record
from treebrowser.corpora.models import Corpus, StoredSentence
from treebrowser.corpora.passages import imported_records, stored_passages

NOT_APPROVED = "edited, and not approved"
NOT_ACCEPTED = "proposed, and not accepted"


class LeftOut(NamedTuple):
    key: int
    name: str
    reason: str


class Choice(NamedTuple):
    reviewed_only: bool = False  # only untouched and approved sentences
    with_proposed: bool = False

    def withheld(self, corpus: Corpus) -> QuerySet[StoredSentence]:
        """The sentences that no format holds.

        Without its edits, an accepted sentence would have the tree that the parser proposed.
        """
        if self.with_proposed:
            return corpus.sentences().none()
        if not self.reviewed_only:
            return corpus.proposed_sentences()
        proposed = corpus.proposed_sentences().order_by().values("pk")
        parsed = unreviewed(corpus).filter(certainty__isnull=False).values("pk")
        return StoredSentence.objects.filter(pk__in=proposed.union(parsed)).order_by("place")

    def withheld_with_reasons(self, corpus: Corpus) -> list[LeftOut]:
        return [
            LeftOut(key, name, NOT_ACCEPTED if proposed else NOT_APPROVED)
            for key, name, proposed in self.withheld(corpus).values_list("pk", "name", "proposed")
        ]

    def as_imported(self, corpus: Corpus) -> QuerySet[StoredSentence]:
        """The sentences that tree formats hold without their edits."""
        if not self.reviewed_only:
            return corpus.sentences().none()
        return unreviewed(corpus).exclude(pk__in=self.withheld(corpus))

    def uncut(self, corpus: Corpus) -> dict[int, list[Record]]:
        """What tree formats hold in place of the parts of a split or join, if none is approved.

        The first part stands for all the imported sentences, and the others for none.
        """
        recut = self.as_imported(corpus).filter(excerpt_document__isnull=False)
        if not (keys := set(recut.values_list("pk", flat=True))):
            return {}
        return {
            each.pk: imported_records(passage) if each is passage[0] else []
            for passage in stored_passages(corpus)
            if all(each.pk in keys or not each.edited for each in passage)
            for each in passage
        }


def unreviewed(corpus: Corpus) -> QuerySet[StoredSentence]:
    """Those whose edits a reviewed-only export does not hold."""
    edited = corpus.sentences().filter(edited=True).order_by()
    return edited.exclude(verdict=StoredSentence.Verdict.APPROVED)
