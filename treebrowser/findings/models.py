"""What audits leave behind, and what people decided about it, which outlasts them."""

import msgspec
from django.conf import settings
from django.db import models
from django.utils import timezone

from conversion.diagnosis.wording import Repair
from treebrowser.corpora.models import Action, Blob, Corpus, RuleVersion, StoredSentence
from treebrowser.jobs.models import Publishable

_USER = settings.AUTH_USER_MODEL
_decode_repairs = msgspec.json.Decoder(list[Repair]).decode


def encode_repairs(repairs: list[Repair]) -> str:
    return msgspec.json.encode(repairs).decode()


class Audit(Publishable):
    """A corpus's current audit is its last."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="audits")
    references = models.ManyToManyField(Corpus, related_name="+")
    chosen_by = models.ForeignKey(_USER, models.SET_NULL, null=True, related_name="+")
    revision = models.BigIntegerField(default=0)  # the corpus's, when it started
    checked = models.BigIntegerField(default=0)  # its findings are checked against this one
    model = models.ForeignKey(Blob, models.CASCADE, null=True, related_name="+")
    model_version = models.CharField(max_length=20)
    sentences = models.PositiveIntegerField()  # that it learned from, with the references'
    thorough = models.BooleanField(default=False)
    started = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Audit of {self.corpus}"


class CorpusParser(Publishable):
    """While a corpus has one, its audits are thorough."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="parsers")
    folds = models.ForeignKey(Blob, models.CASCADE, related_name="+")
    basis = models.CharField(max_length=64)  # a digest of the rules and references it learned by
    sentences = models.PositiveIntegerField()  # that the corpus had then

    def __str__(self) -> str:
        return f"Parser of {self.corpus}"


class StoredPrediction(models.Model):
    """It holds through all edits that leave the sentence's words alone."""

    parser = models.ForeignKey(CorpusParser, models.CASCADE, related_name="predictions")
    sentence = models.ForeignKey(StoredSentence, models.CASCADE, related_name="+", db_index=False)
    words = models.BigIntegerField()  # their checksum
    fold = models.PositiveSmallIntegerField()  # which stays when a word is corrected
    document = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint("sentence", "parser", name="one_prediction")]

    def __str__(self) -> str:
        return f"Prediction for {self.sentence}"


class FindingKind(models.Model):
    """What an audit's findings have in common that have one cause and one kind of first repair."""

    audit = models.ForeignKey(Audit, models.CASCADE, related_name="kinds", db_index=False)
    code = models.CharField(max_length=40)
    cause = models.TextField()
    repair_kind = models.TextField(blank=True)  # blank where no repair is plausible
    factor = models.FloatField(default=1)  # on the odds of its findings; see `teaching`

    class Meta:
        constraints = [
            models.UniqueConstraint("audit", "code", "cause", "repair_kind", name="one_kind")
        ]

    def __str__(self) -> str:
        return f"{self.cause}: {self.repair_kind}"


class StoredFinding(models.Model):
    audit = models.ForeignKey(Audit, models.CASCADE, related_name="findings")
    kind = models.ForeignKey(FindingKind, models.CASCADE, related_name="findings", db_index=False)
    sentence = models.ForeignKey(
        StoredSentence, models.CASCADE, related_name="findings", db_index=False
    )
    resolved = models.BooleanField(default=False)  # by an edit since the audit
    dismissed = models.BooleanField(default=False)  # follows from the sentence's dismissals
    code = models.CharField(max_length=40)
    node = models.TextField()
    subject = models.TextField()
    doubt = models.TextField(blank=True)  # the same where a neighbouring node is blamed for it
    message = models.TextField()
    evidence = models.TextField(blank=True)
    score = models.FloatField()  # the audit's probability that it is a real error
    confident = models.BooleanField(default=False)  # its first repair is
    repairs_document = models.TextField()
    # Those of its repairs that were still good at one version of a sentence that has been edited.
    still_good_document = models.TextField(default="")
    still_good_at = models.PositiveIntegerField(null=True)
    examples = models.JSONField()  # [sentence key, node id]
    first_example = models.BigIntegerField(null=True, db_index=True)  # that sentence's key

    class Meta:
        verbose_name = "finding"
        indexes = [
            models.Index("sentence", "audit", name="findings_by_sentence"),
            # All that ranking and counting read, so that neither visits a row.
            models.Index(
                *["kind", "dismissed", "resolved", "sentence", "score", "confident", "id"],
                name="findings_by_kind",
            ),
        ]

    def __str__(self) -> str:
        return self.message

    @property
    def repairs(self) -> list[Repair]:
        return _decode_repairs(self.repairs_document)

    @property
    def still_good(self) -> list[Repair] | None:
        """None unless that is known for the sentence as it is now."""
        is_known = self.still_good_at == self.sentence.version
        return _decode_repairs(self.still_good_document) if is_known else None

    @property
    def nodes(self) -> set[str]:
        """Its own, and those that its repairs would change."""
        return {self.node, *(e.node for repair in self.repairs for e in repair.edits if e.node)}


class Outcome(models.Model):
    """A finding was repaired by an action, or else dismissed. The ranking learns from these."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="outcomes")
    action = models.ForeignKey(Action, models.CASCADE, null=True, related_name="+", db_index=False)
    node = models.TextField()
    cause = models.TextField()
    repair_kind = models.TextField(blank=True)
    score = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint("action", "node", name="one_outcome")]

    def __str__(self) -> str:
        return f"{self.cause}: {'repaired' if self.action_id else 'dismissed'}"


class Dismissal(models.Model):
    """A person found this node right as it is. That holds through later audits."""

    sentence = models.ForeignKey(StoredSentence, models.CASCADE, related_name="dismissals")
    node = models.TextField()
    subject = models.TextField()
    doubt = models.TextField(blank=True)  # if it covers only that
    # Shared by all that one click made.
    outcome = models.ForeignKey(Outcome, models.CASCADE, null=True, related_name="dismissals")
    author = models.ForeignKey(_USER, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.sentence}: {self.node}"


class GroupException(models.Model):
    """A person left the case at this node out of its group, so it starts unticked for everyone."""

    sentence = models.ForeignKey(
        StoredSentence, models.CASCADE, related_name="exceptions", db_index=False
    )
    node = models.TextField(blank=True)
    author = models.ForeignKey(_USER, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint("sentence", "node", name="one_exception")]

    def __str__(self) -> str:
        return f"{self.sentence}: {self.node}"


class BestRepair(models.Model):
    """For one failure of one version of a sentence. Equal causes and kinds make a group."""

    rules = models.ForeignKey(RuleVersion, models.CASCADE, related_name="best_repairs")
    sentence = models.ForeignKey(StoredSentence, models.CASCADE, related_name="best_repairs")
    version = models.PositiveIntegerField()
    number = models.PositiveIntegerField()  # of the failure within the sentence
    node = models.TextField(blank=True)
    cause = models.TextField()
    kind = models.TextField(blank=True)  # blank where no repair is plausible
    confident = models.BooleanField(default=False)
    document = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "rules", "sentence", "version", "number", name="one_best_repair"
            )
        ]

    def __str__(self) -> str:
        return f"{self.cause}: {self.kind}"

    @property
    def repair(self) -> Repair:
        return _decode_repairs(self.document)[0]


class StandingCheck(models.Model):
    """A search that should find nothing in its corpus."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="standing_checks")
    code = models.TextField()
    message = models.TextField()
    query = models.TextField()
    node = models.TextField()
    repair = models.TextField(blank=True)
    applied_to = models.BigIntegerField(default=0)  # the key of the audit that has its findings
    trouble = models.TextField(blank=True)  # why it was stopped

    class Meta:
        ordering = ["code"]
        constraints = [models.UniqueConstraint("corpus", "code", name="one_standing_check")]

    def __str__(self) -> str:
        return self.code
