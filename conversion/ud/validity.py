"""What UD demands of a tree. It asks at least as much as the official validator does."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from conversion.trees.overrides import UPOS_TAGS
from conversion.ud.units import DEPENDENTS_OF_LEAVES, Unit

SUBJECTS = frozenset(("nsubj", "nsubj:pass", "csubj", "csubj:pass"))
_SINGLE = SUBJECTS | {"obj"}
_UPOS_BY_RELATION = {
    "advmod": "ADV ADJ CCONJ DET PART SYM",
    "aux": "AUX",
    "case": "ADP ADV CCONJ INTJ NOUN PART SCONJ SYM VERB X",
    "cc": "ADP ADV CCONJ PART SCONJ SYM X",
    "cop": "AUX",
    "det": "DET PRON",
    "expl": "DET PART PRON",
    "fixed": " ".join(upos for upos in UPOS_TAGS if upos not in ("PROPN", "PUNCT")),
    "mark": "ADP ADV CCONJ PART SCONJ SYM VERB X",
    "nummod": "NOUN NUM SYM",
    "punct": "PUNCT",
}
_RIGHTWARD = ("appos", "conj", "fixed", "flat")
_OF_NOMINALS = ("nsubj", "obj", "iobj", "obl", "vocative", "dislocated", "expl", "nmod")
_NO_OBLIQUE = "nmod, not obl, below a noun that is no predicate"


class Breach(NamedTuple):
    """Something that UD forbids, and the words that take part in it. The first is at fault."""

    words: tuple[Unit, ...]
    wanted: str


def breaches(words: list[Unit]) -> Iterator[Breach]:
    """Of single arcs. Words without a relation are passed over."""
    for word in words:
        relation = word.rule.relation
        if not relation:
            continue
        head = words[word.head] if word.head >= 0 else word
        upos = word.external_upos or word.upos
        wanted = _wanted(relation, upos, head.rule.relation, head.upos, word.index < head.index)
        if wanted and not (wanted == _NO_OBLIQUE and head.has("cop", "nsubj:outer", *SUBJECTS)):
            yield Breach((word, head), wanted)
        elif upos == "AUX" and not word.entry.auxiliary:
            yield Breach((word, head), "sein, haben, werden or a modal as AUX")
        elif relation == "cop" and word.entry.auxiliary != "sein":
            yield Breach((word, head), "sein as the copula")


def repeated_arguments(words: list[Unit]) -> list[list[Unit]]:
    """The subjects, or the objects, of a word that has more than one."""
    groups: dict[tuple[int, bool], list[Unit]] = {}
    arguments = [word for word in words if word.rule.relation in _SINGLE]
    for word in arguments:
        groups.setdefault((word.head, word.rule.relation == "obj"), []).append(word)
    if len(groups) == len(arguments):
        return []
    return [group for group in groups.values() if len(group) > 1]


def crossing_punctuation(words: list[Unit]) -> Iterator[Breach]:
    """Only an override can cause it. The words form a tree."""
    for mark in words:
        if mark.rule.relation == "punct" and mark.head >= 0:
            low, high = sorted((mark.index, mark.head))
            side = 1 if mark.index > mark.head else -1
            for word in words:
                if word is mark:
                    continue
                if low < word.index < high:
                    crosses = (word.head - mark.index) * side > 0
                    crosses = crosses or mark.head not in ancestors(word, words)
                else:
                    crosses = low < word.head < high and (word.index - mark.index) * side > 0
                if crosses:
                    yield Breach((mark, word), "punctuation that crosses no other arc")
                    break


def ancestors(word: Unit, words: list[Unit]) -> list[int]:
    """Their indexes. In a cycle, the word is among its own."""
    found: list[int] = []
    while word.head >= 0 and word.head not in found:
        found.append(word.head)
        word = words[word.head]
    return found


@cache
def _wanted(relation: str, upos: str, head_relation: str, head_upos: str, before: bool) -> str:
    universal = relation.partition(":")[0]
    if (allowed := _UPOS_BY_RELATION.get(universal)) and upos not in allowed.split():
        return f"one of {', '.join(allowed.split())} as {universal}"
    if upos == "PUNCT" and universal not in ("punct", "root"):
        return "punct as the relation of punctuation"
    if universal == "goeswith":
        return "the parts of one word to be merged in the tree"
    if before and universal in _RIGHTWARD:
        return f"{universal} to depend on an earlier word"
    if universal not in DEPENDENTS_OF_LEAVES.get(head_relation, (universal,)):
        return f"no {universal} below a word that is {head_relation}"
    if universal == "fixed" and head_upos == "PROPN":
        return "flat, not fixed, in a name"
    is_below_nominal = head_upos in ("NOUN", "PROPN", "PRON")
    if universal == "obl" and is_below_nominal and head_relation.partition(":")[0] in _OF_NOMINALS:
        return _NO_OBLIQUE
    return ""
