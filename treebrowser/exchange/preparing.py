"""What the worker processes of an import make of a batch of records. They have no Django."""

from conversion.formats.base import Record
from conversion.formats.reading import read_record
from conversion.query.index import Index
from conversion.schemes.rules import RuleSet
from treebrowser.corpora.documents import Imported, prepare_tree


def prepare_batch(
    rules: RuleSet, with_index: bool, records: list[Record]
) -> tuple[list[Imported], bytes]:
    """And their part of the search index, which costs least while the trees are at hand."""
    trees = list(map(read_record, records))
    prepared = [prepare_tree(rules, *pair) for pair in zip(records, trees, strict=True)]
    return prepared, Index(trees).to_bytes() if with_index else b""
