"""Constituency to dependencies by strict head rules (Seeker & Kuhn 2014, section 3.1).

There is no catch-all rule: where the rules do not fit, the annotation is probably wrong.
"""

from conversion.converter import ellipsis, failures
from conversion.converter.draft import ROOT, Draft
from conversion.converter.graph import report_broken_graph
from conversion.converter.heads import convert_phrase
from conversion.converter.punctuation import attach_punctuation
from conversion.converter.result import Choice, Conversion, Dependencies, Failure, FailureCode
from conversion.schemes.rules import RuleSet
from conversion.trees.sentence import NO_VALUE, Phrase, Sentence

__all__ = ["Choice", "Conversion", "Dependencies", "Failure", "FailureCode", "convert"]


def convert(sentence: Sentence, rules: RuleSet) -> Conversion:
    draft = Draft(sentence, rules)
    doubtful = report_broken_graph(draft)
    is_tree = not draft.failures
    waiting = attach_punctuation(draft)
    roots = _convert_phrases(draft, doubtful)
    if len(roots) > 1 and is_tree and not (sentence.roots_allowed or rules.style.several_roots):
        nodes = [node for node in draft.hierarchy.children[None] if node.id in roots]
        draft.failures.append(failures.several_roots(draft, nodes))
    for word in roots.values():
        draft.heads[word], draft.labels[word] = ROOT, NO_VALUE
    for token, root in waiting.items():
        draft.heads[token] = roots.get(root.id)
    if rules.leftover_head_labels:
        _relabel_leftover_heads(draft)
    if draft.empty_heads and rules.style.ellipsis == "resolve":
        ellipsis.resolve_empty_heads(draft)
    elif draft.empty_heads:
        ellipsis.place_empty_heads(draft)
    elliptical = bool(draft.empty_heads)
    return Conversion(draft.dependencies(), draft.failures, draft.choices, elliptical, rules.scheme)


def _convert_phrases(draft: Draft, doubtful: set[str | None]) -> dict[str, int]:
    """Works bottom-up. Returns the word that stands for each root, by the root's id."""
    children: dict[str | None, list[int]] = {key: [] for key in draft.hierarchy.children}
    for word, parent in enumerate(draft.parents):
        children[parent].append(word)
    roots = {}
    for word in children[None]:
        if draft.heads[word] == ROOT or not draft.is_punctuation(draft.tags[word]):
            roots[draft.ids[word]] = word
    cut, transparent = draft.hierarchy.cut, draft.rules.transparent
    for phrase in draft.hierarchy.bottom_up:
        words = children[phrase.id]
        if phrase.id in doubtful:
            head = draft.add_placeholder(phrase)
        elif phrase.category in transparent and _only_groups(draft, phrase):
            children[phrase.parent] += words
            continue
        elif words:
            words.sort()
            head = convert_phrase(draft, phrase, words)
        else:
            continue  # it held only punctuation, which moved to its pair's phrase
        draft.labels[head] = phrase.label
        if phrase.parent is None or (cut and phrase in cut):
            roots[phrase.id] = head
        else:
            children[phrase.parent].append(head)
    return roots


def _only_groups(draft: Draft, phrase: Phrase) -> bool:
    """A root, a conjunct and a phrase with a manual head each need a head of their own."""
    return not (phrase.parent is None or phrase.label in draft.rules.chained_labels or phrase.head)


def _relabel_leftover_heads(draft: Draft) -> None:
    new_labels = draft.rules.leftover_head_labels
    for word, label in enumerate(draft.labels):
        if label == "HD":
            draft.labels[word] = new_labels.get(draft.tags[word], new_labels.get("*", label))
