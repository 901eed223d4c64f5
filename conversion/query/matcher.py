"""Many queries put to one tree, where the solver puts one query to many trees.

A query becomes a chain of functions that each bind or test something, and then call the next.
It starts from the first node written and follows the relations as they are written, so a query
is quick if it names its rarest node first. Nothing limits the time: this is for our own queries.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from typing import Any

from conversion.query import formula as logic
from conversion.query.formula import AllOf, AnyOf, Formula, Has, Not, Shares, Test, Where, conjuncts
from conversion.query.graph import PREDICATES, Graph, Vertex, partners, reader
from conversion.query.index import composed
from conversion.query.patterns import Pattern
from conversion.query.query import Query
from conversion.query.relations import Edge, Related
from conversion.query.search import Match
from conversion.query.solver import Without
from conversion.trees.hierarchy import Hierarchy

_Bindings = dict[str, Any]  # each variable's vertex or value, and the matches found
_Step = Callable[[Graph, _Bindings], object]  # true once there is no need to look further
_FOUND = "found"
_KIND = "pos", "cat", "label"
_MOST_WORDS = 10_000  # that are remembered for one place


class Matcher:
    """It remembers which queries can start from a kind of node, so most are never tried."""

    def __init__(self, queries: Sequence[Query]) -> None:
        self._plans = [_Plan(number, query) for number, query in enumerate(queries)]
        self._by_place: dict[object, _Place] = {}
        self._by_kind: dict[object, list[_Plan]] = {}

    def matches(self, tree: Hierarchy) -> list[tuple[int, Match]]:
        """Each with the number of its query. Alternatives may give one match twice."""
        graph, found, places = Graph(tree), list[tuple[int, Match]](), self._by_place
        for v in graph.vertices:
            key = v.pos, v.cat, v.label, v.parent and v.parent.cat
            v.place = places.get(key) or places.setdefault(key, self._place(graph, v))
        bindings: _Bindings = {_FOUND: found}
        for v in graph.vertices:
            if (plans := v.place.by_word.get(v.word)) is None:
                plans = v.place.starting_from(graph, v)
            for plan in plans:
                bindings[plan.first] = v
                plan.run(graph, bindings)
        graph.take_apart()
        return found

    def _place(self, graph: Graph, v: Vertex) -> "_Place":
        if (kind := (v.pos, v.cat, v.label)) not in self._by_kind:
            self._by_kind[kind] = [p for p in self._plans if p.fits_kind(graph, {p.first: v})]
        above = v.parent.cat if v.parent else None
        return _Place([plan for plan in self._by_kind[kind] if plan.fits_parent(above)])


class _Place:
    """The plans that can start from the nodes in one place, by their words."""

    def __init__(self, plans: list["_Plan"]) -> None:
        self._plans = plans
        self._tests = [*map(_text_test, {wanted for plan in plans for wanted in plan.wanted_words})]
        self._by_outcome: dict[object, list[_Plan]] = {}
        self.by_word: dict[str | None, list[_Plan]] = {}

    def starting_from(self, graph: Graph, vertex: Vertex) -> list["_Plan"]:
        """Words that pass the same tests start the same plans, and most words pass none."""
        word = vertex.word and composed(vertex.word)
        outcome = word is None or tuple([not test(word) for test in self._tests])
        if (plans := self._by_outcome.get(outcome)) is None:
            plans = [plan for plan in self._plans if plan.fits_word(graph, {plan.first: vertex})]
            self._by_outcome[outcome] = plans
        if len(self.by_word) == _MOST_WORDS:
            self.by_word = {}
        self.by_word[vertex.word] = plans
        return plans


class _Plan:
    """A node's place is its tag or category, its label, and its parent's category."""

    def __init__(self, number: int, query: Query) -> None:
        goals = conjuncts(query.formula)
        self.first = first = query.nodes[0].name
        if not any(type(goal) is Test and goal.node == first for goal in goals):
            raise ValueError(f"{first} must be in every alternative of {query.text}")
        edges = [g for g in goals if isinstance(g, Related) and isinstance(g.relation, Edge)]
        parent = next((edge.first for edge in edges if edge.second == first), "")
        names, bound = {node.name for node in query.nodes}, frozenset([first])

        def taken(node: str, *features: str) -> Formula:
            asked = {(node, feature) for feature in features}
            parts = [goal for goal in goals if _subjects(goal) <= asked]
            goals[:] = [goal for goal in goals if goal not in parts]
            return AllOf(parts)

        def finish(bound: frozenset[str]) -> _Step:
            return lambda _, bindings: bindings[_FOUND].append(
                (number, {name: bindings[name].node for name in names & bound})
            )

        self.fits_parent = _acceptor(taken(parent, "cat"))
        self.fits_kind = _condition(taken(first, *_KIND), bound)
        about_the_word = taken(first, *_KIND, "word")
        self.fits_word = _condition(about_the_word, bound)
        self.wanted_words = _wanted_words(about_the_word)
        self.run = _chain(goals, bound, finish)


def _chain(
    goals: list[Formula], bound: frozenset[str], finish: Callable[[frozenset[str]], _Step]
) -> _Step:
    """`finish` makes the last step, knowing what the alternatives taken have bound."""
    goals = [goal for goal in goals if not (type(goal) is Test and goal.node in bound)]

    def then(done: Sequence[Formula], *more: str) -> _Step:
        return _chain([goal for goal in goals if goal not in done], bound.union(more), finish)

    if cheap := [goal for goal in goals if _subject(goal) and goal.variables <= bound]:
        return _both(_condition(AllOf(cheap), bound), then(cheap))
    unbound = [goal.node for goal in goals if type(goal) is Test]
    for goal in goals:
        if goal.variables <= bound:
            return _both(_condition(goal, bound), then([goal]))
        if isinstance(goal, Shares) and goal.node in bound:
            return _with_value(goal, then([goal], goal.value))
        if isinstance(goal, Related) and not goal.variables.isdisjoint(bound):
            (new,) = goal.variables - bound
            plain = [g for g in goals if _subjects(g) <= {(new, name) for name in _KIND}]
            return _with_partner(goal, new, AllOf(plain), then([goal, *plain], new))
        if isinstance(goal, AnyOf) and goal.variables.isdisjoint(unbound):
            others = [other for other in goals if other is not goal]
            return reduce(
                _either, [_chain([*conjuncts(p), *others], bound, finish) for p in goal.parts]
            )
    if unbound:
        return _with_any_node(unbound[0], then([], unbound[0]))
    if any(isinstance(goal, Where) for goal in goals):
        return lambda _graph, _bindings: False
    return reduce(
        _both, [*(_condition(g, bound) for g in goals if isinstance(g, Without)), finish(bound)]
    )


def _with_partner(goal: Related, new: str, description: Formula, rest: _Step) -> _Step:
    """Most partners are of the wrong kind, which is remembered by their places."""
    forward = new == goal.second
    known = goal.first if forward else goal.second
    near = partners(goal.relation, forward)
    fits = _condition(description, frozenset([new]))
    verdicts: dict[_Place, bool] = {}

    def step(graph: Graph, bindings: _Bindings) -> bool:
        for vertex in near(graph, bindings[known]):
            if (verdict := verdicts.get(vertex.place)) is None:
                verdict = verdicts[vertex.place] = bool(fits(graph, {new: vertex}))
            if verdict:
                bindings[new] = vertex
                if rest(graph, bindings):
                    return True
        return False

    return step


def _with_any_node(name: str, rest: _Step) -> _Step:
    return lambda graph, bindings: any(rest(graph, bindings | {name: v}) for v in graph.vertices)


def _with_value(goal: Shares, rest: _Step) -> _Step:
    read = reader(goal.feature)

    def step(graph: Graph, bindings: _Bindings) -> object:
        value = read(bindings[goal.node])
        return value is not None and rest(graph, bindings | {goal.value: composed(value)})

    return step


def _condition(goal: Formula, bound: frozenset[str]) -> _Step:
    """Of what is bound already."""
    if subject := _subject(goal):
        name, read = subject[0], reader(subject[1])
        accepts = lru_cache(2048)(_acceptor(goal))
        return lambda _, bindings: accepts(read(bindings[name]))
    match goal:
        case AllOf():
            by_subject = defaultdict[object, list[Formula]](list)
            for part in conjuncts(goal):
                by_subject[_subject(part) or part].append(part)
            merged = [AllOf(parts) if parts[1:] else parts[0] for parts in by_subject.values()]
            return reduce(_both, [_condition(part, bound) for part in merged] or [_always])
        case AnyOf(parts):
            return reduce(_either, [_condition(part, bound) for part in parts])
        case Not(part):
            return _not(_condition(part, bound))
        case Without(part):
            return _not(_chain(conjuncts(part), bound, lambda _: _always))
        case Where(part):
            return _condition(part, bound)
    return _atom(goal)


def _atom(goal: Formula) -> _Step:
    match goal:
        case Related(first, relation, second):
            firsts = partners(relation, forward=False)
            return lambda graph, bindings: bindings[first] in firsts(graph, bindings[second])
        case Shares(node, feature, value):
            read = reader(feature)
            return lambda _, b: (own := read(b[node])) is not None and composed(own) == b[value]
        case logic.Property(node, name):
            return lambda graph, bindings: PREDICATES[name](graph, bindings[node])
        case logic.Measure(node, name, least, most):
            return lambda graph, bindings: least <= PREDICATES[name](graph, bindings[node]) <= most
    return _always


def _subjects(goal: Formula) -> frozenset[tuple[str, str] | None]:
    """The nodes and features whose values it asks about; None stands for any other question."""
    if isinstance(goal, AllOf | AnyOf):
        return frozenset().union(*map(_subjects, goal.parts))
    if isinstance(goal, Not):
        return _subjects(goal.part)
    return frozenset([(goal.node, goal.feature) if isinstance(goal, Has) else None])


def _subject(goal: Formula) -> tuple[str, str] | None:
    """Where there is just one."""
    subjects = _subjects(goal)
    return next(iter(subjects)) if len(subjects) == 1 else None


def _acceptor(goal: Formula) -> Callable[[str | None], object]:
    """For a goal with one subject, a test of that feature's value."""
    if isinstance(goal, AllOf | AnyOf):
        combine, parts = all if isinstance(goal, AllOf) else any, [*map(_acceptor, goal.parts)]
        return lambda value: combine([part(value) for part in parts])
    if isinstance(goal, Not):
        accepts = _acceptor(goal.part)
        return lambda value: not accepts(value)
    assert isinstance(goal, Has)
    if (wanted := goal.wanted) is None:
        return lambda value: value is not None
    fits = _text_test(wanted)
    return lambda value: value is not None and fits(composed(value))


def _text_test(wanted: str | Pattern) -> Callable[[str], object]:
    # Our own patterns need no time limit, and Python's library is quicker.
    return wanted.__eq__ if isinstance(wanted, str) else re.compile(wanted.pattern).fullmatch


def _wanted_words(goal: Formula) -> list[str | Pattern]:
    if isinstance(goal, AllOf | AnyOf):
        return [wanted for part in goal.parts for wanted in _wanted_words(part)]
    if isinstance(goal, Not):
        return _wanted_words(goal.part)
    if isinstance(goal, Has) and goal.feature == "word" and goal.wanted is not None:
        return [goal.wanted]
    return []


def _always(_graph: Graph, _bindings: _Bindings) -> bool:
    return True


def _not(step: _Step) -> _Step:
    return lambda graph, bindings: not step(graph, bindings)


def _both(first: _Step, second: _Step) -> _Step:
    return lambda graph, bindings: first(graph, bindings) and second(graph, bindings)


def _either(first: _Step, second: _Step) -> _Step:
    return lambda graph, bindings: first(graph, bindings) or second(graph, bindings)
