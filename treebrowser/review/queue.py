"""The review queue: the sentences whose tree differs from the imported one."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urlencode

from django.db.models import Count, F, QuerySet

from treebrowser.corpora.models import Corpus, LoggedEdit, StoredSentence

Verdict = StoredSentence.Verdict


class Status(NamedTuple):
    title: str
    verdict: str


STATUSES = {
    "waiting": Status("Waiting", ""),
    "returned": Status("Sent back", Verdict.RETURNED),
    "approved": Status("Approved", Verdict.APPROVED),
}


class Queue(NamedTuple):
    corpus: Corpus
    status: str = "waiting"
    person: int | None = None  # only the sentences that have an edit of this user's

    @property
    def query(self) -> str:
        """What a repair's page needs to go on through this list."""
        chosen = {"status": self.status != "waiting" and self.status, "person": self.person}
        return urlencode({name: value for name, value in chosen.items() if value})

    def sentences(self) -> QuerySet[StoredSentence]:
        return self._repairs().filter(verdict=STATUSES[self.status].verdict)

    def counts(self) -> dict[str, int]:
        found = dict(self._repairs().order_by().values_list("verdict").annotate(Count("verdict")))
        return {name: found.get(status.verdict, 0) for name, status in STATUSES.items()}

    def after(self, sentence: StoredSentence) -> int | None:
        """The next repair's key, going round at the end."""
        keys = self.sentences().values_list("pk", flat=True)
        later, earlier = (
            keys.filter(place__gt=sentence.place),
            keys.filter(place__lt=sentence.place),
        )
        return later.first() or earlier.first()

    def before(self, sentence: StoredSentence) -> int | None:
        return self.sentences().filter(place__lt=sentence.place).values_list("pk", flat=True).last()

    def _repairs(self) -> QuerySet[StoredSentence]:
        repairs = self.corpus.gold_sentences().filter(edited=True)
        if self.person:
            edits = self.corpus.edits.filter(author=self.person, counts=True)
            return repairs.filter(pk__in=edits.values("action__sentence"))
        return repairs


def counting_edits(sentences: Iterable[StoredSentence]) -> dict[int, list[LoggedEdit]]:
    """By each sentence's key, the edits that made its tree what it is."""
    edits = LoggedEdit.objects.filter(action__sentence__in=sentences, counts=True)
    found: dict[int, list[LoggedEdit]] = defaultdict(list)
    for edit in edits.annotate(key=F("action__sentence")).select_related("author"):
        found[edit.key].append(edit)
    return found
