"""Repairs that split a sentence or join it with the next. They are always guesses.

They change two sentences, so no group applies them, and neither does `audit --repairs`.
"""

from conversion.converter.draft import without_virtual_roots
from conversion.diagnosis.repairs import MOST_REPAIRS, Suggestions
from conversion.diagnosis.wording import Repair
from conversion.edits import JoinSentence, SplitSentence
from conversion.schemes.rules import RuleSet
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import Sentence, Token

_ENDINGS = {".", "!", "?", "…", "...", ":", ";"}
_OPENINGS = {"(", "[", "„", "‚"}
_MOSTLY_CLOSING = {"«", "“", "”"}
_QUOTES = {'"', "'", "»", *_MOSTLY_CLOSING}
_FINITE = ("VVFIN", "VAFIN", "VMFIN", "VVIMP", "VAIMP")
_NEVER_LAST = ("ART", "APPR", "APPRART", "KON", "KOUS", "KOUI", "PTKZU", "PPOSAT")
_MOST_ROOTS = 12


def with_split(sentence: Sentence, rules: RuleSet, suggestions: Suggestions) -> Suggestions:
    """A split goes before the guesses for a second root, and after a confident repair."""
    for index, (failure, repairs) in enumerate(suggestions):
        if failure.code == "several-roots" and (split := split_repair(sentence, rules)):
            at = int(bool(repairs) and repairs[0].confident)
            offered = [*repairs[:at], split, *repairs[at:]][:MOST_REPAIRS]
            return [*suggestions[:index], (failure, offered), *suggestions[index + 1 :]]
    return suggestions


def split_repair(sentence: Sentence, rules: RuleSet) -> Repair | None:
    """Between two roots, where a sentence ends, or a heading stands before one."""
    tree, tokens = Hierarchy(without_virtual_roots(sentence, rules)), sentence.tokens
    words = [n for n, token in enumerate(tokens) if not rules.scheme.is_punctuation(token.tag)]
    roots = [r for r in tree.children[None] if not set(tree.positions[r.id]).isdisjoint(words)]
    for root in roots[1:_MOST_ROOTS]:
        start = next(n for n in tree.positions[root.id] if n in words)
        end = max((n for n in words if n < start), default=start) + 1
        if end > start or any(_spans(tree.positions[other.id], start) for other in roots):
            continue
        if reason := _why_apart(tokens[:end], tokens[end:start], tokens[start:]):
            at = _first_of_second_part(tokens, end, start)
            title = f"Split the sentence before “{tokens[start].form}”"
            return Repair((SplitSentence(tokens[at].id),), title, "Split the sentence", reason)
    return None


def join_repair(sentence: Sentence, following: Sentence) -> Repair | None:
    if not sentence.tokens or not following.tokens:
        return None
    last, first = sentence.tokens[-1], following.tokens[0]
    goes_on = first.form.isalpha() and first.form.islower()
    if last.tag in _NEVER_LAST or (last.form == "," and goes_on):
        reason = f"It breaks off at “{last.form}”."
    elif first.form == "," or (last.form.isalpha() and goes_on):
        reason = f"It has no end, and {following.id} begins with “{first.form}”."
    else:
        return None
    title = f"Join it with {following.id}"
    return Repair((JoinSentence(following.id),), title, "Join it with the next", reason)


def _why_apart(
    before: tuple[Token, ...], between: tuple[Token, ...], after: tuple[Token, ...]
) -> str:
    signs, begins_anew = {token.form for token in between}, after[0].form[:1].isupper()
    if not begins_anew or not _is_clause(after) or not any(_is_word(t) for t in before):
        return ""
    if before[-1].tag in _NEVER_LAST:
        return ""
    if _is_clause(before) and signs:
        return "A sentence ends here, and another begins." if signs & _ENDINGS else ""
    # A clause that lacks its first constituent begins with its verb, and is no new sentence.
    is_heading = "," not in signs and after[0].tag not in _FINITE
    return "A heading seems to run into a sentence." if is_heading else ""


def _first_of_second_part(tokens: tuple[Token, ...], end: int, start: int) -> int:
    """Of the signs between two words, those that open something go with the second."""
    while start > end:
        form = tokens[start - 1].form
        # Its partner may stand in another sentence.
        is_alone = not _has_odd_quotes(tokens[start:])
        closes = _has_odd_quotes(tokens[: start - 1]) or (is_alone and form in _MOSTLY_CLOSING)
        if form not in _OPENINGS and (form not in _QUOTES or closes):
            break
        start -= 1
    return start


def _has_odd_quotes(tokens: tuple[Token, ...]) -> bool:
    return sum(token.form in _QUOTES | {"„"} for token in tokens) % 2 == 1


def _is_word(token: Token) -> bool:
    """And not a number such as 2.1 or A, or a bullet."""
    return len(token.form) > 1 and token.form[:2].isalpha()


def _is_clause(tokens: tuple[Token, ...]) -> bool:
    return any(token.tag in _FINITE for token in tokens)


def _spans(positions: list[int], at: int) -> bool:
    return positions[0] < at <= positions[-1]
