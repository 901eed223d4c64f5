"""All-capital words in ordinary case: by the paper's rule, or by the reference without a tag."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property

from conversion.evaluation.spelling.choice import Spelling
from conversion.evaluation.words import is_word
from conversion.formats.conll.table import TokenTable
from conversion.formats.conll.universal import STTS

_KEPT_TAGS = ("NE", "XY", "FM")
_ROMAN_NUMBER = re.compile(r"[IVXLCDM]+\.?")
_LONGEST_ACRONYM = 4
_LIKELY_ACRONYM = re.compile(r"[A-Z]{2,3}-?|[^AEIOUÄÖÜ]+")
_ENDINGS = (4, 3, 2)
# No German word is spelled so: a formula, no vowel, or a last consonant that nobody can say.
_NO_WORD = re.compile(
    r"\w*[A-Z]\d\w*|[B-DF-HJ-NP-TV-XZ]{2,}|[A-Z]*(?:[BCDFKPSTVXZ][MNRW]|[B-DF-HJ-NP-TV-XZ]J)"
)
_TAGS_OF_ACRONYMS = ("NN", "TRUNC", "ADJA", "ADJD", "CARD")


def is_all_capitals(form: str) -> bool:
    """One capital, as in "B." or "A4", does not make such a word."""
    return form.replace("ß", "").isupper() and sum(map(str.isupper, form)) > 1


class Capitals:
    def __init__(self, reference: Mapping[str, int]) -> None:
        self._reference = reference

    def choose(self, text: TokenTable, index: int, form: str) -> Spelling:
        """`form` is the all-capital word at `index`, perhaps with its umlauts restored.

        The choice is how the word is written within a sentence, even if it begins this one.
        """
        decide = self._by_tag if text.tags[index] in STTS else self._by_reference
        return decide(text, index, form)

    def _by_tag(self, text: TokenTable, index: int, form: str) -> Spelling:
        tag = text.tags[index]
        if tag in _KEPT_TAGS or (tag in ("CARD", "ADJA") and _ROMAN_NUMBER.fullmatch(form)):
            return Spelling(form)
        best = capitalised(form.lower()) if tag == "NN" else form.lower()
        # The rule cannot tell WARNUNG from DVD, and writes DVD-Player as Dvd-player.
        others = [form.title()] if tag == "NN" and form.title() != best else []
        if tag == "NN" and form in self._reference and best not in self._reference:
            return Spelling(form, (best, *others))  # the rule would make a known form unknown
        if tag in _TAGS_OF_ACRONYMS and (spared := self._sparing_acronyms(form, best)):
            return spared
        if tag in ("NN", "TRUNC") and _may_be_acronym(text, index):
            if best not in self._reference and _LIKELY_ACRONYM.fullmatch(text.forms[index]):
                return Spelling(form, (best, *others))
            others.append(form)
        return Spelling(best, tuple(others))

    def _by_reference(self, text: TokenTable, index: int, form: str) -> Spelling:
        if spellings := self._spellings.get(form.casefold()):
            (best, most), *others = spellings.most_common()
            # Any word has a capital at the beginning of a sentence, but no noun ever lacks it.
            if (lower := best.lower()) in spellings and spellings[lower] * 4 > most:
                return Spelling(lower, (best,) if best != lower else ())
            return Spelling(best, tuple(spelling for spelling, _ in others))
        both = (capitalised(form.lower()), form.lower())
        guesses = both if self._ends_like_a_noun(form.casefold()) else both[::-1]
        if self._reference and _among_capitals(text, index):
            spared = self._sparing_acronyms(form, guesses[0])
            return spared or Spelling(guesses[0], (guesses[1], form))
        return Spelling(form, guesses)  # alone in ordinary text, it is mostly an acronym

    def _sparing_acronyms(self, form: str, usual: str) -> Spelling | None:
        """CO2 and ISBN keep their capitals, also in CO2-Ausstoß. `usual` would lower them."""
        parts = form.split("-")
        if usual in self._reference or not any(map(_NO_WORD.fullmatch, parts)):
            return None
        lowered = str.lower if usual.islower() else str.capitalize
        return Spelling(
            "-".join(p if _NO_WORD.fullmatch(p) else lowered(p) for p in parts), (usual,)
        )

    def _ends_like_a_noun(self, word: str) -> bool:
        balances = (self._capitals_by_ending[word[-length:]] for length in _ENDINGS)
        return next(filter(None, balances), 1) > 0

    @cached_property
    def _spellings(self) -> dict[str, Counter[str]]:
        spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for form, count in self._reference.items():
            spellings[form.casefold()][form] = count
        return spellings

    @cached_property
    def _capitals_by_ending(self) -> Counter[str]:
        """How many more words with each ending have a capital than lack one."""
        balance: Counter[str] = Counter()
        for word, spellings in self._spellings.items():
            vote = -1 if any(map(str.islower, spellings)) else 1
            for length in _ENDINGS:
                balance[word[-length:]] += vote
        return balance


def capitalised(form: str) -> str:
    return form[:1].upper() + form[1:]


def _may_be_acronym(text: TokenTable, index: int) -> bool:
    return len(text.forms[index]) <= _LONGEST_ACRONYM and not _among_capitals(text, index)


def _among_capitals(text: TokenTable, index: int) -> bool:
    """Whether the nearest word on either side is all capitals too, or there is none at all."""
    sides = (reversed(text.forms[:index]), text.forms[index + 1 :])
    neighbours = [word for side in sides if (word := next(filter(is_word, side), None))]
    return not neighbours or any(map(is_all_capitals, neighbours))
