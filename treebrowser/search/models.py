from django.db import models

from treebrowser.corpora.models import Corpus


class StoredShard(models.Model):
    """A part of a corpus's search index. It never changes, and deleting all loses only time."""

    rows_per_transaction = 8

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="shards")
    program = models.CharField(max_length=20)  # the version that made it
    # With the earlier shards, it has all sentences up to this one, ordered by revision and key.
    last_revision = models.BigIntegerField()
    last_key = models.BigIntegerField()
    sentences = models.BinaryField()  # the key and the place of each
    document = models.BinaryField()

    def __str__(self) -> str:
        return f"part of the index of {self.corpus}"
