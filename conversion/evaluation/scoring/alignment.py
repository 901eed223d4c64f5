"""Pairs each gold sentence with the parser's, or says where the two part."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import zip_longest

from conversion.errors import InputError
from conversion.evaluation.scoring.styles import Pair, in_one_style
from conversion.evaluation.scoring.ud import on_gold_words, units
from conversion.evaluation.spelling.normalizer import bare_form
from conversion.formats.base import shortened
from conversion.formats.brackets.spelling import unescaped
from conversion.formats.conll.table import TokenTable
from conversion.plurals import counted
from conversion.progress import Progress


def align(
    gold: Iterable[TokenTable],
    output: Iterable[TokenTable],
    progress: Progress,
    *,
    normalized: bool = False,
) -> Iterator[Pair]:
    """For files, which must line up.

    With `normalized`, forms may differ in their umlauts, quotation marks and capitals.
    """
    return in_one_style(_pairs(gold, iter(output), progress, normalized), progress)


def match(
    gold: Sequence[TokenTable],
    output: Iterable[TokenTable],
    progress: Progress,
    *,
    normalized: bool = False,
) -> list[Pair]:
    """For a corpus, which may have been edited since the parser read it.

    Sentences that fail are paired too, as they may be repaired. Those of the output whose words
    no gold sentence has are left out with a note, unless they are the most.
    """
    unpaired = defaultdict(list)  # positions in `gold`, by their words
    for position, sentence in enumerate(gold):
        unpaired[_words(sentence, normalized)].append(position)
    pairs: list[Pair] = []
    place, left_out, first_mismatch = 0, 0, None
    for number, found in enumerate(output, 1):
        expected = next((at for at in range(place, len(gold)) if not gold[at].fails), place)
        if positions := unpaired.get(_words(found, normalized)):
            # Of sentences with the same words, the expected one, or else the next.
            rank = bisect_left(positions, expected)
            if positions[rank : rank + 1] != [expected]:
                rank = bisect_left(positions, place) % len(positions)
            place = positions.pop(rank) + 1
            pairs.append((gold[place - 1], on_gold_words(gold[place - 1], found)))
            continue
        left_out += 1
        if not first_mismatch:
            first_mismatch = (
                _mismatch(gold[expected], found, expected + 1, normalized)
                if expected < len(gold)
                else _surplus(found, len(gold), number)
            )
    if first_mismatch:
        counts = f"{left_out:,} of the output's {counted(left_out + len(pairs), 'sentence')}"
        if left_out > len(pairs):
            raise InputError(f"{counts} are not in the corpus. The first: {first_mismatch}")
        progress.note(f"Left out, as they did not line up: {counts}. The first: {first_mismatch}.")
    return pairs


def same_words(one: TokenTable, other: TokenTable, *, normalized: bool) -> bool:
    return one.forms == other.forms or _words(one, normalized) == _words(other, normalized)


def _words(table: TokenTable, normalized: bool) -> tuple[str, ...]:
    """What must be equal. Tools that come from the Penn Treebank write ( as -LRB-."""
    forms = map(unescaped, units(table))
    return tuple(map(bare_form, forms) if normalized else forms)


def _pairs(
    gold: Iterable[TokenTable], output: Iterator[TokenTable], progress: Progress, normalized: bool
) -> Iterator[Pair]:
    same = partial(same_words, normalized=normalized)
    # A parser may have been given the sentences that fail to convert, or an export without them.
    failing: list[TokenTable] = []
    left_out, number, last = 0, 0, None
    for number, wanted in enumerate(gold, 1):
        if wanted.fails or not wanted.forms:
            failing.append(wanted)
            left_out += 1
            continue
        found = next(output, None)
        for skipped in failing:
            if found and same(skipped, found) and not same(wanted, found):
                found = next(output, None)
        failing.clear()
        if found is None:
            cause = f"the output ends before {_name(wanted, number)}, which begins with token 1, "
            raise InputError(cause + shortened(wanted.forms[0]), last.origin.file if last else "")
        if not same(wanted, found):
            raise _mismatch(wanted, found, number, normalized)
        last = found
        yield wanted, on_gold_words(wanted, found)
    if last is None:
        raise InputError("no gold sentence converts, so there is nothing to score")
    for extra in output:
        if not any(same(skipped, extra) for skipped in failing):
            raise _surplus(extra, number, number + 1)
    if left_out:
        progress.note(f"Gold sentences left out, as they fail to convert: {left_out:,}.")


def _mismatch(wanted: TokenTable, found: TokenTable, number: int, normalized: bool) -> InputError:
    tokens = enumerate(zip_longest(_words(wanted, normalized), _words(found, normalized)))
    token = next((index for index, (ours, theirs) in tokens if ours != theirs), 0)
    cause = (
        f"{_name(wanted, number)}, token {token + 1}: the gold standard has "
        f"{_token(wanted, token)}, but the output has {_token(found, token)}"
    )
    if same_words(wanted, found, normalized=True):
        cause += ". If the parser read normalised text, say so with the option “normalized”"
    return found.error(cause, token)


def _surplus(extra: TokenTable, gold_sentences: int, number: int) -> InputError:
    length = counted(gold_sentences, "sentence")
    cause = f"the gold standard has {length}, but the output goes on with "
    return extra.error(f"{cause}{_name(extra, number)}: {_token(extra, 0)}")


def _name(table: TokenTable, number: int) -> str:
    return f"sentence {number}" + (f" ({table.id})" if table.id != str(number) else "")


def _token(table: TokenTable, index: int) -> str:
    forms = units(table)
    return shortened(forms[index]) if index < len(forms) else "no further token"
