"""Lemmas that a word's form cannot come from, under any of the usual conventions."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from conversion.diagnosis.checks.inflection import annotated, readings
from conversion.diagnosis.checks.violation import Violation
from conversion.edits import SetLemma
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import NO_VALUE, Token

_PRECISION = 0.85
_UNINFLECTED = re.compile(r"ADV|APPR|APPO|APZR|KO.*|PTK(NEG|VZ|ZU)|PROAV|PAV|PROP|PWAV")
# Stems that differ by more than their vowels: the lemma's, and those of its forms.
_IRREGULAR = {
    "sein": "bin|bist|ist|sind|sei|war|wes",
    "haben": "ha[bst]",
    "werden": "w[eiuoa]r",
    "gehen": "geh|ging|gang",
    "stehen": "steh|st[au]nd",
    "tun": "tu|ta[nt]",
    "ziehen": "zieh|zog",
    "bringen": "bring|brach",
    "denken": "denk|dach",
    "nehmen": "n[ea]hm|n[io]mm",
    "sitzen": "sitz|s[ae]ss",
    "eiden": "eid|itt|ied",
    "essen": "g?ess|[ia]ss",
    "mogen": "m[ao]g|moch",
    "hauen": "hau|hieb",
    "gut": "gut|bess|best",
    "viel": "viel|mehr|meist",
    "hoch": "hoc?h",
    "nah": "nac?h",
    "nahe": "nac?h",
    "gern": "gern|lieb",
    "mann": "mann|leut",
}
_PERSONAL = {"ich", "du", "er", "sie", "es", "wir", "ihr", "sich", "refl"}
_DEFINITE = {"der", "die", "das", "d"}
_NOUN_ENDING = re.compile(r"(|[sn]?e[ns]?|e?ns?|ern?|s|ien|ta|ten)")
_FOREIGN_ENDING = re.compile(r"(us|um|on|os|is|[ei]x|e[rs]|[aeiosx])$")
_FOREIGN_PLURAL = re.compile(r"i?en?|[ai]|e[mnrs]|i[zc]e[sn]|ien")
_INFLECTED = {
    "Gen.Sg.Masc.Neut": r"\w+[^aeiouäöüs]e?s",
    "Pl.Fem": r"\w+[a-zäöüß]{2}",
    "Pl.Masc.Neut": r"(?!Ge)\w+(?<![lL]eut)e|\w+(?<!lt)ern",
}
_ADJECTIVE_ENDING = re.compile(r"(e?r|e?s?t)?(e[mnrs]?|s)?")


def wrong_lemmas(tree: Hierarchy) -> Iterator[Violation]:
    for word in tree.sentence.tokens:
        if not word.lemma or word.lemma == NO_VALUE:
            continue
        if _fits(word.form, word.tag, word.lemma) and _fits_morphology(word):
            continue
        particles = [token.form.lower() for token in tree.sentence.tokens if token.tag == "PTKVZ"]
        without_particle = [
            word.lemma.removeprefix(each) for each in particles if word.tag[:1] == "V"
        ]
        if not any(_fits(word.form, word.tag, lemma or word.lemma) for lemma in without_particle):
            is_own_lemma = _UNINFLECTED.fullmatch(word.tag)
            edits = (SetLemma(word.id, word.form.lower()),) if is_own_lemma else ()
            message = f"“{word.form}” ({word.tag}) cannot have the lemma “{word.lemma}”."
            yield Violation("lemma-against-form", word.id, message, _PRECISION, edits)


def _plain(text: str) -> str:
    """Without accents, capitals, and the signs with which some treebanks divide a lemma."""
    text = unicodedata.normalize("NFD", text.partition("%")[0].casefold())
    return re.sub(r"[^a-z]", "", text).replace("ph", "f")


@lru_cache(2**14)
def _fits(form: str, tag: str, lemma: str) -> bool:
    """TreeTagger writes several lemmas as "a|b", where SMULTRON divides one."""
    word = _plain(form)
    if not re.fullmatch(r"[\w-]{2,}", form) or not word or lemma[0] == "<" or not _plain(lemma):
        return True
    spellings = {lemma, *lemma.split("|"), lemma.rpartition("#")[2]}
    return any(_is_form_of(word, tag, base) for base in map(_plain, spellings) if base)


def _is_form_of(word: str, tag: str, lemma: str) -> bool:
    if tag in ("VVINF", "VAINF", "VMINF"):
        return _skeleton(word) == _skeleton(lemma) and word[:-2] in lemma
    if _UNINFLECTED.fullmatch(tag):
        return (
            word.startswith(lemma)
            or lemma.startswith(word)
            or _is_irregular(word, lemma)
            or (tag in ("PROAV", "PAV", "PROP") and word[-2:] == lemma[-2:])
        )
    if tag[:1] == "V":
        return _is_verb_form(word, lemma)
    if tag in ("ADJA", "ADJD"):
        return _is_adjective_form(word, lemma) or _is_verb_form(word, lemma)
    if tag == "NN":
        return _is_noun_form(word, lemma)
    if tag == "ART" or (tag[:1] == "P" and tag[:3] != "PTK"):
        return _is_pronoun_form(word, tag, lemma)
    if tag in ("APPRART", "NE"):
        return word[:1] == lemma[:1]
    return True


def _is_pronoun_form(word: str, tag: str, lemma: str) -> bool:
    """Conventions differ widely here: SMULTRON gives "ihre" and "deren" the lemma "sie"."""
    if re.fullmatch("d[aei].?|de.+en", word) and tag not in ("PPER", "PRF", "PPOSAT"):
        return lemma in {word, *_DEFINITE, *_PERSONAL}
    if tag in ("PPER", "PRF", "PPOSAT", "PPOSS") and lemma in _PERSONAL:
        return True
    return word[:2] == lemma[:2] or _is_irregular(word, lemma)


def _is_irregular(word: str, lemma: str) -> bool:
    return any(
        lemma.endswith(base) and re.match(f"{lemma.removesuffix(base)}({stems})", word)
        for base, stems in _IRREGULAR.items()
    )


def _skeleton(word: str) -> str:
    """The consonants, which stay where a stem's vowel changes."""
    return re.sub(r"(.)\1+", r"\1", re.sub("[aeiouy]", "", word.replace("ck", "k")))


def _is_verb_form(word: str, lemma: str) -> bool:
    if not lemma.endswith("n"):
        return False
    stem = _skeleton(lemma.removesuffix("n"))
    bare = {word} | {word[: m.start()] + word[m.end() :] for m in re.finditer("ge|zu", word)}
    ending = re.compile(f"{stem}(s?t?|t?n|t?st|nd)(r|st)?[mnrs]?")
    return any(ending.fullmatch(_skeleton(each)) or _is_irregular(each, lemma) for each in bare)


def _is_adjective_form(word: str, lemma: str) -> bool:
    stems = {lemma, re.sub(r"e[rs]?$", "", lemma), re.sub(r"e([lrn])$", r"\1", lemma)}
    return _has_ending(word, stems, _ADJECTIVE_ENDING) or _is_irregular(word, lemma)


def _is_noun_form(word: str, lemma: str) -> bool:
    single, its_lemma = (re.sub(r"(.)\1+", r"\1", each) for each in (word, lemma))  # Saal, Säle
    return (
        _has_ending(single, {its_lemma}, _NOUN_ENDING)
        or _has_ending(word, {_FOREIGN_ENDING.sub("", lemma)}, _FOREIGN_PLURAL)
        or _is_adjective_form(word, lemma)
        or word.endswith(("leute", "leuten"))
    )


def _has_ending(word: str, stems: set[str], ending: re.Pattern[str]) -> bool:
    return any(word.startswith(stem) and ending.fullmatch(word, len(stem)) for stem in stems)


def _fits_morphology(word: Token) -> bool:
    """Not so a word that is its own lemma, though its ending must be an inflection."""
    if word.lemma != word.form or word.tag not in ("NN", "ADJA"):
        return True
    if word.tag == "ADJA":
        return not re.fullmatch(r"[a-zäöüß]+e[mns]", word.form)
    marked = annotated(word)
    return not any(
        marked <= readings(r) and re.fullmatch(f, word.form) for r, f in _INFLECTED.items()
    )
