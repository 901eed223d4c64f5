"""Proposed trees to a file in any format, with notes on what the input could not keep."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import IO, Any

from msgspec.structs import replace

from conversion.formats import DEPENDENCY_FORMATS
from conversion.formats.conll.joining import joining
from conversion.formats.writing import describe_losses, write_sentences
from conversion.plurals import counted
from conversion.progress import Progress
from conversion.proposing.proposals import Proposed
from conversion.schemes.rules import RuleSet, Style


def write_proposed(
    proposed: Iterable[Proposed],
    rules: RuleSet,
    demanded: Mapping[str, Any],
    to: str,
    name: str,
    out: IO[bytes],
    progress: Progress,
) -> int:
    """Dependencies keep the style that they came in, but for the options that are `demanded`.

    Returns how many sentences are left out, which only UD's own failures cause.
    """
    total = changed = failed = 0

    def noted() -> Iterator[Proposed]:
        nonlocal total, changed
        for one in proposed:
            total, changed = total + 1, changed + bool(one.changed)
            if one.changed:
                progress.note(f"{one.sentence.id}: {one.changed}")
            yield one

    @cache
    def rules_in(style: Style) -> RuleSet:
        return replace(rules, style=replace(style, **demanded))

    if to in DEPENDENCY_FORMATS:
        with joining(out, to, {0: name}, progress) as joined:
            for sentence, _, _, style in noted():
                written = DEPENDENCY_FORMATS[to].convert(sentence, rules_in(style or rules.style))
                for failure in written.failures:
                    progress.note(f"{sentence.id}: {failure.code}: {failure.message}")
                failed += bool(written.failures)
                if written.text:
                    joined.write(written.text)
    else:
        losses = write_sentences((one.sentence for one in noted()), to, name, out)
        for loss in describe_losses(losses, to):
            progress.note(loss)
    summary = [f"Proposed trees for {counted(total, 'sentence')}"]
    summary += [f"{changed:,} depart from what was given"] * bool(changed)
    summary += [f"{failed:,} fail in this format and are left out"] * bool(failed)
    progress.note("; ".join(summary) + ".")
    return failed
