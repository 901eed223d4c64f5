"""STTS tags, morphology and labels as CoNLL-U spells them."""

from functools import lru_cache

from conversion.trees.morphology import FEATURES, features
from conversion.trees.punctuation import is_stts_punctuation
from conversion.trees.sentence import NO_VALUE, Token
from conversion.ud.tags import UD_VALUES

_STTS_BY_UPOS = {
    "ADJ": "ADJA ADJD",
    "ADP": "APPR APPRART APPO APZR PTKVZ",
    "ADV": "ADV PROAV PAV PROP PWAV",
    "AUX": "VAFIN VAIMP VAINF VAPP VMFIN VMINF VMPP",
    "CCONJ": "KON KOKOM",
    "DET": "ART PDAT PIAT PIDAT PPOSAT PRELAT PWAT",
    "INTJ": "ITJ PTKANT",
    "NOUN": "NN",
    "NUM": "CARD",
    "PART": "PTKA PTKNEG PTKZU",
    "PRON": "PDS PIS PPER PPOSS PRELS PRF PWS",
    "PROPN": "NE NNE",
    "SCONJ": "KOUI KOUS",
    "VERB": "VVFIN VVIMP VVINF VVIZU VVPP <EMPTY>",
}
_UPOS = {tag: upos for upos, tags in _STTS_BY_UPOS.items() for tag in tags.split()}
STTS = frozenset({*_UPOS, "FM", "TRUNC", "XY", "$,", "$.", "$("})
UNIVERSAL_TAGS = frozenset({*_STTS_BY_UPOS, "CONJ", "PUNCT", "SYM", "X"})
_TIGER_VALUES = {universal: tiger for tiger, universal in UD_VALUES.items()}


def upos(tag: str) -> str:
    return _UPOS.get(tag) or ("PUNCT" if is_stts_punctuation(tag) else "X")


def relation(tag: str, head: int | None, label: str) -> str:
    if head == 0:
        return "root"
    if label in (NO_VALUE, "-", ""):
        return "punct" if is_stts_punctuation(tag) else "dep"
    return label.lower()


def features_cell(token: Token) -> str:
    if token.morph == NO_VALUE and not token.attributes:
        return "_"
    if verb_type := token.attributes.get("vtype"):
        return f"VerbForm={verb_type.capitalize()}"
    return _universal(tuple(features(token).items()))


def tiger_features(written: dict[str, str]) -> dict[str, str]:
    """A FEATS cell's pairs as attributes: Number=Sing and number=sg both give number="Sg"."""
    attributes = {name.lower(): value for name, value in written.items()}
    for name in attributes.keys() & FEATURES:
        value = attributes[name].capitalize()
        attributes[name] = _TIGER_VALUES.get(value, value)
    return attributes


@lru_cache(maxsize=4096)
def _universal(pairs: tuple[tuple[str, str], ...]) -> str:
    # TIGER's "*" marks a value that the form leaves open; UD leaves such features out.
    known = [(name, value.capitalize()) for name, value in sorted(pairs) if value.isalnum()]
    return "|".join(f"{n.capitalize()}={UD_VALUES.get(v, v)}" for n, v in known) or "_"
