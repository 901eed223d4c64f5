"""The form that makes a standing check of a query."""

from contextlib import suppress
from typing import Any

from django import forms

from conversion.diagnosis.checks.standing import MAX_CHECKS, check_code
from conversion.errors import InputError
from conversion.query import QueryError, parse
from conversion.query.replacements import OPERATIONS
from treebrowser.findings.models import StandingCheck
from treebrowser.findings.standing import declared
from treebrowser.search.forms import CHANGES, ReplacementForm


class StandingCheckForm(ReplacementForm, forms.ModelForm):  # type: ignore[type-arg]
    code = forms.CharField(help_text="A short name for its findings, such as np-without-article.")
    message = forms.CharField(
        max_length=300,
        help_text="What is wrong. A node's name, such as #np, becomes that node's words.",
    )
    node = forms.ChoiceField(label="Node at fault")
    op = forms.ChoiceField(label="Repair", choices=[("", "None"), *CHANGES], required=False)
    field_order = ["code", "message", "query"]

    class Meta:
        model = StandingCheck
        fields = ["code", "message", "query"]
        widgets = {"query": forms.Textarea({"rows": 3, "spellcheck": "false"})}

    def __init__(self, data: Any, check: StandingCheck) -> None:
        super().__init__(data, instance=check)
        with suppress(QueryError):
            self.offer(parse(_as_typed((data or self.initial).get("query", ""))).nodes)
        self.fields["node"].error_messages["invalid_choice"] = "Choose a node of the new query."
        self.initial["node"] = check.node
        for step in declared(check).replacements:
            self.initial.update(
                {"op": check.repair.split()[0], step.operation.needs: step.argument}
            )

    def clean_code(self) -> str:
        code = "-".join(self.cleaned_data["code"].split())
        others = self.instance.corpus.standing_checks.exclude(pk=self.instance.pk)
        try:
            check_code(code)
        except InputError as error:
            raise forms.ValidationError(error.cause) from None
        if others.filter(code=code).exists():
            raise forms.ValidationError("Another check has this code.")
        if others.count() >= MAX_CHECKS:
            raise forms.ValidationError(f"A corpus can have at most {MAX_CHECKS} checks.")
        return code

    def clean_query(self) -> str:
        query = _as_typed(self.cleaned_data["query"])
        try:
            parse(query)
        except QueryError as error:
            raise forms.ValidationError(f"Line {error.line}: {error.cause}") from None
        return query

    def clean(self) -> None:
        values = self.cleaned_data
        op = values.get("op", "")
        needs = OPERATIONS[op].needs if op else ""
        if "query" in self.errors:  # it has no nodes to choose from
            self.errors.pop("node", None)
        if "query" in self.errors or needs != "other":
            self.errors.pop("other", None)
        super().clean()
        if self.errors:
            return
        self.instance.node = values["node"]
        self.instance.repair = op and f"{op} {values['node']} {values.get(needs, '')}".strip()


def _as_typed(query: str) -> str:
    return query.replace("\r\n", "\n").strip()
