"""Where punctuation goes that the annotators left unattached."""

from bisect import bisect

from conversion.converter.draft import ROOT, Draft
from conversion.trees.punctuation import OTHER_PUNCTUATION
from conversion.trees.sentence import NO_VALUE, Node, Phrase

_OPENER_OF = {"''": "``", "'": "`", ")": "("}


def attach_punctuation(draft: Draft) -> dict[int, Node]:
    """Gives it a parent or a head. Returns the tokens that wait for the head of a root."""
    tags, parents = draft.tags, draft.parents
    is_punctuation = draft.is_punctuation
    words, punctuation, loose = [], [], []
    for index, tag in enumerate(tags):
        if not is_punctuation(tag):
            words.append(index)
            continue
        punctuation.append(index)
        if parents[index] is None:
            loose.append(index)
            draft.labels[index] = NO_VALUE
    # A sentence of only punctuation hangs from its first phrase, or else from its first token.
    words = (
        words or [token for token in punctuation if parents[token] is not None] or punctuation[:1]
    )
    if loose and loose[0] == words[0]:
        draft.heads[loose.pop(0)] = ROOT
    if draft.rules.style.punctuation == "previous":
        for token in loose:
            draft.heads[token] = token - 1 if token else words[0]
        return {}
    may_pair = OTHER_PUNCTUATION in tags or draft.rules.scheme.unusual_tags
    paired = _place_pairs(draft, punctuation, words) if may_pair else set()
    waiting = {}
    for token in loose:
        if token not in paired and (root := _place_between_words(draft, token, words)):
            waiting[token] = root
    return waiting


def _place_between_words(draft: Draft, token: int, words: list[int]) -> Node | None:
    following = bisect(words, token)
    is_inner = 0 < following < len(words)
    if is_inner and (phrase := _lowest_over(draft, words[following - 1], words[following])):
        draft.parents[token] = phrase.id
        return None
    root = draft.hierarchy.root(draft.tokens[words[max(following - 1, 0)]])
    if not is_inner and isinstance(root, Phrase):
        draft.parents[token] = root.id
        return None
    return root


def _place_pairs(draft: Draft, punctuation: list[int], words: list[int]) -> set[int]:
    openers: dict[str, list[int]] = {opener: [] for opener in _OPENER_OF.values()}
    placed: set[int] = set()
    for token in punctuation:
        form = draft.tokens[token].form
        if draft.rules.scheme.stts_tag(draft.tags[token], form) != OTHER_PUNCTUATION:
            continue
        if form in openers:
            openers[form].append(token)
        elif form in _OPENER_OF and (unclosed := openers[_OPENER_OF[form]]):
            pair = unclosed.pop(), token
            inside = words[bisect(words, pair[0]) : bisect(words, pair[1])]
            has_words = inside and not draft.is_punctuation(draft.tags[inside[0]])
            if has_words and _place_pair(draft, pair, inside):
                placed.update(pair)
    return placed


def _place_pair(draft: Draft, pair: tuple[int, int], inside: list[int]) -> bool:
    phrase = _lowest_over(draft, inside[0], inside[-1]) if len(inside) > 1 else None
    if len(inside) > 1 and phrase is None:
        return False
    for token in pair:
        draft.labels[token] = NO_VALUE
        draft.parents[token] = phrase.id if phrase else None
        draft.heads[token] = None if phrase else inside[0]
    return True


def _lowest_over(draft: Draft, left: int, right: int) -> Phrase | None:
    ancestors, tokens = draft.hierarchy.ancestors, draft.tokens
    above_left = {phrase.id for phrase in ancestors(tokens[left])}
    for phrase in ancestors(tokens[right]):
        if phrase.id in above_left:
            return phrase
    return None
