"""Random queries on random graphs, against the definitions tried on every tuple of nodes."""

from collections import defaultdict
from itertools import product
from random import Random

import pytest
from msgspec.structs import replace

from conversion.query import Column, Index, Search, parse, solver
from conversion.query.matcher import Matcher
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import Edge, symbol
from tests.graphs import random_sentence


def above(tree, a, b):
    ancestors = list(tree.ancestors(b))
    return ancestors.index(a) + 1 if a in ancestors else 0


def before(tree, a, b):
    first, second = tree.positions[a.id], tree.positions[b.id]
    return second[0] - first[0] if first and second else 0


def sisters(tree, a, b):
    return a != b and tree.parent(a) is not None and tree.parent(a) == tree.parent(b)


RELATIONS = {
    ">": lambda t, a, b: above(t, a, b) == 1,
    ">NK": lambda t, a, b: above(t, a, b) == 1 and b.label == "NK",
    ">*": lambda t, a, b: above(t, a, b) > 0,
    ">2,3": lambda t, a, b: above(t, a, b) in (2, 3),
    ">@l": lambda t, a, b: t.tokens(a)[:1] == [b],
    ">@r": lambda t, a, b: t.tokens(a)[-1:] == [b],
    ".": lambda t, a, b: before(t, a, b) == 1,
    ".*": lambda t, a, b: before(t, a, b) > 0,
    ".2,4": lambda t, a, b: before(t, a, b) in (2, 3, 4),
    "$": sisters,
    "$.*": lambda t, a, b: sisters(t, a, b) and before(t, a, b) > 0,
    ">~NK": lambda t, a, b: Edge(b.id, a.id, "NK") in t.sentence.secondary_edges,
}
DESCRIPTIONS = {
    "[]": lambda node: True,
    "[NT]": lambda node: hasattr(node, "category"),
    '[pos=/N./ | cat="NP"]': lambda node: symbol(node) in ("NN", "NE", "NP"),
    '[!(cat="S")]': lambda node: symbol(node) != "S",
}


def random_without(random):
    (name, holds), (other, fits) = (random.choice([*d.items()]) for d in (RELATIONS, DESCRIPTIONS))
    a = random.randrange(3)
    if random.random() < 0.5:
        return (
            f"without(#n{a} {name} {other})",
            lambda tree, nodes: (
                not any(fits(node) and holds(tree, nodes[a], node) for node in tree.nodes.values())
            ),
        )
    return (
        f"without(#x:{other} {name} #n{a} & without(#x > []))",
        lambda tree, nodes: (
            not any(
                fits(node) and holds(tree, node, nodes[a]) and not tree.children.get(node.id)
                for node in tree.nodes.values()
            )
        ),
    )


def random_formula(random, depth):
    if depth:
        (left, test), (right, other) = (random_formula(random, depth - 1) for _ in range(2))
        if random.random() < 0.3:
            return f"({left} | {right})", lambda *match: test(*match) or other(*match)
        return f"({left} & {right})", lambda *match: test(*match) and other(*match)
    if random.random() < 0.25:
        return random_without(random)
    (name, holds), negated = random.choice(list(RELATIONS.items())), random.random() < 0.3
    a, b = random.sample(range(3), 2)
    text = f"#n{a} {'!' * negated}{name} #n{b}"
    return text, lambda tree, nodes: holds(tree, nodes[a], nodes[b]) != negated


@pytest.mark.parametrize("broken", [False, True])
def test_the_solver_agrees_with_the_definitions(broken, monkeypatch):
    monkeypatch.setattr(solver, "_PIECE_CELLS", 150)
    random, total = Random(5), 0
    for _ in range(120):
        sentences = [random_sentence(random, f"s{n}", broken) for n in range(3)]
        described = random.choices(list(DESCRIPTIONS), k=3)
        text, holds = random_formula(random, random.randint(0, 2))
        text = " & ".join([*(f"#n{n}:{d}" for n, d in enumerate(described)), text])
        expected = [
            {
                tuple(node.id for node in nodes)
                for nodes in product(
                    *(filter(DESCRIPTIONS[d], tree.nodes.values()) for d in described)
                )
                if holds(tree, nodes)
            }
            for tree in map(Hierarchy, sentences)
        ]
        search, index = Search(parse(text)), Index.from_bytes(Index(sentences).to_bytes())
        matches = search.matches(sentences)
        assert [{tuple(n.id for n in m.values()) for m in ms} for ms in matches] == expected, text
        sizes = search.matches_per_sentence(index, search.rows(index))
        assert sizes.tolist() == list(map(len, expected))
        assert search.sentences(index) == [n for n, found in enumerate(expected) if found]
        matcher = Matcher([search.query])
        matched = [matcher.matches(Hierarchy(sentence)) for sentence in sentences]
        assert [{tuple(m[v].id for v in sorted(m)) for _, m in ms} for ms in matched] == expected
        total += sum(map(len, expected))
    assert total > 1000


def random_alternatives(random, depth):
    """Unlike in `random_formula`, a node may be in only some of them, and may have no name."""
    if depth:
        parts = [random_alternatives(random, random.randrange(depth)) for _ in range(2)]
        return f"({random.choice([' | ', ' | ', ' & ']).join(parts)})"
    nodes = [*DESCRIPTIONS, "#a", "#b", "#b:[T]", "#1:[NT]", "[label=#v]", "/W.*/"]
    first, second = random.choices(nodes, k=2)
    return random.choice([first, f"root({first})", f"{first} {random.choice('>.$')} {second}"])


def test_every_count_opens_exactly_its_matches():
    random, opened = Random(2), 0
    forms = ["Wär", "Wa\u0308r", 'W"\\', "W\nx", "//", "#2"]

    def matches(search, index):
        rows = search.rows(index).tolist()
        return [dict(zip((n.name for n in search.query.nodes), row, strict=True)) for row in rows]

    for _ in range(400):
        sentence = random_sentence(random, "s1", broken=False)
        tokens = tuple(replace(t, form=random.choice(forms)) for t in sentence.tokens)
        index = Index([replace(sentence, tokens=tokens)])
        search = Search(parse(random_alternatives(random, 2) + random.choice(["", " // x"])))
        features = random.choices(["word", "label", "cat"], k=random.randint(1, 2))
        columns = [Column(random.choice(search.query.nodes).name, name) for name in features]
        counted = defaultdict(list)
        for match in matches(search, index):
            codes = [index.column(f)[match[n]] if match[n] >= 0 else 0 for n, f in columns]
            counted[tuple(index.values[code] for code in codes)].append(list(match.values()))

        counts = search.tally(index, search.rows(index), columns)

        assert counts == {values: len(rows) for values, rows in counted.items()}
        for values in [values for values in counts if all(values)][:3]:
            text = search.query.narrowed(columns, values)
            found = [list(match.values()) for match in matches(Search(parse(text)), index)]
            assert sorted(found) == sorted(counted[values]), text
            opened += 1
    assert opened > 150


@pytest.mark.parametrize("broken", [False, True])
def test_the_matcher_finds_what_the_solver_finds(broken):
    random, total = Random(3), 0
    predicates = ["crossing(#a)", "continuous(#a)", "discontinuous(#a)", "root(#a)", "#a"]
    predicates += ["arity(#a,1,2)", "tokenarity(#a,2)", "#a:[#f] $ [#f]", "where(#b:[NT])"]
    predicates += ['#a:[pos=#p] $ [pos!=#p & lemma="--" & case="--"]']
    for _ in range(300):
        sentence = random_sentence(random, "s1", broken)
        parts = [random.choice(predicates), random_alternatives(random, random.randint(0, 2))]
        parts += random.choice([[], [f"without({random_alternatives(random, 1)})"]])
        query = parse(" & ".join(["#a", *random.sample(parts, len(parts))]))
        (solved,) = Search(query).matches([sentence])
        matched = [match for _, match in Matcher([query]).matches(Hierarchy(sentence))]
        expected, found = (
            {frozenset((name, node.id) for name, node in match.items()) for match in matches}
            for matches in (solved, matched)
        )
        assert found == expected, query.text
        total += bool(found)
    assert total > 60


def test_no_sentences_have_no_matches():
    assert Search(parse("root(#a) & #a >* [word=/.*/]")).matches([]) == []
