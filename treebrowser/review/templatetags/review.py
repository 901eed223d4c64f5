"""What the partials that other apps' pages include need to know."""

from django import template

from treebrowser.corpora.access import editors_of
from treebrowser.corpora.models import StoredSentence
from treebrowser.review.models import Note

register = template.Library()
register.simple_tag(editors_of)

_VERDICTS = (Note.Kind.ACCEPT, Note.Kind.APPROVE, Note.Kind.SEND_BACK)


@register.simple_tag
def notes_on(sentence: StoredSentence) -> list[Note]:
    """The newest first, with those on sentences that were joined to it."""
    notes = Note.objects.filter(sentence__in=sentence.keys_with_joined())
    return list(notes.select_related("author").order_by("-pk"))


@register.filter
def acceptance(sentence: StoredSentence) -> Note | None:
    """Of a tree that the parser proposed, while it holds."""
    notes = notes_on(sentence) if sentence.is_parsed and not sentence.proposed else []
    return next((note for note in notes if note.kind == Note.Kind.ACCEPT_PROPOSED), None)


@register.filter
def lapsed(note: Note, sentence: StoredSentence) -> bool:
    """It gave a verdict that a change has since ended. Undoing a change set brings one back."""
    if note.sentence_id != sentence.pk:
        return note.kind in _VERDICTS
    if note.kind not in _VERDICTS or note.version == sentence.version:
        return False
    return not sentence.verdict or sentence.notes.filter(kind__in=_VERDICTS).last() != note
