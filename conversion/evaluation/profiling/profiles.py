"""What sets a test set apart from the training data (Seeker & Kuhn 2014, section 3.3)."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import chain
from typing import Literal, NamedTuple

from msgspec import Struct, field

from conversion.evaluation.words import first_word
from conversion.formats.conll.table import TokenTable

Counted = Literal["unknown", "first-and-second-person", "third-person", "imperatives", "questions"]

_IMPERATIVE_TAGS = ("VVIMP", "VAIMP")
_FIRST_AND_SECOND = frozenset(
    {"ich", "mich", "mir", "meiner", "wir", "uns", "unser",
     "du", "dich", "dir", "deiner", "euch", "euer"}
)  # fmt: skip
_POLITE = frozenset({"Sie", "Ihnen", "Ihrer"})
_SUBJECT_LABELS = frozenset({"sb", "nsubjpass", "nsubj", "nsubj:pass", "subj", "on"})


class Profile(Struct):
    sentences: int = 0
    forms: dict[str, int] = field(default_factory=dict)
    first_and_second_person: int = 0
    third_person: int = 0
    imperatives: int = 0
    verbs: int = 0
    questions: int = 0

    @property
    def tokens(self) -> int:
        return sum(self.forms.values())

    @property
    def pronouns(self) -> int:
        return self.first_and_second_person + self.third_person

    def unknown_forms(self, known: Container[str]) -> dict[str, int]:
        return {form: n for form, n in self.forms.items() if form not in known}


def profile(texts: Iterable[TokenTable]) -> Profile:
    forms: Counter[str] = Counter()
    tags: Counter[str] = Counter()
    sentences = first_and_second = 0
    for text in texts:
        sentences += 1
        forms.update(text.forms)
        tags.update(text.tags)
        if "PPER" in text.tags:
            first_and_second += sum(not third for _, third in _pronouns(text))
    return Profile(
        sentences,
        dict(forms),
        first_and_second,
        third_person=tags["PPER"] - first_and_second,
        imperatives=sum(tags[tag] for tag in _IMPERATIVE_TAGS),
        verbs=sum(count for tag, count in tags.items() if tag.startswith("V")),
        questions=sum(count for form, count in forms.items() if _is_question_mark(form)),
    )


def form_counts(texts: Iterable[TokenTable]) -> Counter[str]:
    return Counter(chain.from_iterable(text.forms for text in texts))


def combined(profiles: list[Profile]) -> Profile:
    forms: Counter[str] = Counter()
    for part in profiles:
        forms.update(part.forms)
    counts = (name for name in Profile.__struct_fields__ if name != "forms")
    sums = {name: sum(getattr(part, name) for part in profiles) for name in counts}
    return Profile(forms=dict(forms), **sums)


class Sought(NamedTuple):
    positions: Callable[[TokenTable], list[int]]
    clue: str = ""  # what each of those tokens has in its tag or its form


def counted_tokens(counted: Counted, known: Container[str]) -> Sought:
    """Those that add to that count."""
    match counted:
        case "unknown":
            return tokens_whose_form(lambda form: form not in known)
        case "questions":
            return tokens_whose_form(_is_question_mark, "?")
        case "imperatives":
            return Sought(
                lambda text: [n for n, tag in enumerate(text.tags) if tag in _IMPERATIVE_TAGS],
                "IMP",
            )
        case _:
            wanted = counted == "third-person"
            return Sought(lambda text: [n for n, third in _pronouns(text) if third == wanted])


def tokens_whose_form(fits: Callable[[str], bool], clue: str = "") -> Sought:
    return Sought(lambda text: [n for n, form in enumerate(text.forms) if fits(form)], clue)


def _pronouns(text: TokenTable) -> Iterator[tuple[int, bool]]:
    """Each personal pronoun's position, and whether it is of the third person."""
    for index, tag in enumerate(text.tags):
        if tag != "PPER":
            continue
        form = text.forms[index]
        if form in _POLITE:  # the paper's rule: at the beginning, the capital tells nothing
            yield index, index == first_word(text.forms)
        elif form.lower() == "ihr":  # "you" as a subject, and otherwise "to her"
            yield index, text.labels[index].lower() not in _SUBJECT_LABELS
        else:
            yield index, form.lower() not in _FIRST_AND_SECOND


def _is_question_mark(form: str) -> bool:
    return "?" in form and not form.strip("?!")
