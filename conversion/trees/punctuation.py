"""Punctuation as STTS tags it. A corpus's scheme may differ, so ask that where there is one."""

from collections.abc import Callable, Iterator, Mapping, Sequence

IsPunctuation = Callable[[str], bool]  # takes a tag

OTHER_PUNCTUATION = "$("
_TAG_BY_FORM = {",": "$,"} | dict.fromkeys(".!?:;", "$.")


def is_stts_punctuation(tag: str) -> bool:
    return tag.startswith("$")


def stts_punctuation_tag(form: str) -> str:
    """For a token that is punctuation."""
    return _TAG_BY_FORM.get(form, OTHER_PUNCTUATION)


def pieces(
    forms: Sequence[str], shortest: int, longest: int, strengths: Mapping[str, int]
) -> Iterator[tuple[int, int]]:
    """For parsers that cannot take a long sentence whole: each piece's start and end.

    Each cut follows the last of the strongest punctuation that gives the piece a fitting length.
    """
    start = 0
    while len(forms) - start > longest:
        cuts = range(start + longest, start + shortest - 1, -1)
        end = max(cuts, key=lambda cut: strengths.get(forms[cut - 1], 0))
        yield start, end
        start = end
    yield start, len(forms)
