"""Trying rules on stored documents. Worker processes use this without Django."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from conversion.converter import convert
from conversion.schemes.rules import Rule, RuleSet
from conversion.schemes.scheme import KINDS
from conversion.schemes.uses import values_in
from conversion.ud.target import convert_for_target
from treebrowser.corpora.documents import Document, decode_tree, encode


class Attempted(NamedTuple):
    key: int
    version: int
    failed: bool
    dependencies: bytes
    tree: bytes


def count_choices(rules: RuleSet, trees: Iterable[Document]) -> Counter[str]:
    """The phrases that got their head by each rule's index, by "hand" and by "ellipsis"."""
    choices = Counter(
        (choice.by, choice.rule, choice.inner_rule)
        for tree in trees
        for choice in convert(decode_tree(tree), rules).choices.values()
    )
    counts = Counter[str]()
    for (by, rule, inner_rule), count in choices.items():
        counts[by if rule is None else str(rule)] += count
        if inner_rule is not None:
            counts[str(inner_rule)] += count
    return counts


def count_values(trees: Iterable[Document]) -> Counter[str]:
    """By kind and value, as in "tags NN"."""
    counts = {kind: Counter[str]() for kind in KINDS}
    for tree in map(decode_tree, trees):
        for kind, values in values_in(tree).items():
            counts[kind].update(values)
    return Counter({f"{kind} {v}": n for kind in KINDS for v, n in counts[kind].items()})


def effects_of(rules: RuleSet, attempts: list[Attempted]) -> list[tuple[int, int, str]]:
    """The key, version and effect of each sentence that `rules` would convert differently."""
    found = []
    for key, version, failed, dependencies, tree in attempts:
        conversion = convert_for_target(decode_tree(tree), rules)
        if failed != bool(conversion.failures):
            found.append((key, version, "repaired" if failed else "broken"))
        elif not failed and encode(conversion.dependencies) != dependencies:
            found.append((key, version, "changed"))
    return found


def differ_only_in_values(old: RuleSet, new: RuleSet) -> bool:
    """Then the conversions and the checks stay as they are. Their names do not count."""
    return replace(new, name=old.name, description=old.description, scheme=old.scheme) == old and (
        (new.scheme.guidelines, new.scheme.unusual_tags)
        == (old.scheme.guidelines, old.scheme.unusual_tags)
    )


def signs_of_change(old: RuleSet, new: RuleSet) -> list[bytes]:
    """A tree's document holds one of these, or both rule sets treat the tree alike."""
    beside_the_table = replace(
        old, name=new.name, description=new.description, rules=new.rules, scheme=new.scheme
    )
    if beside_the_table != new or old.scheme.unusual_tags != new.scheme.unusual_tags:
        return [b""]
    changed = {c for c in {*old.rankings, *new.rankings} if _table(old, c) != _table(new, c)}
    changed |= {category for category, flat in new.flat.items() if flat.inner in changed}
    # Where NX=PER reads as NX, a category need not be a whole string of the document.
    return [name.encode() if new.drop_name_classes else encode(name) for name in changed]


def _table(rules: RuleSet, category: str) -> list[Rule]:
    return [replace(rule, categories=()) for _, rule in rules.rules_for(category)]
