"""What can be checked of a sentence without its log. Worker processes use this without Django."""

from typing import NamedTuple

from conversion.formats.reading import read_record
from conversion.schemes.rules import RuleSet
from treebrowser.corpora import documents


class Stored(NamedTuple):
    key: int
    place: int
    name: str
    version: int
    edited: bool
    text: str
    tree: bytes
    original: bytes | None
    record: bytes
    excerpt: bytes | None


class StoredConversion(NamedTuple):
    attempts: list[tuple[int, int, bool, bool, bytes]]  # place, version, failed, elliptical, arcs
    failures: list[tuple[int, str, str]]  # place, code, node


def check_conversions(
    rules: RuleSet, batch: list[tuple[Stored, StoredConversion]]
) -> list[tuple[str, str | None]]:
    """Each sentence's id, and what is wrong with it."""
    return [(sentence.name, _fault(sentence, stored, rules)) for sentence, stored in batch]


def _fault(sentence: Stored, stored: StoredConversion, rules: RuleSet) -> str | None:
    try:
        tree = documents.decode_tree(sentence.tree)
        original = documents.decode_tree(sentence.original or sentence.tree)
        imported = read_record(documents.decode_record(sentence.record))
        if sentence.excerpt:
            imported = documents.decode_excerpt(sentence.excerpt).original
        fresh = documents.result_of(tree, rules)
    except Exception as error:  # damaged bytes can fail in any way
        return f"it cannot be read ({error})"
    if original != imported:
        return "its original is not what its source text says"
    if (sentence.edited, sentence.text) != (bool(sentence.excerpt) or tree != original, tree.text):
        return "the worklist's summary of it does not fit its tree"
    failed = bool(fresh.failures)
    attempt = sentence.place, sentence.version, failed, fresh.elliptical, fresh.dependencies
    failures = [(sentence.place, f.code, f.node or "") for f in fresh.failures]
    if stored != ([attempt], failures):
        return "its stored conversion differs from a fresh one"
    return None
