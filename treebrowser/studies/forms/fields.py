from collections.abc import Collection
from itertools import count
from typing import Any

from django import forms

from conversion.fields.parsers.settings import MAX_ROUNDS, MAX_SEED, Settings
from treebrowser.ui.forms import EncodingField, FilesField

_DEFAULT = Settings()
_WITH_FIELDS = "CoNLL-U Plus with a TopF column, or trees, whose fields are derived."


class TrainForm(forms.Form):
    use_required_attribute = False

    name = forms.CharField(max_length=100, label="Name of the parser")
    use_corpus = forms.BooleanField(
        required=False, initial=True, label="Learn from the fields of this corpus"
    )
    uploads = FilesField(required=False, label="Learn from files", help_text=_WITH_FIELDS)
    hold_out = forms.BooleanField(
        required=False, initial=True, label="Hold out every tenth sentence, and score on those"
    )
    method = forms.ChoiceField(
        widget=forms.RadioSelect,
        initial=_DEFAULT.method,
        choices=[
            ("crf", "Conditional random field: the more accurate, and faster to parse with"),
            ("pcfg", "Latent-variable PCFG, as in Cheung & Penn (2009)"),
        ],
    )
    rounds = forms.IntegerField(
        label="Rounds of split and merge",
        min_value=0,
        max_value=MAX_ROUNDS,
        initial=_DEFAULT.rounds,
        help_text=f"From 0 to {MAX_ROUNDS}.",
        # Only the server checks it: a browser refuses a hidden invalid field, and says nothing.
        widget=forms.TextInput({"inputmode": "numeric"}),
    )
    preterminals = forms.ChoiceField(
        choices=[("fields", "One for each field"), ("tags", "The tags")],
        help_text="Tags need much more data.",
    )
    edge_labels = forms.BooleanField(required=False, label="Put edge labels into the categories")
    encoder = forms.BooleanField(
        required=False,
        label="Also train a tagger over the pretrained encoder",
        help_text="It helps with text without tags. It takes a minute more for 2,000 sentences, "
        "and the server downloads the encoder once (270 MB by default).",
    )
    seed = forms.IntegerField(
        min_value=0,
        max_value=MAX_SEED,
        initial=_DEFAULT.seed,
        help_text="The same data and seed give the same parser.",
    )
    encoding = EncodingField()

    def __init__(self, taken_names: Collection[str], *args: Any) -> None:
        unused = (name for n in count(1) if (name := f"Parser {n}") not in taken_names)
        super().__init__(*args)
        self.initial["name"] = next(unused)
        self.taken_names = taken_names

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if name in self.taken_names:
            raise forms.ValidationError("A parser of this name exists, or is being trained.")
        return name

    def clean(self) -> None:
        if self.cleaned_data.get("method") == "crf":  # its page hides the PCFG's settings
            for name in ("rounds", "preterminals", "edge_labels"):
                self.errors.pop(name, None)
                self.cleaned_data[name] = getattr(_DEFAULT, name)
        if not self.cleaned_data.get("use_corpus") and self.cleaned_data.get("uploads") == []:
            raise forms.ValidationError("Choose something to learn from: this corpus, or files.")

    def arguments(self) -> dict[str, Any]:
        chosen = dict(self.cleaned_data)
        del chosen["uploads"]
        return chosen | {"settings": {name: chosen[name] for name in Settings.__struct_fields__}}


class ParseForm(forms.Form):
    uploads = FilesField(
        label="Files", help_text="CoNLL-U, CoNLL-U Plus, CoNLL-X, CoNLL-2009 or trees."
    )
    own_tags = forms.BooleanField(required=False, label="Ignore the files' tags")
    task = forms.ChoiceField(
        label="Result",
        widget=forms.RadioSelect,
        initial="parse",
        choices=[
            ("parse", "The files with TopF filled in"),
            ("score", "A score against the fields that the files have"),
        ],
    )
    encoding = EncodingField()


class CompareForm(forms.Form):
    gold = forms.FileField(allow_empty_file=True, help_text=_WITH_FIELDS)
    system = forms.FileField(allow_empty_file=True, help_text="The same sentences, as parsed.")
    encoding = EncodingField()
