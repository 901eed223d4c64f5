"""Plain text as sentences of words. SoMaJo cuts it, once its lines are joined into paragraphs."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice, pairwise
from typing import Any

from conversion.errors import InputError
from conversion.files.sources import Source
from conversion.learning.installation import HOW_TO_INSTALL
from conversion.limits import MAX_TOKENS
from conversion.parallel import batched
from conversion.proposing.reading.lines import CHARACTERS_AT_ONCE, read_lines

_LINES_THAT_SHOW_THE_WIDTH = 200
_WIDEST_WRAPPED, _FULL_LINE = 140, 0.7
_TABLE = re.compile(r"""(?:\s*\S+(?:(?:\t\S+)+|[;,]"?(?:[A-Z]{2,}|\$[,.(])"?(?:[;,]\S*)?)\n){3}""")
_BROKEN_WORD = re.compile(r"\w[-\u2010\xad]$")
_AFTER_A_TRUNCATION = re.compile(r"(?:und|oder|bzw|sowie|bis|als|noch|u)\b")
# These have a capital only where a sentence begins.
_OPENING_WORD = re.compile(
    r"(?:De[rmns]|Die(?:se[rmns]?)?|Das|Ein(?:e[rmns]?)?|Ich|Er|Es|Wir|Man|I[mn]|A[mn]|Auf|Bei|Mit"
    r"|Nach|Seit|Vo[nr]|Für|Und|Aber|Auch|Doch|Wenn|Als|W(?:ie|as|er))\s"
)
# SoMaJo's guidelines cut z.B. and 1.5.2020 into parts, and the treebanks' do not.
_KEPT_WHOLE = ("abbreviation", "date")


def read_text(source: Source, encoding: str | None) -> Iterator[list[str]]:
    lines = (line for _, line in read_lines(source, encoding))
    first = list(islice(lines, _LINES_THAT_SHOW_THE_WIDTH))
    if _TABLE.match("".join(first)):
        cause = "this is a table, but neither CoNLL nor words with an STTS tag after a tab"
        raise InputError(cause, source.name, 1)
    width = max((len(line.strip()) for line in first), default=0)
    for sentence in _sentences(_pieces(chain(first, lines), width)):
        yield from batched(_forms(sentence), MAX_TOKENS)


def _pieces(lines: Iterable[str], width: int) -> Iterator[tuple[str, bool]]:
    """Each line as it continues into the next, and whether it ends a paragraph instead."""
    for line, following in pairwise(chain(lines, [""])):
        text, following = line.strip(), following.strip()
        if not line.endswith("\n"):
            yield line, False
        elif not text or not following:
            yield text, True
        elif _BROKEN_WORD.search(text) and not _AFTER_A_TRUNCATION.match(following):
            yield text[:-1] if following[0].islower() else text, False
        else:
            yield f"{text} ", _ends_paragraph(text, following, width)


def _ends_paragraph(line: str, following: str, width: int) -> bool:
    """A heading has no full stop, so only its line's end sets it apart."""
    if following[0].islower() or line[-1] in ",-":
        return False
    if width > _WIDEST_WRAPPED or (line[-1].isalnum() and _OPENING_WORD.match(following)):
        return True
    has_room = len(line) + len(following.split()[0]) < _FULL_LINE * width
    return has_room and not line.split()[-1].islower() and line[-1] != "."


def _sentences(pieces: Iterable[tuple[str, bool]]) -> Iterator[list[Any]]:
    text = ""
    for piece, ends_paragraph in pieces:
        text += piece
        if ends_paragraph and text:
            yield from _cut(text)
            text = ""
        elif len(text) > CHARACTERS_AT_ONCE and text[-1].isspace():
            sentences, text = _cut(text), ""
            if sentences and len(sentences[-1]) < MAX_TOKENS:  # it may go on
                text = "".join(t.text + " " * t.space_after for t in sentences.pop()) + " "
            yield from sentences
    if text:
        yield from _cut(text)


def _cut(text: str) -> list[list[Any]]:
    return [sentence for sentence in _tokenizer().tokenize_text([text]) if sentence]


def _forms(sentence: list[Any]) -> list[str]:
    forms: list[str] = []
    unfinished = None  # the class of a token that the next may continue
    for token in sentence:
        if token.token_class == unfinished and unfinished in _KEPT_WHOLE:
            forms[-1] += token.text
        else:
            forms += token.text.split()
        unfinished = None if token.space_after else token.token_class
    return forms


@cache
def _tokenizer() -> Any:
    try:
        from somajo import SoMaJo
    except ImportError:
        raise InputError(f"plain text cannot be parsed: {HOW_TO_INSTALL}") from None
    return SoMaJo("de_CMC")
