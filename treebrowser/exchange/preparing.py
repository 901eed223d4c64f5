"""What the worker processes of an import make of a batch of records. They have no Django."""

from conversion.formats.base import Record
from conversion.formats.reading import read_record
from conversion.query.index import Index
from conversion.schemes.rules import RuleSet
from treebrowser.corpora.documents import Imported, prepare_trees


def prepare_batch(
    rules: RuleSet, with_index: bool, numbered: list[tuple[int, Record]]
) -> tuple[list[tuple[int, Imported]], bytes]:
    """Each keeps its file's index. The search index costs least while the trees are at hand."""
    files, records = zip(*numbered, strict=True)
    trees = list(map(read_record, records))
    prepared = list(zip(files, prepare_trees(rules, records, trees), strict=True))
    return prepared, Index(trees).to_bytes() if with_index else b""
