"""What a tree format is: a way to cut a file into records, and to read and write each alone."""

import re
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from typing import IO, Protocol

from msgspec import Struct

from conversion.errors import InputError
from conversion.limits import MAX_SENTENCE_CHARACTERS
from conversion.schemes.merging import Declared
from conversion.trees.sentence import Sentence

BOM = "\ufeff"
_CHUNK = 2**18

# What an output could not hold, and how much of it: {"secondary edges": 12}.
Losses = Counter[str]


class Record(Struct, frozen=True, array_like=True, gc=False):
    """One sentence exactly as its file wrote it, which is why exports lose nothing."""

    file: str
    format: str
    number: int  # from 1, within the file
    line: int
    lead: str  # the text since the previous sentence; for the first, the file's header
    text: str
    context: str = ""  # what reading `text` needs to know of its file


class Frame(Protocol):
    """Makes one document of several files, or of another format's sentences, in two passes."""

    def lead(self, text: str | None, file: str, first_in_file: bool) -> str:
        """What goes before a sentence. `text` stood there, if its file has this format."""

    def note(self, sentence: str) -> None:
        """Learns of a sentence, after its lead."""

    def trailer(self, text: str) -> str:
        """What goes after the last sentence of a file that is in the output's format."""

    def end(self) -> str:
        """What goes after everything."""

    def header(self) -> str:
        """What goes before everything. This begins the second pass."""

    def fitted(self, sentence: str) -> str:
        """The sentence as it must be beside all the others."""


class Amendments(Protocol):
    """What edits change in the header of a file that is written as it was read."""

    def note(self, before: str, after: str) -> None:
        """Learns of an edited sentence."""

    def header(self, first: Record) -> str:
        """In place of the first record's lead."""


class TreeWriter(Struct, frozen=True):
    # A sentence of another format, with its number in the output.
    render: Callable[[Sentence, int, Losses], str]
    # The record's text, changed only where the second tree differs from the first, its own.
    # For a sentence that was split off, both trees have other ids than the record.
    patch: Callable[[Record, Sentence, Sentence, Losses], str]
    frame: Callable[[str, Losses], Frame]  # takes the corpus's name
    # Whether a record may need changes to stand under another header, and the record with them.
    is_attached: Callable[[Record], bool] = lambda record: False
    detach: Callable[[Record], Record] = lambda record: record
    amendments: Callable[[], Amendments] | None = None
    # Whether a file's first record is all of its document, which then has no room for a second.
    stands_alone: Callable[[Record], bool] = lambda record: False


class TreeFormat(Struct, frozen=True):
    name: str
    title: str
    extensions: tuple[str, ...]
    # From the file's first characters.
    recognises: Callable[[str], bool]
    # Cheap, since one process does it for all. Takes the file's name, and returns its trailer.
    split: Callable[[IO[str], str], Generator[Record, None, str]]
    read: Callable[[Record], Sentence]
    sentence_id: Callable[[Record], str]  # much cheaper than `read`
    # Counts what a record's text holds beyond its Sentence, which no other format gets.
    count_extras: Callable[[Record, Losses], None]
    writer: TreeWriter | None = None
    # From the file's first bytes. None: the format does not declare one.
    declared_encoding: Callable[[bytes], str | None] = lambda head: None
    layer_references: Callable[[Record], set[str]] = lambda record: set()
    # The comments within a record's text, as lines that may stand before a sentence.
    comments: Callable[[Record], list[str]] = lambda record: []
    # The names of the files that the text around the sentences says are part of this one.
    external_files: Callable[[str], list[str]] = lambda text: []
    # The values that a file's header lists. Takes the first record's lead and context.
    declared_values: Callable[[str, str], Declared] = lambda header, context: {}


def split_at(
    spans: Callable[[str], Iterator[tuple[int, int]]],
    context_after: Callable[[str, int], str],
    stream: IO[str],
    file: str,
    tree_format: str,
) -> Generator[Record, None, tuple[str, int]]:
    """Cuts at the whole sentences that `spans` finds in a text. Returns the rest, and its line.

    `context_after` checks each sentence's lead, given with its line, and returns its context.
    """
    buffer, line, number = "", 1, 0
    while chunk := stream.read(_CHUNK):
        buffer += chunk + stream.readline(_CHUNK)
        if "\0" in buffer:
            cause = "a NUL character, which no text has; is the encoding right?"
            raise InputError(cause, file, line + count_lines(buffer.partition("\0")[0]))
        done = 0
        for start, end in spans(buffer):
            lead, text = buffer[done:start], buffer[start:end]
            context = context_after(lead, line)
            line += count_lines(lead)
            number += 1
            yield Record(file, tree_format, number, line, lead, text, context)
            line += count_lines(text)
            done = end
        buffer = buffer[done:]
        if len(buffer) > MAX_SENTENCE_CHARACTERS:
            cause = f"no sentence ends within {MAX_SENTENCE_CHARACTERS:,} characters, the limit"
            raise InputError(cause, file, line)
    return buffer, line


def count_lines(text: str) -> int:
    return text.count("\n") or text.count("\r")


def line_end(text: str) -> str:
    """The one that this text uses."""
    return found[0] if (found := re.search("\r\n?|\n", text)) else "\n"


def shortened(text: str) -> str:
    """For quoting in a message."""
    text = " ".join(text[:200].split())
    return f"“{text}”" if len(text) <= 40 else f"“{text[:40]}…”"
