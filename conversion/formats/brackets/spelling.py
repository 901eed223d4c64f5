"""How bracket files spell a node's tag or category, label and features, and brackets in words."""

import re
from functools import lru_cache
from typing import NamedTuple

from conversion.schemes.schemefiles import is_built_in
from conversion.trees import morphology
from conversion.trees.sentence import NO_VALUE

RARER_SEPARATORS = "_/=#"  # some schemes have these in their tags
# Names that have a hyphen of their own: -NONE-, an escaped $(, and three of TüBa-D/Z's.
_HYPHENATED = re.compile(r"(\$?-[A-Z]+-|[RP]-SIMPX|EN-ADD|--|.[^-]*)(?:-(.+))?")
_BY_SEPARATOR = {
    "-": _HYPHENATED,
    ":": re.compile(r"([^:]+|\$?:):([^:]+)"),
    **{other: re.compile(f"([^{other}]+){other}([^{other}]+)") for other in RARER_SEPARATORS},
}
_BRACKET_TAG = re.compile(r"\$(?:\[|LBR|[-*#]?LRB[-*#]?)")
_ESCAPE = re.compile(r"([-*#])([LR])RB\1")
_BARE_ESCAPES = {"LBR": "(", "LRB": "(", "RBR": ")", "RRB": ")"}
_FEATURE = re.compile(r"([A-Za-z]{1,20})=(.+)")
_MORPHOLOGY = re.compile(r"[-/]((?:[123*]\.)*+[A-Z][a-z]++(?:\.(?:[A-Z][a-z]++|[123*]))*+)(?![^-])")
SIGN_OF_FEATURES = re.compile(r"##|[-/][123*.]*+[A-Z][a-z]")


class Features(NamedTuple):
    lemma: str | None = None
    morph: str = NO_VALUE
    attributes: dict[str, str] = {}


NO_FEATURES = Features()


def separator(names: list[str], others: str = RARER_SEPARATORS) -> str:
    """What stands before the labels of one tree. The `others` must be followed by known labels."""
    text = "".join(names)
    if ":" in text and any(map(_BY_SEPARATOR[":"].fullmatch, names)):
        return ":"

    def labels(before: str) -> int:
        found = (split_name(name, before)[1] for name in names)
        return sum(bool(label.strip("-")) and is_built_in("labels", label) for label in found)

    rivals = [other for other in others if other in text]
    return max(["-", *rivals], key=labels) if rivals else "-"


@lru_cache(maxsize=4096)
def split_name(name: str, separator: str) -> tuple[str, str]:
    """`NP-SB` is NP and SB."""
    found = _BY_SEPARATOR[separator].fullmatch(name)
    symbol, label = found.groups() if found else (name, None)
    symbol = "$(" if _BRACKET_TAG.fullmatch(symbol) else unescaped(symbol)
    return symbol, unescaped(label or NO_VALUE)


@lru_cache(maxsize=4096)
def join_name(symbol: str, label: str, separator: str) -> str:
    symbol = "$[" if symbol == "$(" else escaped(symbol)
    return symbol if (label, separator) == (NO_VALUE, "-") else symbol + separator + escaped(label)


def split_features(name: str) -> tuple[str, Features]:
    """The SPMRL shared tasks write `NN-NK##lem=Haus|case=nom##`, and grammars `NN-NK-Nom.Sg`."""
    if not (name.endswith("##") and "##" in name[1:-2]):
        if (found := _MORPHOLOGY.search(name)) and morphology.parse_morph(found[1]):
            return name[: found.start()] + name[found.end() :], Features(morph=found[1])
        return name, NO_FEATURES
    name, _, written = name.removesuffix("##").partition("##")
    lemma, morph, attributes = None, "", {}
    for part in map(unescaped, written.split("|")):
        if not (found := _FEATURE.fullmatch(part)):
            morph = morph or part.strip("_")
        elif (key := found[1].lower()) in ("lem", "lemma"):
            lemma = found[2]
        elif key == "morph":
            morph = found[2]
        elif key not in ("id", "word", "pos", "cat") and found[2] not in (NO_VALUE, "_"):
            attributes[key] = found[2].capitalize() if key in morphology.FEATURES else found[2]
    return name, Features(lemma, morph or morphology.morph_string(attributes), attributes)


def word(written: str, tag: str) -> str:
    return (
        _BARE_ESCAPES[written] if tag == "$(" and written in _BARE_ESCAPES else unescaped(written)
    )


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: "()"[found[2] == "R"], text) if "RB" in text else text


def escaped(text: str, around: str = "#") -> str:
    """disco-dop reads #LRB#, and readers of Penn brackets -LRB-."""
    if text.isalnum():
        return text
    text = text.replace("(", f"{around}LRB{around}").replace(")", f"{around}RRB{around}")
    return re.sub(r"\s", "_", text) or "_"
