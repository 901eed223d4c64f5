"""Pairs of trees as a corrections file that means the same to Prolog, to tiger2dep and to us."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from typing import IO

from conversion.corrections import tiger2dep
from conversion.corrections.boundaries import Passage, boundary_facts
from conversion.corrections.difference import facts_between
from conversion.corrections.excerpts import passage_of
from conversion.corrections.facts import Fact, SentenceKey, fact_term
from conversion.corrections.files import hash_comment
from conversion.corrections.terms import write_term
from conversion.files.scratch import scratch_database
from conversion.formats.reading import read_record
from conversion.progress import SILENT, Progress
from conversion.trees.sentence import Sentence

_HEADER = "% Corrections as Prolog facts. Comments give the hashes of the sentences that they fit."
# Prolog reads a file in the encoding of its locale, unless the file names its own.
_PROLOG_NAMES = {tiger2dep.ENCODING: "iso_latin_1", "utf-8": "utf8"}


def write_corrections(
    changed: Iterable[tuple[SentenceKey, Sentence, Sentence]],
    out: IO[bytes],
    progress: Progress = SILENT,
    passages: Iterable[Passage] = (),
) -> None:
    """The facts that cut the passages, and that turn each original tree into the current one."""
    lines, hashed = _Lines(), set()
    for passage in passages:
        lines.add_facts(boundary_facts(passage))
        for key, record in zip(passage.keys, passage_of([*passage.parts.values()])[0], strict=True):
            lines.add(hash_comment(key, read_record(record)))
            hashed.add(key)
    for key, original, current in changed:
        if own := facts_between(original, current):
            if key not in hashed:
                lines.add(hash_comment(key, original))
            implied = tiger2dep.implied_facts(own, original, current)
            lines.add_facts((key, fact) for fact in (*own, *implied))
    lines.write(out, progress)


class _Lines:
    """They wait in a temporary table, since their order and their encoding depend on them all."""

    def __init__(self) -> None:
        self._table = scratch_database(self, "CREATE TABLE line (predicate, rank, text)")
        self._highest = ""  # of their characters
        self._misreadings = {encoding: Counter[str | None]() for encoding in _PROLOG_NAMES}

    def add(self, text: str, predicate: str = "", rank: int = -1) -> None:
        self._table.execute("INSERT INTO line VALUES (?, ?, ?)", (predicate, rank, text))
        self._highest = max(self._highest, *text)

    def add_facts(self, facts: Iterable[tuple[SentenceKey, Fact]]) -> None:
        for key, fact in facts:
            term = fact_term(key, fact)
            self.add(f"{write_term(term)}.", term.name, fact.rank)
            for encoding, causes in self._misreadings.items():
                causes[tiger2dep.misreading(key, fact, encoding)] += 1

    def write(self, out: IO[bytes], progress: Progress) -> None:
        """By predicate, since Prolog warns if the clauses of one are not together."""
        encoding = tiger2dep.ENCODING if self._highest <= "\xff" else "utf-8"
        directive = "" if self._highest.isascii() else f":- encoding({_PROLOG_NAMES[encoding]}).\n"
        out.write(f"{_HEADER}\n{directive}".encode(encoding))
        query = """SELECT predicate, text FROM line
                   ORDER BY min(rank) OVER (PARTITION BY predicate), rank, rowid"""
        for _, block in groupby(self._table.execute(query), itemgetter(0)):
            out.write(b"\n")
            out.writelines(f"{text}\n".encode(encoding) for _, text in block)
        causes = self._misreadings[encoding]
        if listed := "; ".join(f"{cause} ({n:,})" for cause, n in causes.most_common() if cause):
            share = f"{causes.total() - causes[None]:,} of {causes.total():,}"
            progress.note(f"tiger2dep would misread {share} facts: {listed}")
