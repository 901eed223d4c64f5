"""The documents in the database's binary columns. Worker processes use this without Django."""

from collections.abc import Iterable
from itertools import repeat
from typing import NamedTuple

import msgspec
from isal import isal_zlib as zlib  # the same format, several times as fast

from conversion.converter import Dependencies, Failure
from conversion.corrections.excerpts import Excerpt
from conversion.corrections.merging import Conflict
from conversion.formats import DEPENDENCY_FORMATS
from conversion.formats.base import Record
from conversion.formats.conll.dialects import TigerFormat
from conversion.formats.reading import read_record
from conversion.schemes.rules import RuleSet
from conversion.trees.identity import Identity
from conversion.trees.sentence import Sentence
from conversion.ud.target import convert_for_target

Document = bytes | memoryview

encode = msgspec.msgpack.encode
decode_tree = msgspec.msgpack.Decoder(Sentence).decode
decode_dependencies = msgspec.msgpack.Decoder(Dependencies).decode
decode_conflicts = msgspec.msgpack.Decoder(list[Conflict]).decode


def encode_conflicts(conflicts: list[Conflict]) -> bytes | None:
    return encode(conflicts) if conflicts else None


def encode_record(record: Record) -> bytes:
    return zlib.compress(encode(record))


def decode_record(document: Document) -> Record:
    return msgspec.msgpack.decode(zlib.decompress(document), type=Record)


def encode_excerpt(excerpt: Excerpt) -> bytes:
    return zlib.compress(encode(excerpt))


def decode_excerpt(document: Document) -> Excerpt:
    return msgspec.msgpack.decode(zlib.decompress(document), type=Excerpt)


class Parse(msgspec.Struct):
    """What is kept beside a proposed tree."""

    given: msgspec.Raw  # what the input said, from which a tree can be proposed anew
    certainty: dict[str, float]  # by node


decode_parse = msgspec.msgpack.Decoder(Parse).decode


class Result(msgspec.Struct, array_like=True, gc=False):
    """What is stored of a conversion."""

    dependencies: bytes
    failures: list[Failure]
    elliptical: bool


class Imported(msgspec.Struct, gc=False):
    """A record made ready to store."""

    name: str
    text: str
    tree: bytes
    record: bytes
    result: Result


def result_of(tree: Sentence, rules: RuleSet) -> Result:
    conversion = convert_for_target(tree, rules)
    return Result(encode(conversion.dependencies), conversion.failures, conversion.elliptical)


def prepare_trees(
    rules: RuleSet, records: Iterable[Record], trees: list[Sentence]
) -> list[Imported]:
    """Each step is done for all, which keeps its code in the processor's caches."""
    packed, results = list(map(encode_record, records)), [result_of(tree, rules) for tree in trees]
    return [
        Imported(tree.id, tree.text, encode(tree), record, result)
        for tree, record, result in zip(trees, packed, results, strict=True)
    ]


def identities(records: list[tuple[int, Record]]) -> list[tuple[int, Identity]]:
    """Each keeps its file's index."""
    trees = ((file, read_record(record)) for file, record in records)
    return [(file, Identity(tree.id, tree.text)) for file, tree in trees]


class StoredTree(NamedTuple):
    key: int
    version: int
    place: int
    document: bytes


class NewAttempt(NamedTuple):
    key: int
    version: int
    place: int
    result: Result


def convert_stored(rules: RuleSet, rows: list[StoredTree]) -> list[NewAttempt]:
    return [NewAttempt(*row[:3], result_of(decode_tree(row.document), rules)) for row in rows]


def write_dependencies(
    rules: RuleSet, formats: list[str], sentences: list[tuple[bytes, bytes]]
) -> tuple[list[list[bytes]], list[str]]:
    """Of trees with their arcs: the texts in each format, and the title of each failure for UD."""
    trees = [decode_tree(document) for document, _ in sentences]
    arcs = [decode_dependencies(document) for _, document in sentences]
    texts, titles = [], [""] * len(trees)
    for to in map(DEPENDENCY_FORMATS.__getitem__, formats):
        if isinstance(to, TigerFormat):
            lines = map(to.write, trees, arcs, repeat(rules.scheme))
            texts.append(list(map(str.encode, lines)))
        else:
            written = to.convert_all(trees, rules)
            texts.append([text for text, _ in written])
            titles = [failures[0].title if failures else "" for _, failures in written]
    return texts, titles
