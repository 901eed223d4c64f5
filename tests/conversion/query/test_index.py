"""An index numbers the nodes of many sentences, which it reads a few at a time."""

from random import Random

from conversion.parallel import FEW_TREES
from conversion.query.index import NONE, Index
from conversion.trees.hierarchy import Hierarchy
from tests.graphs import random_sentence


def test_edges_join_the_right_nodes_and_cycles_open_where_a_hierarchy_opens_them():
    random = Random(0)
    trees = [Hierarchy(random_sentence(random, broken=True)) for _ in range(10 * FEW_TREES + 1)]
    nodes = [(n, token) for n, tree in enumerate(trees) for token in tree.sentence.tokens]
    nodes += [(n, phrase) for n, tree in enumerate(trees) for phrase in tree.sentence.phrases]
    number = {(n, node.id): at for at, (n, node) in enumerate(nodes)}

    index = Index(tree.sentence for tree in trees)

    assert any(tree.cut for tree in trees)
    assert index.sentence.tolist() == [n for n, _ in nodes]
    assert index.parent.tolist() == [
        number[n, node.parent] if trees[n].parent(node) else NONE for n, node in nodes
    ]
    assert [(*ends, index.values[label]) for *ends, label in index.secondary.tolist()] == [
        (number[n, edge.child], number[n, edge.parent], edge.label)
        for n, tree in enumerate(trees)
        for edge in tree.sentence.secondary_edges
    ]
