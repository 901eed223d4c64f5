"""Corrections files, read into facts by sentence."""

import hashlib
import io
import pickle
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

import msgspec

from conversion.corrections.facts import Fact, SentenceKey, key_term, read_fact, read_key
from conversion.corrections.terms import Compound, read_terms, write_term
from conversion.errors import InputError
from conversion.files.scratch import scratch_database
from conversion.files.sources import Source, find_sources
from conversion.files.text import as_text
from conversion.limits import MAX_CORRECTIONS_BYTES
from conversion.trees.sentence import NO_VALUE, Sentence

_SCHEMA = """
    CREATE TABLE fact (id, occurrence, kind, arguments, file, line);
    CREATE TABLE hash (id, occurrence, value, file, line);
    CREATE INDEX facts ON fact (id, occurrence);
    CREATE INDEX hashes ON hash (id, occurrence);
"""
_OF_KEY = "WHERE id = ? AND occurrence = ? ORDER BY rowid"
_BLOCK = 2**20
_HASH_COMMENT = "% original("
_REMARK = re.compile(
    rb"""/\*.*?(?:\*/|\Z) | '(?:[^'\\\r\n]|\\x\w+\\|\\.)*+'? | %\ original\([^\r\n]*
       | (?P<remark>%[^\r\n]*)""",
    re.VERBOSE | re.DOTALL,
)


class Hash(NamedTuple):
    value: str
    file: str
    line: int


class Corrections:
    """Several files count as one. Repeats count once, and of two rival facts the last wins."""

    def __init__(self) -> None:
        self.files: list[str] = []
        self._tables = scratch_database(self, _SCHEMA)

    def add(self, text: str | Iterable[str], file: str) -> None:
        """The text may come in pieces of whole lines."""
        self.files.append(file)
        pieces = [text] if isinstance(text, str) else text
        for term, line in read_terms(pieces, file, partial(self._add_comment, file)):
            key, fact = read_fact(term, file, line)
            row = (*key, fact.kind, pickle.dumps(fact.values), file, line)
            self._tables.execute("INSERT INTO fact VALUES (?, ?, ?, ?, ?, ?)", row)

    def sentences(self) -> Iterator[SentenceKey]:
        query = "SELECT DISTINCT id, occurrence FROM fact ORDER BY id, occurrence"
        return map(SentenceKey._make, self._tables.execute(query))

    def facts(self, key: SentenceKey, *kinds: str) -> list[Fact]:
        """All of them, unless kinds are given."""
        rows = self._tables.execute(f"SELECT kind, arguments, file, line FROM fact {_OF_KEY}", key)
        facts = (Fact(kind, pickle.loads(values), *place) for kind, values, *place in rows)
        winners = {fact.subject: fact for fact in facts}.values()
        return [fact for fact in winners if not kinds or fact.kind in kinds]

    def hashes(self, key: SentenceKey) -> list[Hash]:
        rows = self._tables.execute(f"SELECT value, file, line FROM hash {_OF_KEY}", key)
        return list(map(Hash._make, rows))

    def unhashed_files(self, key: SentenceKey) -> set[str]:
        """Those that correct the sentence without giving its hash."""
        return {fact.file for fact in self.facts(key)} - {stamp.file for stamp in self.hashes(key)}

    def _add_comment(self, file: str, comment: str, line: int) -> None:
        if not comment.startswith(_HASH_COMMENT):
            return
        try:
            terms = [term for term, _ in read_terms([comment[1:]], file)]
        except InputError:
            terms = []
        match terms:
            case [Compound(_, [sentence, str(value)])]:
                row = (*read_key(sentence, file, line), value, file, line)
                self._tables.execute("INSERT INTO hash VALUES (?, ?, ?, ?, ?)", row)
            case _:
                raise InputError("expected % original(Sentence,'hash').", file, line)


def read_corrections(sources: Iterable[Source], encoding: str | None = None) -> Corrections:
    """In a folder or an archive, only the files that end in .pl count."""
    corrections = Corrections()
    for source in sources:
        if source.named or source.name.lower().removesuffix(".gz").endswith(".pl"):
            if source.size > MAX_CORRECTIONS_BYTES:
                cause = f"too large: the limit for corrections is {MAX_CORRECTIONS_BYTES >> 20} MiB"
                raise InputError(cause, source.name)
            with as_text(_without_remarks(source), source.name, encoding) as text:
                corrections.add(_pieces(text), source.name)
    if not corrections.files:
        raise InputError("found no corrections file; their names end in .pl")
    return corrections


def _without_remarks(source: Source) -> IO[bytes]:
    """A published file has its facts in Latin-1 and a comment in UTF-8, so comments have no say."""
    with source.open() as stream:
        data = stream.read()
    if data.isascii() or b"\0" in data:  # the second is UTF-16
        return io.BytesIO(data)
    kept, start = io.BytesIO(), 0
    for piece in _REMARK.finditer(data):
        if piece["remark"]:
            kept.write(memoryview(data)[start : piece.start()])
            start = piece.end()
    kept.write(memoryview(data)[start:])
    kept.seek(0)
    return kept


def _pieces(text: IO[str]) -> Iterator[str]:
    while piece := text.read(_BLOCK):
        yield piece + text.readline()


def read_corrections_at(paths: Iterable[Path], encoding: str | None = None) -> Corrections:
    return read_corrections(find_sources(paths), encoding)


def hash_comment(key: SentenceKey, original: Sentence) -> str:
    return f"% {write_term(Compound('original', [key_term(key), sentence_hash(original)]))}."


def sentence_hash(sentence: Sentence) -> str:
    """Of the tree rather than its text, so it is the same in TIGER-XML and in export format."""
    words = [
        (t.id, t.form, t.tag, t.parent, t.label, t.lemma or NO_VALUE, t.morph or NO_VALUE)
        for t in sentence.tokens
    ]
    phrases = sorted((p.id, p.category, p.parent or "", p.label) for p in sentence.phrases)
    edges = [
        [(edge.parent, edge.child, edge.label) for edge in group]
        for group in (sentence.secondary_edges, sentence.stray_edges)
    ]
    return "sha256:" + hashlib.sha256(msgspec.json.encode([words, phrases, edges])).hexdigest()[:24]
