"""What the worker processes of an import make of a batch of records. They have no Django."""

from itertools import chain

from conversion.formats.base import Record
from conversion.formats.reading import read_record
from conversion.parallel import FEW_TREES, batched
from conversion.query.index import Index
from conversion.schemes.rules import RuleSet
from conversion.trees.sentence import Sentence
from treebrowser.corpora.documents import Imported, prepare_trees


def prepare_batch(
    rules: RuleSet, with_index: bool, numbered: list[tuple[int, Record]]
) -> tuple[list[tuple[int, Imported]], bytes]:
    """Each keeps its file's index. The search index costs least while the trees are at hand."""
    prepared: list[tuple[int, Imported]] = []

    def prepare(some: list[tuple[int, Record]]) -> list[Sentence]:
        files, records = zip(*some, strict=True)
        trees = list(map(read_record, records))
        prepared.extend(zip(files, prepare_trees(rules, records, trees), strict=True))
        return trees if with_index else []

    index = Index(chain.from_iterable(map(prepare, batched(numbered, FEW_TREES))))
    return prepared, index.to_bytes()
