from collections.abc import Iterable

from django import forms

from conversion.limits import MAX_VALUE_CHARACTERS
from conversion.query.query import QueryNode
from conversion.query.replacements import OPERATIONS, Replacement

CHANGES = [(name, operation.label) for name, operation in OPERATIONS.items()]


class ReplacementForm(forms.Form):
    node = forms.ChoiceField()
    op = forms.ChoiceField(label="Change", choices=CHANGES)
    value = forms.CharField(label="To", required=False, max_length=MAX_VALUE_CHARACTERS)
    other = forms.ChoiceField(label="Namely", required=False)

    def offer(self, nodes: Iterable[QueryNode]) -> None:
        choices = [(node.name, str(node)) for node in nodes]
        for name in ("node", "other"):
            self.fields[name].choices = choices  # type: ignore[attr-defined]

    def clean(self) -> None:
        values = self.cleaned_data
        needs = OPERATIONS[values["op"]].needs if not self.errors and values["op"] else ""
        if needs == "value" and not values["value"]:
            self.add_error("value", "Give the new value.")
        if needs == "other" and values["other"] in ("", values["node"]):
            self.add_error("other", "This needs a second node of the query.")

    def replacement(self) -> Replacement:
        operation = OPERATIONS[self.cleaned_data["op"]]
        argument = self.cleaned_data.get(operation.needs, "")
        return Replacement(operation, self.cleaned_data["node"], argument)
