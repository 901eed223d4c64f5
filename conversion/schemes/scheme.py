"""A corpus's tags, categories and labels, what they mean, and which tags are punctuation."""

from collections.abc import Mapping
from functools import cached_property
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from conversion.schemes.typos import nearest
from conversion.trees.punctuation import IsPunctuation, is_stts_punctuation, stts_punctuation_tag
from conversion.trees.sentence import NO_VALUE, Sentence, Token

Kind = Literal["tags", "categories", "labels"]
KINDS: tuple[Kind, ...] = get_args(Kind)
SINGULAR: dict[Kind, str] = {"tags": "tag", "categories": "category", "labels": "label"}
# "stts" is those tags under a syntax that we do not know. The first three use STTS too.
Guidelines = Literal["tiger", "smultron", "tueba", "stts", "none"]


class Entry(Struct, frozen=True, omit_defaults=True):
    description: str = ""
    link: str = ""  # to the group's guidelines
    punctuation: bool = False  # of a tag
    own: bool = False  # a person added or described it, so no file's header describes it anew


class _Punctuation(dict[str, bool]):
    def __missing__(self, tag: str) -> bool:
        return is_stts_punctuation(tag)


class Scheme(Struct, frozen=True, dict=True):
    """Where it lists no value of a kind, it allows any."""

    guidelines: Guidelines = "none"
    tags: dict[str, Entry] = {}
    categories: dict[str, Entry] = {}
    labels: dict[str, Entry] = {}
    removed: tuple[tuple[Kind, str], ...] = ()  # by a person, so no header brings them back

    def entries(self, kind: Kind) -> dict[str, Entry]:
        entries: dict[str, Entry] = getattr(self, kind)
        return entries

    def entry(self, kind: Kind, value: str) -> Entry:
        """For a value that is not listed, the entry that would change no conversion."""
        unlisted = Entry(punctuation=kind == "tags" and is_stts_punctuation(value))
        return self.entries(kind).get(value, unlisted)

    def listed_as(self, kind: Kind, value: str) -> str:
        """TüBa-D/Z adds the class of a name to a category, as in NX=PER."""
        has_class = kind == "categories" and self.guidelines == "tueba"
        return value.partition("=")[0] if has_class and value not in self.categories else value

    def allows(self, kind: Kind, value: str) -> bool:
        entries = self.entries(kind)
        return value == NO_VALUE or not entries or self.listed_as(kind, value) in entries

    def allows_all_of(self, other: "Scheme") -> bool:
        lists = ((self.entries(kind), other.entries(kind)) for kind in KINDS)
        return all(not own or (others and others.keys() <= own.keys()) for own, others in lists)

    def nearest(self, kind: Kind, value: str) -> str | None:
        """The listed value that this is likeliest a typo for."""
        return nearest(value, tuple(self.entries(kind)))

    def with_entries(self, kind: Kind, changes: Mapping[str, Entry | None]) -> "Scheme":
        """None removes a value."""
        changed = sorted({**self.entries(kind), **changes}.items())
        removed = {gone for gone in self.removed if gone[0] != kind or gone[1] not in changes}
        removed |= {(kind, value) for value, entry in changes.items() if entry is None}
        entries = {value: entry for value, entry in changed if entry}
        return replace(self, removed=tuple(sorted(removed)), **{kind: entries})

    @cached_property
    def descriptions(self) -> dict[Kind, dict[str, str]]:
        return {k: {v: entry.description for v, entry in self.entries(k).items()} for k in KINDS}

    @cached_property
    def is_punctuation(self) -> IsPunctuation:
        """Tests a tag. One that is not listed goes by STTS. A look-up, as `convert` asks often."""
        return _Punctuation({tag: e.punctuation for tag, e in self.tags.items()}).__getitem__

    @cached_property
    def unusual_tags(self) -> frozenset[str]:
        """Punctuation here but not in STTS, or the reverse. No more of a scheme affects heads."""
        return frozenset(t for t, e in self.tags.items() if e.punctuation != is_stts_punctuation(t))

    def stts_tag(self, tag: str, form: str) -> str:
        """The tag, or else one that STTS too takes for punctuation, or for a word."""
        if tag not in self.unusual_tags:
            return tag
        return stts_punctuation_tag(form) if self.is_punctuation(tag) else "XY"

    def punctuation_tag(self, form: str) -> str | None:
        """The tag to propose for a sign."""
        tags = [stts_punctuation_tag(form), form, *self.tags]  # some schemes tag a comma as one
        return next((t for t in tags if self.is_punctuation(t) and self.allows("tags", t)), None)

    def with_stts_punctuation(self, sentence: Sentence) -> Sentence:
        """The sentence for code that knows German by its STTS tags, and no other tags."""
        if not self.unusual_tags:
            return sentence

        def retagged(token: Token) -> Token:
            return replace(token, tag=self.stts_tag(token.tag, token.form))

        return replace(sentence, tokens=tuple(map(retagged, sentence.tokens)))
