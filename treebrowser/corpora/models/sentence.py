"""Sentences and their conversions."""

from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse

from conversion.corrections.excerpts import Excerpt
from conversion.corrections.merging import Conflict
from conversion.formats.base import Record
from conversion.trees.sentence import Sentence
from treebrowser.corpora import documents
from treebrowser.corpora.models.corpus import Corpus, RuleVersion, SourceFile

if TYPE_CHECKING:
    from treebrowser.corpora.history import History

_USER = settings.AUTH_USER_MODEL
PLACES_APART = 2**24  # where sentences are stored one after the other


def _in_order(name: str, *groups: str, **condition: object) -> models.Index:
    """An index of some of a corpus's sentences, in the text's order within each group.

    A column after the place would make SQLite prefer the narrower index of all sentences.
    """
    return models.Index(
        "corpus", *groups, "place", name=name, condition=Q(removed=False, **condition)
    )


class StoredSentence(models.Model):
    """Its key is its identity: that stays when its id, its words, its file or its place change.

    Only `changes.commit` may change it, but for its review and its assignee.
    """

    class Verdict(models.TextChoices):
        ACCEPTED = "accepted", "accepted unchanged"
        APPROVED = "approved", "approved"
        RETURNED = "returned", "sent back"

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="all_sentences", db_index=False)
    file = models.ForeignKey(SourceFile, models.CASCADE, related_name="sentences")
    place = models.BigIntegerField()  # in the text's order, with room for new sentences between
    name = models.TextField("id")
    version = models.PositiveIntegerField(default=0)
    revision = models.BigIntegerField(default=0)  # the corpus's, at the sentence's last change
    edited = models.BooleanField(default=False)  # not as it was imported
    removed = models.BooleanField(default=False)  # its row and log stay, so that it can return
    kept = models.BooleanField(default=False)  # although upstream has removed it
    verdict = models.CharField(max_length=10, choices=Verdict, blank=True)  # lapses on an edit
    verdict_by = models.ForeignKey(
        _USER, models.PROTECT, null=True, related_name="+", db_index=False
    )
    aside_reason = models.TextField(blank=True)
    assignee = models.ForeignKey(
        _USER, models.SET_NULL, null=True, related_name="+", db_index=False
    )
    proposed = models.BooleanField(default=False)  # by the parser, and no person has accepted it
    certainty = models.FloatField(null=True)  # the parser's; none where it did not make the tree
    text = models.TextField()
    tree_document = models.BinaryField()
    original_document = models.BinaryField(null=True)  # none where it is the tree
    record_document = models.BinaryField()
    excerpt_document = models.BinaryField(null=True)  # none unless it was split or joined
    joined_to = models.BigIntegerField(null=True)  # the key of the sentence that has its words now
    conflicts_document = models.BinaryField(null=True)
    parse_document = models.BinaryField(null=True)

    history: "History | None" = None  # once it has been read

    class Meta:
        verbose_name = "sentence"
        indexes = [
            models.Index("corpus", "revision", name="sentences_by_revision"),
            models.Index("corpus", "name", "removed", name="sentences_by_id"),
            models.Index("corpus", name="removed", condition=Q(removed=True)),
            _in_order("sentences_by_place"),
            _in_order("edited_by_place", edited=True),
            _in_order("repairs_by_place", "verdict", edited=True, proposed=False),
            _in_order("judged_by_place", "verdict", verdict_by__isnull=False),
            _in_order("aside_by_place", aside_reason__gt=""),
            _in_order("assigned_by_place", "assignee", assignee__isnull=False),
            _in_order("conflicts_by_place", conflicts_document__isnull=False),
            _in_order("recut_by_place", excerpt_document__isnull=False),
            models.Index("joined_to", name="joined", condition=Q(joined_to__isnull=False)),
            _in_order("proposed_by_place", proposed=True),
            _in_order("parsed_by_place", proposed=False, certainty__isnull=False),
            _in_order("proposed_by_certainty", "certainty", proposed=True),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("sentence", args=[self.corpus_id, self.pk])

    def url_at(self, node: str, **more: int) -> str:
        """Its page, with the node selected."""
        return f"{self.get_absolute_url()}?{urlencode({'node': node} | more)}"

    @cached_property
    def tree(self) -> Sentence:
        return documents.decode_tree(self.tree_document)

    @property
    def original(self) -> Sentence:
        document = self.original_document
        return self.tree if document is None else documents.decode_tree(document)

    @property
    def record(self) -> Record:
        return documents.decode_record(self.record_document)

    @cached_property
    def excerpt(self) -> Excerpt | None:
        document = self.excerpt_document
        return documents.decode_excerpt(document) if document else None

    @property
    def successor(self) -> "StoredSentence | None":
        """For one that was joined to another: where its words are now."""
        found: StoredSentence | None = self
        while found and found.removed:
            found = StoredSentence.objects.get(pk=found.joined_to) if found.joined_to else None
        return found

    def keys_with_joined(self) -> list[int]:
        """Its own, and those of the sentences that have become a part of it."""
        keys, found = [], [self.pk]
        while found:
            keys += found
            joined = StoredSentence.objects.filter(joined_to__in=found, removed=True)
            found = list(joined.values_list("pk", flat=True)) if self.version else []
        return keys

    @property
    def conflicts(self) -> list[Conflict]:
        """With the last upstream version; those that are not settled."""
        document = self.conflicts_document
        return documents.decode_conflicts(document) if document else []

    @property
    def is_parsed(self) -> bool:
        """Whether the parser made its first tree, accepted since or not."""
        return self.certainty is not None

    @property
    def parse(self) -> documents.Parse | None:
        return documents.decode_parse(self.parse_document) if self.parse_document else None


class Attempt(models.Model):
    """One conversion of one version of a sentence. Only current ones keep their dependencies."""

    rules = models.ForeignKey(RuleVersion, models.CASCADE, related_name="attempts", db_index=False)
    sentence = models.ForeignKey(
        StoredSentence, models.CASCADE, related_name="attempts", db_index=False
    )
    version = models.PositiveIntegerField()
    place = models.BigIntegerField()  # the sentence's, so that one index lists the elliptical ones
    failed = models.BooleanField()
    elliptical = models.BooleanField()
    dependencies = models.BinaryField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("sentence", "rules", "version", name="one_attempt")]
        indexes = [
            models.Index("rules", "sentence", name="attempts_by_rules"),
            models.Index(
                "rules",
                "place",
                "sentence",
                name="elliptical",
                condition=Q(elliptical=True, dependencies__isnull=False),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.sentence}, version {self.version}"


class StoredFailure(models.Model):
    """A failure of a sentence's current version."""

    rules = models.ForeignKey(RuleVersion, models.CASCADE, related_name="failures", db_index=False)
    sentence = models.ForeignKey(StoredSentence, models.CASCADE, related_name="failures")
    place = models.BigIntegerField()  # the sentence's, so that one index gives the worklist
    code = models.CharField(max_length=20)
    category = models.TextField()
    node = models.TextField(blank=True)
    title = models.TextField()
    message = models.TextField()

    class Meta:
        verbose_name = "failure"
        indexes = [
            models.Index(
                "rules", "place", "sentence", "code", "category", name="failures_by_place"
            ),
            models.Index("rules", "sentence", name="failures_by_sentence"),
        ]

    def __str__(self) -> str:
        return self.message


class Selection(models.Model):
    """Sentences in a chosen order, such as the matches of a search, to open as a worklist."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="selections")
    title = models.TextField()
    digest = models.CharField(max_length=64, unique=True)
    keys = models.JSONField()
    query = models.TextField(blank=True)  # that found them; the editor selects its match
    nodes = models.JSONField(default=dict)  # or else what the editor selects, by sentence key

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return f"{reverse('corpus', args=[self.corpus_id])}?selection={self.pk}"
