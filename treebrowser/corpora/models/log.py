"""The log. Rows are only ever added; undoing adds a row, too."""

import msgspec
from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from conversion.edits import Edit
from treebrowser.corpora.models.change_set import ChangeSet
from treebrowser.corpora.models.corpus import Corpus
from treebrowser.corpora.models.sentence import StoredSentence
from treebrowser.corpora.models.wording import in_words

_USER = settings.AUTH_USER_MODEL
PROPOSED_ROW = "edits of proposed trees"  # they mend the parser's errors, and not the treebank's


class Revision(models.Model):
    """One change to a corpus. Derived data follows these; see `revisions.Changes`."""

    class Kind(models.TextChoices):
        TREES = "trees"
        REVIEW = "review"  # a note, a verdict, or a sentence set aside
        SOURCE = "source"  # sentences added, removed, moved, or in a new upstream version
        RECUT = "recut"  # sentences split or joined; whoever asks for SOURCE gets these too
        ACCEPTANCE = "acceptance"  # of a proposed sentence, given or taken back
        RULES = "rules"
        SCHEME = "scheme"  # other values or descriptions, but every conversion is as it was
        NARROWED = "narrowed"  # likewise, and the scheme no longer allows some value

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="revisions", db_index=False)
    number = models.BigIntegerField()
    kind = models.CharField(max_length=10, choices=Kind)
    day = models.DateField(default=timezone.localdate)
    failing_change = models.IntegerField(default=0)

    class Meta:
        indexes = [
            models.Index("corpus", "kind", "number", name="revisions_by_kind"),
            models.Index(
                "corpus", "day", "failing_change", name="progress", condition=~Q(failing_change=0)
            ),
        ]

    def __str__(self) -> str:
        return f"{self.corpus}, revision {self.number}"


class Action(models.Model):
    """What made one version of a sentence. With no author, it came from the command line."""

    class Kind(models.TextChoices):
        EDIT = "edit"
        UNDO = "undo"
        REDO = "redo"
        RESTORE = "restore"
        UPDATE = "update"  # to another upstream version
        REMOVE = "remove"
        KEEP = "keep"  # our side of a conflict
        TAKE = "take"  # upstream's
        RECUT = "recut"  # split or joined

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="actions", db_index=False)
    revision = models.BigIntegerField(default=0)
    sentence = models.ForeignKey(
        StoredSentence, models.CASCADE, related_name="actions", db_index=False
    )
    version = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Kind)
    target = models.PositiveIntegerField(null=True)  # the earlier version that it brings back
    author = models.ForeignKey(_USER, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    change_set = models.ForeignKey(ChangeSet, models.CASCADE, null=True, related_name="actions")
    drops = models.JSONField(default=list)  # the keys of logged edits that it ends
    note = models.TextField(blank=True)  # what it did, where no edit says so
    request = models.UUIDField(null=True, unique=True)  # so that a retry does not apply twice
    recut = models.UUIDField(null=True)  # the same in all sentences of one split or join
    recut_document = models.BinaryField(null=True)
    failing_change = models.SmallIntegerField()  # -1: it repaired the sentence; 1: it broke it
    before = models.BinaryField()
    after = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint("sentence", "version", name="one_action_per_version")
        ]
        indexes = [
            models.Index("corpus", "revision", name="actions_by_revision"),
            models.Index("recut", name="recuts", condition=Q(recut__isnull=False)),
        ]

    def __str__(self) -> str:
        return f"{self.sentence}, version {self.version}"

    @property
    def summary(self) -> str:
        """For one without edits."""
        if self.note or self.kind == self.Kind.UPDATE:
            return self.note or "Took a new upstream version"
        if self.kind == self.Kind.RESTORE:
            return f"Restored v{self.target}"
        return f"{self.get_kind_display()}: the tree is as in v{self.target} again"


class LoggedEdit(models.Model):
    """A single edit, as Table 4 counts them. It repeats its action's corpus, author and day."""

    action = models.ForeignKey(Action, models.CASCADE, related_name="edits")
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="edits")
    author = models.ForeignKey(_USER, models.PROTECT, null=True, related_name="+")
    day = models.DateField()
    row = models.CharField(max_length=30)
    op = models.CharField(max_length=30)
    subject = models.TextField(blank=True)  # the node, in words
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)
    document = models.TextField()
    counts = models.BooleanField(default=True)  # follows from the actions: False while undone

    class Meta:
        verbose_name = "edit"
        ordering = ["pk"]
        indexes = [
            models.Index("corpus", "counts", "row", "author", "day", name="table_4"),
            models.Index("corpus", "counts", "day", "row", "author", name="table_4_by_day"),
            models.Index(
                *["corpus", "counts", "op", "before", "after", "author", "day", "row"],
                name="changes",
                condition=Q(op="set-pos") | Q(op="set-label") | Q(op="set-category"),
            ),
        ]

    def __str__(self) -> str:
        return in_words(self.op, self.subject, self.before, self.after)

    @property
    def edit(self) -> Edit:
        edit: Edit = msgspec.json.decode(self.document, type=Edit)
        return edit
