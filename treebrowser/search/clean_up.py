"""The clean-up renews an index that nobody has searched for long, or that an upgrade outdated."""

from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from treebrowser import __version__
from treebrowser.corpora.models import Corpus, StoredSentence
from treebrowser.jobs.publishing import add_to_clean_up
from treebrowser.search.models import StoredShard
from treebrowser.search.shards import catch_up

_MOST_REVISIONS_BEHIND = 200


def _far_behind() -> QuerySet[Corpus]:
    shards = StoredShard.objects.filter(corpus=OuterRef("pk"), program=__version__).order_by("-pk")
    due = Subquery(shards.values("last_revision")[:1]) + _MOST_REVISIONS_BEHIND
    later = StoredSentence.objects.filter(corpus=OuterRef("pk"), revision__gte=OuterRef("due"))
    return Corpus.objects.annotate(due=Coalesce(due, 0)).filter(Exists(later))


add_to_clean_up(_far_behind, catch_up)
