"""What the worker processes of an import make of a batch of records. They have no Django."""

from conversion.formats.base import Record
from conversion.formats.reading import read_record
from conversion.query.index import Index
from conversion.schemes.rules import RuleSet
from treebrowser.corpora.documents import Imported, prepare_tree


def prepare_batch(
    rules: RuleSet, with_index: bool, records: list[tuple[int, Record]]
) -> tuple[list[tuple[int, Imported]], bytes]:
    """Each keeps its file's index. The search index costs least while the trees are at hand."""
    trees = [read_record(record) for _, record in records]
    prepared = [
        (file, prepare_tree(rules, record, tree))
        for (file, record), tree in zip(records, trees, strict=True)
    ]
    return prepared, Index(trees).to_bytes() if with_index else b""
