"""Changes to many sentences, which are previewed, applied once, and undone as a whole."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from treebrowser.corpora.models.corpus import Corpus
from treebrowser.corpora.models.sentence import StoredSentence
from treebrowser.jobs.models import Publishable


class ChangeSet(Publishable):
    class State(models.TextChoices):
        PROPOSED = "proposed"
        APPLYING = "applying"  # there is no way back: a clean-up would finish it
        APPLIED = "applied"

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="change_sets")
    kind = models.CharField(max_length=20)  # names its planner
    title = models.TextField()
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    created = models.DateTimeField(default=timezone.now)  # once it is applied, when that was
    state = models.CharField(max_length=10, choices=State, default=State.PROPOSED, db_index=True)
    undoes = models.ForeignKey("self", models.CASCADE, null=True, related_name="undoings")

    revision = models.BigIntegerField(default=0)  # its proposals are right for this one
    amended = models.BigIntegerField(default=0)  # the last for which they must be seen again
    arguments = models.JSONField(default=dict)  # for its planner
    figures = models.JSONField(default=list)  # [name, number], beside those of its proposals
    warnings = models.JSONField(default=list)
    doubts = models.JSONField(default=list)  # reasons to refuse it, unless the user insists

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("corpora:change_set", args=[self.corpus_id, self.pk])

    @property
    def is_proposed(self) -> bool:
        return self.state == self.State.PROPOSED

    def with_effect(self) -> "models.QuerySet[Proposal]":
        """The proposals that do not leave their sentence out."""
        return self.proposals.exclude(effect=Proposal.Effect.SKIPPED)

    def unwritten(self) -> "models.QuerySet[Proposal]":
        """The proposals whose prepared write is still to be stored."""
        return self.proposals.filter(write_document__isnull=False)


class Proposal(models.Model):
    """What a change set does to one sentence, or why it does nothing."""

    class Effect(models.TextChoices):
        CONFLICT = "conflict", "In conflict"
        SKIPPED = "skipped", "Left out"
        BROKEN = "broken", "Newly failing"
        FAILING = "failing", "Still failing"
        REPAIRED = "repaired", "Newly converting"
        MERGED = "merged", "Repairs carried over"
        CHANGED = "changed", "Changed"
        ADDED = "added", "Added"
        REMOVED = "removed", "Removed"
        RENUMBERED = "renumbered", "Renumbered"
        UNCHANGED = "unchanged", "Unchanged"  # but for its place, or the text around it

    change_set = models.ForeignKey(
        ChangeSet, models.CASCADE, related_name="proposals", db_index=False
    )
    # None for a sentence that is yet to be added.
    sentence = models.ForeignKey(
        StoredSentence, models.CASCADE, null=True, related_name="+", db_index=False
    )
    version = models.PositiveIntegerField(default=0)  # of the sentence, before
    effect = models.CharField(max_length=10, choices=Effect)
    reason = models.TextField(blank=True)
    edits = models.PositiveIntegerField(default=0)
    losses = models.JSONField(null=True)  # [what, message]
    cases_document = models.BinaryField(null=True)  # the parts that users tick one by one
    undo_document = models.BinaryField(null=True)  # the former values of the columns that it sets
    write_document = models.BinaryField(null=True)  # until it is written

    class Meta:
        ordering = ["pk"]
        indexes = [
            models.Index("change_set", "id", "effect", "edits", name="proposals_in_order"),
            models.Index("sentence", "change_set", name="proposals_by_sentence"),
            models.Index(
                "change_set",
                "id",
                name="unwritten",
                condition=models.Q(write_document__isnull=False),
            ),
            models.Index(
                "change_set", "id", name="with_losses", condition=models.Q(losses__isnull=False)
            ),
        ]

    def __str__(self) -> str:
        return f"{self.sentence}: {self.get_effect_display()}"
