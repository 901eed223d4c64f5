"""What an installation holds, in a few words."""

from django.contrib.auth.models import User
from django.db.models import Sum

from conversion.plurals import counted
from treebrowser.corpora.models import Corpus, LoggedEdit, SourceFile


def is_empty() -> bool:
    return not User.objects.exists() and not Corpus.objects.exists()


def contents() -> str:
    sentences = SourceFile.objects.filter(corpus__published=True).aggregate(
        total=Sum("sentence_count", default=0)
    )["total"]
    counts = {
        "corpus,corpora": Corpus.objects.count(),
        "sentence": sentences,
        "edit": LoggedEdit.objects.count(),
        "account": User.objects.count(),
    }
    return ", ".join(counted(number, noun) for noun, number in counts.items())
