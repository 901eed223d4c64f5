"""Finding one phrase's head, and hanging its other children from it.

A child is represented by its head word, which carries the child's label.
"""

from contextlib import suppress
from itertools import pairwise

from conversion.converter import failures
from conversion.converter.draft import UNKNOWN_TAG, Draft
from conversion.converter.result import Choice, Failure
from conversion.schemes.rules import Ranking
from conversion.trees.sentence import Phrase


class _PhraseError(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


def convert_phrase(draft: Draft, phrase: Phrase, children: list[int]) -> int:
    """Returns the word that stands for the phrase. `children` are in word order."""
    rules, heads = draft.rules, draft.heads
    unsure = draft.unsure and _hinges_on_a_failure(draft, phrase, children)
    try:
        if phrase.head and not (phrase.head_only_resolving and rules.style.ellipsis == "keep"):
            head = _manual_head(draft, phrase, children)
        else:
            head = _head_by_rules(draft, phrase, children)
    except _PhraseError as error:
        if not unsure:
            draft.failures.append(error.failure)
        return draft.add_placeholder(phrase)
    if unsure:
        draft.unsure.add(head)
    for child in children:
        heads[child] = head
    heads[head] = None
    if phrase.category in rules.coordinations and rules.style.coordination == "chain":
        _chain(draft, head, children)
    return head


def _head_by_rules(draft: Draft, phrase: Phrase, children: list[int]) -> int:
    rules, category = draft.rules, phrase.category
    if (ranking := draft.rankings.get(category)) is None:
        raise _PhraseError(failures.no_rule(draft, phrase, children))
    annotated, inner = children, None
    if category in rules.flat:
        annotated = children.copy()
        inner = _form_inner_phrase(draft, phrase, children)
    if match := _apply_rules(draft, phrase, ranking, children):
        head, rule_number = match
        word = None if draft.tags[head] == UNKNOWN_TAG else draft.ids[head]
        draft.choices[phrase.id] = Choice("rule", word, rule_number, inner)
        return head
    if category not in rules.empty_heads:
        raise _PhraseError(failures.no_head(draft, phrase, annotated))
    draft.choices[phrase.id] = Choice("ellipsis", phrase.id)
    return draft.add_empty_head(phrase)


def _apply_rules(
    draft: Draft, phrase: Phrase, ranking: Ranking, children: list[int]
) -> tuple[int, int] | None:
    """The head with the number of its rule, or None where no rule matches."""
    ranks, labels = ranking.ranks, draft.labels
    best, matches = ranking.no_match, []
    for child in children:
        if (label := labels[child]) in ranks:
            by_tag, otherwise = ranks[label]
            rank = by_tag.get(draft.tags[child], otherwise) if by_tag else otherwise
            if rank < best:
                best, matches = rank, [child]
            elif rank == best:
                matches.append(child)
    if best == ranking.no_match:
        return None
    number = ranking.rule_numbers[best]
    if len(matches) == 1:
        return matches[0], number
    rule = draft.rules.rules[number]
    if rule.pick == "only":
        raise _PhraseError(failures.several_heads(draft, phrase, matches, rule))
    return matches[-1 if rule.pick == "right" else 0], number


def _form_inner_phrase(
    draft: Draft, phrase: Phrase, children: list[int], keep: int | None = None
) -> int | None:
    """Takes the inner phrase's dependents out of `children`, unless `keep` is one of them.

    Returns the number of the rule that found the inner head.
    """
    flat = draft.rules.flat[phrase.category]
    ranking = draft.rankings.get(flat.inner)
    if not (match := ranking and _apply_rules(draft, phrase, ranking, children)):
        return None
    head, rule_number = match
    labels, outer = draft.labels, flat.outer_labels
    if keep is None or keep == head or labels[keep] in outer:
        for child in children.copy():
            if child != head and labels[child] not in outer:
                draft.heads[child] = head
                children.remove(child)
    return rule_number


def _manual_head(draft: Draft, phrase: Phrase, children: list[int]) -> int:
    head = next((child for child in children if draft.ids[child] == phrase.head), None)
    if head is None:
        raise _PhraseError(failures.misplaced_manual_head(draft, phrase, children))
    if phrase.category in draft.rules.flat:
        with suppress(_PhraseError):
            _form_inner_phrase(draft, phrase, children, keep=head)
    draft.choices[phrase.id] = Choice("hand", phrase.head)
    return head


def _chain(draft: Draft, head: int, children: list[int]) -> None:
    labels, tags = draft.rules.chained_labels, draft.rules.chained_tags
    chained = [c for c in children if draft.labels[c] in labels or draft.tags[c] in tags]
    for left, right in pairwise(sorted({head, *chained})):
        if right <= head:
            draft.heads[left] = right
        else:
            draft.heads[right] = left


def _hinges_on_a_failure(draft: Draft, phrase: Phrase, children: list[int]) -> bool:
    """Could repairing a failure below change what the rules make of this phrase?"""
    unsure = [child for child in children if child in draft.unsure]
    if phrase.head:
        return bool(unsure)
    flat = draft.rules.flat.get(phrase.category)
    rankings = map(draft.rankings.get, [phrase.category, flat.inner if flat else ""])
    return any(r.tag_matters(draft.labels[child]) for r in rankings if r for child in unsure)
