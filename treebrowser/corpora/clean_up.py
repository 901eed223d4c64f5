"""What this app adds to the clean-up."""

from django.db.models import F, QuerySet
from django.utils import timezone

from treebrowser.corpora import blobs
from treebrowser.corpora.change_sets.applying import finish
from treebrowser.corpora.models import Blob, ChangeSet, RuleVersion
from treebrowser.corpora.reconverting import retire
from treebrowser.jobs.liveness import JOBS_ARE_KEPT
from treebrowser.jobs.publishing import add_to_clean_up, discard


def _interrupted() -> QuerySet[ChangeSet]:
    return ChangeSet.objects.filter(state=ChangeSet.State.APPLYING, corpus__published=True)


def _expired() -> QuerySet[ChangeSet]:
    proposed = ChangeSet.objects.filter(state=ChangeSet.State.PROPOSED)
    return proposed.filter(created__lt=timezone.now() - JOBS_ARE_KEPT)


def _replaced() -> QuerySet[RuleVersion]:
    return RuleVersion.objects.filter(retired=False).exclude(corpus__current_rules=F("pk"))


add_to_clean_up(_interrupted, finish)
add_to_clean_up(_expired, lambda row: discard(_expired().filter(pk=row.pk)))
add_to_clean_up(_replaced, retire)
add_to_clean_up(blobs.unused, lambda row: discard(Blob.objects.filter(pk=row.pk)))
