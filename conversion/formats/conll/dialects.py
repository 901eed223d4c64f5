"""The columns that each dependency format makes of a converted tree."""

import re
from collections.abc import Callable, Sequence
from itertools import repeat
from typing import NamedTuple
from unicodedata import is_normalized, normalize

from msgspec import Struct

from conversion.converter import Conversion, Dependencies, Failure, convert
from conversion.files.text import one_line
from conversion.formats.conll import universal
from conversion.formats.conll.table import (
    ABSENT,
    CONLL09_COLUMNS,
    CONLLU_COLUMNS,
    head_cells,
)
from conversion.formats.conll.writer import comment, format_columns
from conversion.schemes.rules import RuleSet
from conversion.schemes.scheme import Scheme
from conversion.trees.morphology import FEATURES
from conversion.trees.sentence import NO_VALUE, Sentence, Token
from conversion.ud import format_words, to_ud

_CONLL09_COLUMNS = (*CONLL09_COLUMNS, "FILLPRED", "PRED")
_FEATURES = (*FEATURES, "vtype")
_NOT_IN_A_UD_ID = re.compile(r"[\s/]")
_BEFORE_THE_NUMBER = re.compile(r"^s(?=\d)")


class Written(NamedTuple):
    """A sentence has either its lines or its failures."""

    text: bytes
    failures: list[Failure]


class DependencyFormat(Struct, frozen=True):
    name: str
    title: str
    extension: str

    def convert(self, sentence: Sentence, rules: RuleSet) -> Written:
        return self.written(sentence, rules, convert(sentence, rules))

    def convert_all(self, sentences: list[Sentence], rules: RuleSet) -> list[Written]:
        """Each step is done for all, which keeps its code in the processor's caches."""
        conversions = [convert(sentence, rules) for sentence in sentences]
        return list(map(self.written, sentences, repeat(rules), conversions))

    def written(self, sentence: Sentence, rules: RuleSet, conversion: Conversion) -> Written:
        raise NotImplementedError


class TigerFormat(DependencyFormat, frozen=True):
    """It has the arcs that the head rules make."""

    write: Callable[[Sentence, Dependencies, Scheme], str]

    def written(self, sentence: Sentence, rules: RuleSet, conversion: Conversion) -> Written:
        if conversion.failures:
            return Written(b"", conversion.failures)
        return Written(self.write(sentence, conversion.dependencies, rules.scheme).encode(), [])


class UDFormat(DependencyFormat, frozen=True):
    def written(self, sentence: Sentence, rules: RuleSet, conversion: Conversion) -> Written:
        if (ud := to_ud(sentence, rules, conversion)).failures:
            return Written(b"", ud.failures)
        return Written(f"# sent_id = {ud_id(sentence.id)}\n{format_words(ud.words)}".encode(), [])


def ud_id(name: str) -> str:
    """UD allows no space in an id, and keeps the slash for parallel treebanks."""
    return normalize("NFC", _NOT_IN_A_UD_ID.sub("_", one_line(name))) or ABSENT


def _conll09(sentence: Sentence, arcs: Dependencies, scheme: Scheme) -> str:
    return format_columns(_CONLL09_COLUMNS, _tiger_columns(sentence, arcs)) + "\n"


def _tiger2dep(sentence: Sentence, arcs: Dependencies, scheme: Scheme) -> str:
    prefix = _BEFORE_THE_NUMBER.sub("", sentence.id)
    columns = _tiger_columns(sentence, arcs)
    columns["ID"] = [f"{prefix}_{number}" for number in range(1, len(arcs.nodes) + 1)]
    return format_columns((*_CONLL09_COLUMNS, "APRED"), columns) + "\n"


def _conllx(sentence: Sentence, arcs: Dependencies, scheme: Scheme) -> str:
    columns = _tiger_columns(sentence, arcs) | {"UPOS": arcs.tags}
    return format_columns(CONLLU_COLUMNS, columns) + "\n"


def _conllu(sentence: Sentence, arcs: Dependencies, scheme: Scheme) -> str:
    """Tags and features are Universal Dependencies'; the arcs remain TIGER's."""
    tokens = arcs.tokens(sentence)
    forms = [token.form or ABSENT for token in tokens]
    tags = list(map(scheme.stts_tag, arcs.tags, forms)) if scheme.unusual_tags else arcs.tags
    columns = {
        "FORM": forms,
        "LEMMA": list(map(lemma_cell, tokens)),
        "UPOS": list(map(universal.upos, tags)),
        "XPOS": arcs.tags,
        "FEATS": list(map(universal.features_cell, tokens)),
        "HEAD": head_cells(arcs.heads),
        "DEPREL": list(map(universal.relation, tags, arcs.heads, arcs.labels)),
    }
    lines = format_columns(CONLLU_COLUMNS, columns)
    comments = comment("sent_id", sentence.id) + comment("text", " ".join(forms))
    return normalize("NFC", f"{comments}{lines}\n")  # as the format demands


def form_cells(tokens: Sequence[Token]) -> list[str]:
    """The forms as they would be read back from a file, so that the two compare as equal."""
    forms = [token.form for token in tokens]
    text = "".join(forms)
    if all(forms) and " " not in text and text.isprintable() and is_normalized("NFC", text):
        return forms
    return [normalize("NFC", one_line(form)) or ABSENT for form in forms]


def lemma_cell(token: Token) -> str:
    return token.lemma if token.lemma and token.lemma != NO_VALUE else ABSENT


def _tiger_columns(sentence: Sentence, arcs: Dependencies) -> dict[str, Sequence[str]]:
    tokens = arcs.tokens(sentence)
    return {
        "FORM": [token.form for token in tokens],
        "LEMMA": [token.lemma or ABSENT for token in tokens],
        "XPOS": arcs.tags,
        "FEATS": [_features(t) if t.attributes or t.morph != NO_VALUE else ABSENT for t in tokens],
        "HEAD": head_cells(arcs.heads),
        "DEPREL": arcs.labels,
    }


def _features(token: Token) -> str:
    own = token.attributes
    if pairs := own and [f"{name}={own[name]}" for name in _FEATURES if name in own]:
        return "|".join(pairs).lower()
    return ABSENT if token.morph in (NO_VALUE, "") else f"morph={token.morph.lower()}"


CONLL09 = TigerFormat("conll09", "CoNLL-2009", ".conll09", _conll09)
CONLLX = TigerFormat("conllx", "CoNLL-X", ".conll", _conllx)
UD = UDFormat("ud", "Universal Dependencies", ".ud.conllu")
CONLLU = TigerFormat("conllu", "CoNLL-U with TIGER's arcs (not UD)", ".conllu", _conllu)
TIGER2DEP = TigerFormat("tiger2dep", "CoNLL-2009 as tiger2dep writes it", ".conll09", _tiger2dep)
