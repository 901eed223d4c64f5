"""Which punctuation marks are pairs, and where German writes no space."""

from conversion.ud.units import Unit

Pair = tuple[Unit, Unit]

_DOUBLE = ('"', "''", "“", "”")
_CLOSERS = {
    "(": (")",),
    "[": ("]",),
    "{": ("}",),
    "„": _DOUBLE,
    ",,": _DOUBLE,
    "``": _DOUBLE,
    '"': _DOUBLE,
    "“": _DOUBLE,
    "‚": ("‘", "’", "'"),
    "‘": ("’", "'"),
    "`": ("'",),
    "'": ("'",),
    "«": ("»",),
    "»": ("«",),
    "‹": ("›",),
    "›": ("‹",),
}
DASHES = ("-", "--", "–", "—")
QUOTATION_MARKS = frozenset((*_CLOSERS, *_DOUBLE, "’")) - set("([{")
_ONLY_OPENING = ("(", "[", "{", "„", ",,", "``", "‚", "`", "¿", "¡")
_ONLY_CLOSING = (")", "]", "}", "''", "”", "’")
_AFTER_A_WORD = frozenset(",.;:!?")
_CLITICS = ("'s", "’s")


def find_pairs(words: list[Unit], marks: list[Unit]) -> list[Pair]:
    """Brackets and quotation marks, inner pairs first."""
    pairs, unclosed = [], list[Unit]()
    for mark in marks:
        form = mark.entry.form
        if openers := unclosed and [m for m in unclosed if form in _CLOSERS[m.entry.form]]:
            pairs.append((openers[-1], mark))
            del unclosed[unclosed.index(openers[-1]) :]
        elif form in _CLOSERS and not _ends_phrase(words, mark.index):
            unclosed.append(mark)
    return pairs


def without_space_after(words: list[Unit], marks: list[Unit], pairs: list[Pair]) -> set[int]:
    """The indexes of the words that the next one follows directly."""
    joined = {index for opener, closer in pairs for index in (opener.index, closer.index - 1)}
    paired = {mark.index for pair in pairs for mark in pair}
    for mark in marks:
        index, form = mark.index, mark.entry.form
        if index in paired:
            continue
        if form in _AFTER_A_WORD or form in _ONLY_CLOSING:
            joined.add(index - 1)
        elif form in _ONLY_OPENING:
            joined.add(index)
        elif form == "/":
            joined.update((index - 1, index))
        elif form in _CLOSERS:
            joined.add(index - 1 if _closes_quotation(words, index) else index)
    joined.update([word.index - 1 for word in words if word.entry.form in _CLITICS])
    joined.discard(len(words) - 1)
    return joined


def _closes_quotation(words: list[Unit], index: int) -> bool:
    """For a quotation mark whose partner is in another sentence."""
    if index == 0 or words[index - 1].entry.form == ":":
        return False
    follows_sentence = words[index - 1].entry.form in (".", "!", "?")
    return follows_sentence or _ends_phrase(words, index) or words[index].entry.form in ("“", "'")


def _ends_phrase(words: list[Unit], index: int) -> bool:
    return index + 1 == len(words) or words[index + 1].entry.form in _AFTER_A_WORD
