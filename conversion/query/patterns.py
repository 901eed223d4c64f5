"""Regular expressions that can be stopped. Python's own cannot, and they block all threads."""

import re
import warnings
from functools import lru_cache
from math import prod

import regex

from conversion.query.budget import Budget
from conversion.query.errors import RunawayError

_MOST_UNROLLED = 500_000  # characters
_QUICK_SECONDS = 0.02

Pattern = regex.Pattern[str]


@lru_cache(256)
def compile_pattern(source: str) -> Pattern:
    """Raises re.error, with the position of the mistake."""
    # The library unrolls repeats while it compiles, which no timeout covers.
    copies = prod(int(n) + 1 for n in re.findall(r"\{([0-9]+)", source)) * 2 ** source.count(")+")
    if copies * len(source) > _MOST_UNROLLED:
        raise re.error("it repeats too much", source, 0)
    try:
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            flags = re.compile(source).flags  # keeps to Perl's syntax, so without recursion
        if flags & re.VERBOSE or re.search(r"\(\?[a-z]*x", source):
            raise re.error("the flag x is not supported", source, 0)
        return regex.compile(source)
    except regex.error as error:
        raise re.error(str(error), source, 0) from None
    except (OverflowError, RecursionError, ValueError):
        raise re.error("it is too complex", source, 0) from None


def matches(pattern: Pattern, value: str, budget: Budget) -> bool:
    """The pattern must cover the whole value."""
    try:
        # Handing over the interpreter lock costs more than nearly any match does.
        return bool(pattern.fullmatch(value, concurrent=False, timeout=_QUICK_SECONDS))
    except TimeoutError:
        pass
    try:
        return bool(pattern.fullmatch(value, concurrent=True, timeout=budget.left()))
    except (TimeoutError, MemoryError):
        raise RunawayError(
            f"The search was stopped: /{pattern.pattern}/ takes too long on “{value}”. "
            "Avoid a repeat inside a repeat."
        ) from None
