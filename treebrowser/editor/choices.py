"""The values that a picker offers, likeliest first."""

from collections import Counter, defaultdict
from itertools import chain
from typing import NamedTuple

from msgspec import Struct

from conversion.edits import EditRefusedError, SetCategory, SetLabel, SetPos
from conversion.progress import Progress
from conversion.schemes.rules import RuleSet
from conversion.schemes.scheme import Kind
from conversion.trees.sentence import Node, Sentence
from conversion.ud.target import convert_for_target
from treebrowser.corpora import documents
from treebrowser.corpora.derived import InMemory
from treebrowser.corpora.models import PLACES_APART, Revision, StoredSentence
from treebrowser.corpora.revisions import Changes

_SENTENCES_COUNTED = 1_000  # around the one at hand: enough to rank by, at any size of corpus
_REACH = 20_000 * PLACES_APART  # how far to look for them among proposed ones
_ACTIONS_COUNTED = 200
_MOST_TRIED = 2_500  # tokens converted to find the values that repair a failure
_LEAST_TRIED = 5  # values, however long the sentence is


class Option(NamedTuple):
    value: str
    repairs: bool


class _Usage(Struct, frozen=True, gc=False):
    """How one node is annotated."""

    kind: Kind  # of its symbol
    symbol: str
    label: str
    parent: str  # the category
    inside: str  # a word's form, or the labels of a phrase's children


def options_for(
    sentence: StoredSentence, node: Node, kind: Kind, rules: RuleSet | None
) -> list[Option]:
    """With `rules`, the values that repair a failure come first."""
    own = _usages(sentence.tree)[node.id]
    listed = sentence.corpus.rules.scheme.entries(kind)
    stretch = sentence.place // (_SENTENCES_COUNTED * PLACES_APART)
    nearby = _UsagesNear(sentence.corpus, stretch).current()
    # For each value: its uses in the closest context, in a wider one, and anywhere.
    uses = defaultdict(lambda: [0, 0, 0], {value: [0, 0, 0] for value in listed})
    for usage, times in nearby.items():
        same_parent = usage.parent == own.parent
        if kind == "labels":
            counts, close = uses[usage.label], same_parent and usage.symbol == own.symbol
            wider = same_parent
        elif kind == usage.kind:
            counts, close = uses[usage.symbol], usage.inside == own.inside
            wider = same_parent and usage.label == own.label
        else:
            continue
        counts[:] = counts[0] + times * close, counts[1] + times * wider, counts[2] + times
    values = sorted(sorted(uses), key=uses.__getitem__, reverse=True)
    repairing = _repairing(sentence.tree, node, kind, values, rules) if rules else set()
    options = [Option(value, value in repairing) for value in values]
    return sorted(options, key=lambda option: not option.repairs)


def _usages(tree: Sentence) -> dict[str, _Usage]:
    categories: dict[str | None, str] = {phrase.id: phrase.category for phrase in tree.phrases}
    below = defaultdict(set)
    for node in tree.nodes():
        below[node.parent].add(node.label)
    return {
        t.id: _Usage("tags", t.tag, t.label, categories.get(t.parent, ""), t.form.lower())
        for t in tree.tokens
    } | {
        p.id: _Usage(
            "categories",
            p.category,
            p.label,
            categories.get(p.parent, ""),
            " ".join(sorted(below[p.id])),
        )
        for p in tree.phrases
    }


class _UsagesNear(InMemory[Counter[_Usage]]):
    """In one stretch of the text, and in the latest edits, so that a new value is offered."""

    name, most_kept = "usages", 16
    depends_on = Revision.Kind.TREES, Revision.Kind.SOURCE, Revision.Kind.ACCEPTANCE

    def compute(self, progress: Progress) -> Counter[_Usage]:
        start = int((self.subject - 0.5) * _SENTENCES_COUNTED * PLACES_APART)
        gold = self.corpus.gold_sentences().values_list("tree_document", flat=True)
        nearby = list(gold.filter(place__range=(start, start + _REACH))[:_SENTENCES_COUNTED])
        # New text at the corpus's end may have no gold sentence near it.
        earlier = gold.filter(place__range=(start - _REACH, start - 1)).reverse()
        nearby += earlier[: _SENTENCES_COUNTED - len(nearby)]
        trees = map(documents.decode_tree, nearby)
        counted = Counter(chain.from_iterable(_usages(tree).values() for tree in trees))
        return counted + _brought_in(Changes(self.corpus, -1))

    def follow(self, value: Counter[_Usage], changes: Changes) -> Counter[_Usage] | None:
        if changes.include(Revision.Kind.SOURCE, Revision.Kind.ACCEPTANCE):
            return None
        followed = value.copy()
        followed.update(_brought_in(changes))
        return followed


def _brought_in(changes: Changes) -> Counter[_Usage]:
    found = Counter[_Usage]()
    latest = changes.actions().reverse().values_list("sentence__proposed", "before", "after")
    for proposed, *pair in latest[:_ACTIONS_COUNTED]:
        if proposed:
            continue
        before, after = ({*_usages(documents.decode_tree(tree)).values()} for tree in pair)
        found.update(after - before)
    return found


def _repairing(
    tree: Sentence, node: Node, kind: Kind, values: list[str], rules: RuleSet
) -> set[str]:
    if not (failures := convert_for_target(tree, rules).failures):
        return set()
    edit = {"tags": SetPos, "categories": SetCategory, "labels": SetLabel}[kind]

    def repairs(value: str) -> bool:
        try:
            edited = edit(node.id, value).apply(tree)
        except EditRefusedError:
            return False
        return len(convert_for_target(edited, rules).failures) < len(failures)

    return set(filter(repairs, values[: _MOST_TRIED // (len(tree.tokens) + 1) + _LEAST_TRIED]))
