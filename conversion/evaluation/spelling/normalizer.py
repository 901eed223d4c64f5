"""The three normalisations together, with the user's decisions on doubtful forms."""

from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Literal, NamedTuple

from conversion.evaluation.spelling.capitals import Capitals, capitalised, is_all_capitals
from conversion.evaluation.spelling.choice import Spelling
from conversion.evaluation.spelling.quotes import QUOTES, Quotes
from conversion.evaluation.spelling.umlauts import Umlauts, has_letter, has_pair, spell_out
from conversion.evaluation.words import first_word
from conversion.formats.conll.table import TokenTable

Kind = Literal["umlauts", "quotes", "caps"]
KINDS: dict[Kind, str] = {
    "umlauts": "Umlauts and ß",
    "quotes": "Quotation marks",
    "caps": "All-capital words",
}


class Respelling(NamedTuple):
    """For a doubtful form, `form` may be the old one."""

    position: int
    kind: Kind
    form: str
    options: tuple[str, ...] = ()  # best guess first, if in doubt or decided against that guess


class Normalizer:
    """Takes one text's sentences in order. `own` and `reference` have the count of each form."""

    def __init__(
        self,
        kinds: Collection[Kind],
        own: Mapping[str, int],
        reference: Mapping[str, int],
        decisions: Mapping[str, str],
    ) -> None:
        self._umlauts = Umlauts(own, reference) if "umlauts" in kinds else None
        self._quotes = Quotes() if "quotes" in kinds else None
        self._capitals = Capitals(reference) if "caps" in kinds else None
        self._decisions = decisions
        self._plain: set[str] = set()  # forms that neither umlauts nor capitals can change
        self._in_use = self._umlauts.letters_in_use() if self._umlauts else frozenset()
        self._choose = cache(self._umlauts.choose) if self._umlauts else None
        self._last: tuple[TokenTable, set[str]] | None = None  # for `_spelled_out_in`

    def changes(self, text: TokenTable) -> list[Respelling]:
        changes = [
            change
            for index, form in enumerate(text.forms)
            if form not in self._plain and (change := self.word_change(text, index, form))
        ]
        if self._quotes:
            for index, new in self._quotes.changes(text):
                if new != (old := text.forms[index]):
                    kept = Respelling(index, "quotes", old, (new, old))
                    is_refused = self._decisions.get(old) == old
                    changes.append(kept if is_refused else Respelling(index, "quotes", new))
        return changes

    def forms(self, text: TokenTable) -> list[str]:
        return changed_forms(text, self.changes(text))

    def word_change(self, text: TokenTable, index: int, form: str) -> Respelling | None:
        """What becomes of `form` if it stands at `index`."""
        tag = text.tags[index]
        kind: Kind
        if self._capitals and is_all_capitals(form):
            kind = "caps"
            choice = self._capitals.choose(text, index, self._respell(text, form, tag).form)
            # Only in lower case can ss become ß.
            found = [self._respell(text, option, tag) for option in (choice.form, *choice.others)]
            best, *others = dict.fromkeys(f for o in found for f in (o.form, *o.others))
            choice = Spelling(best, tuple(others))
        elif self._may_get_umlauts(form):
            kind, choice = "umlauts", self._respell(text, form, tag)
        else:
            self._plain.add(form)
            return None
        decided = self._decisions.get(form, choice.form)
        if kind == "umlauts" and is_all_capitals(form) and not is_all_capitals(decided):
            decided = choice.form  # that decision is about capitals, which are not being changed
        begins = kind == "caps" and index == first_word(text.forms)
        new = capitalised(decided) if begins else decided
        if choice.others or decided != choice.form:
            options = dict.fromkeys([choice.form, *choice.others, decided])
            return Respelling(index, kind, new, tuple(options))
        return Respelling(index, kind, new) if new != form else None

    def _may_get_umlauts(self, form: str) -> bool:
        if not (self._umlauts and has_pair(form)):
            return False
        return form in self._decisions or not self._umlauts.is_settled(form)

    def _respell(self, text: TokenTable, form: str, tag: str) -> Spelling:
        if self._choose is None:
            return Spelling(form)
        cautious, bold = self._choose(form, tag, self._in_use), self._choose(form, tag)
        if cautious.form == bold.form:
            return cautious
        return self._choose(form, tag, self._in_use - self._spelled_out_in(text))

    def _spelled_out_in(self, text: TokenTable) -> set[str]:
        """In a text that has these letters, a sentence may still be by a writer who had none."""
        if self._last is None or self._last[0] is not text:
            assert self._choose
            given = " ".join(text.forms)
            slips = zip(text.forms, text.tags, strict=True)
            restored = " ".join(self._choose(*word, self._in_use).form for word in slips)
            lacking = (group for group in self._in_use if not has_letter(given, group))
            self._last = text, {group for group in lacking if has_letter(restored, group)}
        return self._last[1]


NormalizerFor = Callable[[Mapping[str, int]], Normalizer]  # takes `own`


def changed_forms(text: TokenTable, changes: list[Respelling]) -> list[str]:
    forms = list(text.forms)
    for change in changes:
        forms[change.position] = change.form
    return forms


def bare_form(form: str) -> str:
    """What is left of a form when all that normalisation can change is taken away."""
    return '"' if form in QUOTES else spell_out(form)
