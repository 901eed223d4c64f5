"""Choosing what the parser learns from."""

from typing import Any, NamedTuple

from django import forms
from django.contrib.auth.models import User

from conversion.learning.installation import is_installed
from conversion.plurals import counted
from conversion.schemes.rulefiles import BUILT_IN, load_rules
from conversion.schemes.rules import RuleSet, Target
from conversion.ud.target import with_target
from treebrowser.corpora.forms import TargetField
from treebrowser.corpora.models import Corpus
from treebrowser.corpora.names import checked_corpus_name
from treebrowser.exchange.proposing.annotators import Training, last_teacher, teachers_for
from treebrowser.ui.forms import as_field_error

_ENOUGH = 200  # sentences to learn from


class Option(NamedTuple):
    value: str  # a corpus's key; or else, for none, the name of a rule set
    title: str
    hint: str
    rules: RuleSet


class TeacherForm(forms.Form):
    """Its `options` are shown by exchange/teachers.html."""

    teacher = forms.ChoiceField()  # the first, since others are checked against it

    def __init__(self, options: list[Option], data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.options = options
        self.fields["teacher"] = forms.ChoiceField(
            choices=[(option.value, option.title) for option in options],
            error_messages=dict.fromkeys(["required", "invalid_choice"], "Choose one of these."),
        )


class NewTextForm(TeacherForm):
    name = forms.CharField(max_length=100, label="Name of the corpus")
    target = TargetField()

    def __init__(self, author: User, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.author = author

    def clean_name(self) -> str:
        with as_field_error():
            return checked_corpus_name(self.cleaned_data["name"], self.author)

    def clean_target(self) -> str:
        target: Target = self.cleaned_data["target"] or "tiger"
        for option in self.options:
            if option.value == self.cleaned_data.get("teacher"):
                with as_field_error():
                    with_target(option.rules, target)
        return target


def with_teachers(
    user: User, corpus: Corpus | None, to_parse: int, *, again: bool = False
) -> list[Option]:
    """The best default first: the one chosen last, the corpus itself, or else the largest."""
    last = corpus and last_teacher(corpus)
    sizes = {one: one.gold_count() for one in teachers_for(user, corpus) if is_installed()}

    def rank(one: Corpus) -> tuple[bool, bool, int]:
        return one.pk == last, one == corpus and sizes[one] >= _ENOUGH, sizes[one]

    def option(one: Corpus) -> Option:
        warning = "So few sentences give poor trees. " * (sizes[one] < _ENOUGH)
        title = f"{one} ({counted(sizes[one], 'sentence')})"
        hint = warning + Training(one, corpus, again).cost(to_parse)
        return Option(str(one.pk), title, hint, one.rules)

    return [option(one) for one in sorted(sizes, key=rank, reverse=True)]


def without_teacher(corpus: Corpus | None) -> list[Option]:
    hint = "The head rules alone build the phrases. That is quick, and needs no download."
    if corpus:
        return [Option("none", "No corpus", hint, corpus.rules)]
    return [Option(n, f"No corpus, and the {n} rules", hint, load_rules(n)) for n in BUILT_IN]
