"""Telling the edits that split and merge words what is punctuation in a corpus."""

from collections.abc import Sequence

from msgspec.structs import replace

from conversion.edits import Edit, MergeWords, SplitWord
from conversion.edits.words import SIGNS
from conversion.schemes.scheme import Scheme


def in_scheme(edits: Sequence[Edit], scheme: Scheme) -> list[Edit]:
    """The edits carry it themselves, since the log must replay after the scheme has changed."""
    unusual = tuple(sorted(scheme.unusual_tags))
    tags = {tag: scheme.punctuation_tag(signs[0]) for tag, signs in SIGNS.items() if unusual}

    def told(edit: Edit) -> Edit:
        if isinstance(edit, SplitWord):
            return replace(edit, unusual_tags=unusual, sign_tags=tags)
        return replace(edit, unusual_tags=unusual) if isinstance(edit, MergeWords) else edit

    return list(map(told, edits))
