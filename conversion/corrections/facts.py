"""The kinds of fact, and how their arguments are spelled. docs/corrections.md lists them."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from conversion.corrections.terms import Compound, Term, write_term
from conversion.errors import InputError
from conversion.formats.base import shortened


class SentenceKey(NamedTuple):
    id: str
    occurrence: int = 1  # among the sentences with this id

    def __str__(self) -> str:
        return self.id if self.occurrence == 1 else f"{self.id} (occurrence {self.occurrence})"


class Fact(NamedTuple):
    kind: str
    values: tuple[Any, ...]  # after the sentence; nodes as ids, tags in their true case
    file: str = ""
    line: int = 0

    @property
    def subject(self) -> tuple[Any, ...]:
        """Two facts of a sentence conflict if they have the same."""
        kind = KINDS[self.kind]
        return (kind.rival or self.kind, *self.values[: kind.subjects])

    @property
    def nodes(self) -> list[str]:
        pairs = zip(KINDS[self.kind].arguments, self.values, strict=True)
        return [value for argument, value in pairs if argument in (NODE, PARENT) and value]

    def with_nodes(self, rename: Callable[[str], str]) -> "Fact":
        pairs = zip(KINDS[self.kind].arguments, self.values, strict=True)
        values = (rename(v) if argument in (NODE, PARENT) and v else v for argument, v in pairs)
        return self._replace(values=tuple(values))

    @property
    def rank(self) -> int:
        """Facts apply, and are written, in the order of their kinds."""
        return list(KINDS).index(self.kind)

    def terms(self, key: SentenceKey) -> list[Term]:
        pairs = zip(KINDS[self.kind].arguments, self.values, strict=True)
        return [argument.write(value, key.id) for argument, value in pairs]


class Argument(NamedTuple):
    """Both functions take the sentence's id too. `read` raises ValueError for a wrong term."""

    description: str
    read: Callable[[Term, str], Any]
    write: Callable[[Any, str], Term]


def _atom(term: Term, _: str = "") -> str:
    if not isinstance(term, int | str):
        raise ValueError
    return str(term)


def _read_node(term: Term, sentence: str) -> str:
    if isinstance(term, int) and term < 0:
        raise ValueError
    return f"{sentence}_{term}" if isinstance(term, int) else _atom(term)


def _write_node(node: str, sentence: str) -> Term:
    number = re.fullmatch(re.escape(sentence) + "_(0|[1-9][0-9]{0,17})", node)
    return int(number[1]) if number else node


def _read_sentence(term: Term, _: str) -> SentenceKey:
    try:
        return read_key(term, "", 0)
    except InputError:
        raise ValueError from None


def _cased(restore: Callable[[str], str], description: str) -> Argument:
    """Facts write values in lower case; exact(...) holds one that `restore` would get wrong."""

    def read(term: Term, _: str) -> str:
        if isinstance(term, Compound) and term.name == "exact" and len(term.arguments) == 1:
            return _atom(term.arguments[0])
        return restore(_atom(term))

    def write(value: str, _: str) -> Term:
        return value.lower() if restore(value.lower()) == value else Compound("exact", [value])

    return Argument(description, read, write)


def _list_of(item: Argument, description: str) -> Argument:
    def read(term: Term, sentence: str) -> tuple[Any, ...]:
        if not isinstance(term, list):
            raise ValueError
        return tuple(item.read(part, sentence) for part in term)

    return Argument(description, read, lambda values, s: [item.write(v, s) for v in values])


def _or_none(argument: Argument) -> Argument:
    return Argument(
        f"{argument.description}, or -1",
        lambda term, sentence: None if term == -1 else argument.read(term, sentence),
        lambda value, sentence: -1 if value is None else argument.write(value, sentence),
    )


def _constant(value: Term) -> Argument:
    def read(term: Term, _: str) -> None:
        if term != value:
            raise ValueError

    return Argument(write_term(value), read, lambda *_: value)


def _read_feature(term: Term, sentence: str) -> tuple[str, str]:
    if not (isinstance(term, Compound) and term.name == "-"):
        raise ValueError
    return _atom(term.arguments[0]).lower(), _FEATURE_VALUE.read(term.arguments[1], sentence)


def _write_feature(pair: tuple[str, str], sentence: str) -> Term:
    return Compound("-", [pair[0], _FEATURE_VALUE.write(pair[1], sentence)])


NODE = Argument("a node's number or id", _read_node, _write_node)
PARENT = _or_none(NODE)
_NAME = _cased(str.upper, "a tag, label or category")
_NAMES = _list_of(_NAME, "a list of labels")
_TEXT = Argument("a text", _atom, lambda text, _: text)
_COUNT = Argument("a number", lambda term, _: abs(int(_atom(term))), lambda number, _: number)
_FEATURE_VALUE = _cased(str.capitalize, "a feature's value")
_FEATURES = _list_of(Argument("", _read_feature, _write_feature), "a list such as [case-nom]")
_SENTENCE = Argument("a sentence's number or id", _read_sentence, lambda key, _: key_term(key))
_PHRASE, _NOTHING = _constant("$phrase"), _constant([])


class Kind(NamedTuple):
    arguments: tuple[Argument, ...]
    subjects: int = 1  # how many of them say what the fact is about
    rival: str = ""  # another kind that says something about the same thing
    is_addition: bool = False  # of ours, to the published kinds


BOUNDARY_KINDS = JOIN, SPLIT, RENAME = "join_sentences", "split_sentence", "rename_node"

# In the order in which they apply.
KINDS = {
    JOIN: Kind((_SENTENCE,), 0, is_addition=True),
    SPLIT: Kind((NODE, _SENTENCE), is_addition=True),
    RENAME: Kind((NODE, NODE), is_addition=True),
    "drop_edge": Kind((NODE, NODE, _COUNT), 2, is_addition=True),
    "keep_new_id": Kind((NODE,), is_addition=True),
    "node": Kind((NODE, PARENT, _PHRASE, _PHRASE, _NAME, _NAME, _NOTHING)),
    "insert_word": Kind((NODE, PARENT, _TEXT, _NAME, PARENT, _NAME), is_addition=True),
    "secondary": Kind((NODE, NODE, _NAME), 3),
    "correct_attachment": Kind((NODE, PARENT)),
    "unnecessary_node": Kind((NODE,)),
    "delete_word": Kind((NODE,), is_addition=True),
    "new_root": Kind((NODE,), 0),
    "correct_poscat": Kind((NODE, _NAME)),
    "correct_surf": Kind((NODE, _TEXT)),
    "correct_lemma": Kind((NODE, _TEXT)),
    "correct_edge_label": Kind((NODE, _NAME)),
    "correct_morph": Kind((NODE, _FEATURES)),
    "exact_morph": Kind((NODE, _TEXT, _FEATURES), rival="correct_morph", is_addition=True),
    "correct_secedge_label": Kind((NODE, NODE, _NAME), 2),
    "secedge_labels": Kind(
        (NODE, NODE, _NAMES), 2, rival="correct_secedge_label", is_addition=True
    ),
    "unnecessary_secedge": Kind((NODE, NODE), 2),
    "manual_head": Kind((NODE, PARENT)),
    "manual_head_no_ell": Kind((NODE, NODE), rival="manual_head"),
    "ud_deprel": Kind((NODE, _or_none(_TEXT)), is_addition=True),
    "ud_head": Kind((NODE, PARENT), is_addition=True),
    "ud_upos": Kind((NODE, _or_none(_NAME)), is_addition=True),
    "allow_roots": Kind((), 0, is_addition=True),
    "one_root": Kind((), 0, rival="allow_roots", is_addition=True),
}
_WRAPPER, _WRAPPED = "additional_node", ("node", "secondary")


def read_fact(term: Term, file: str, line: int) -> tuple[SentenceKey, Fact]:
    wrapped = isinstance(term, Compound) and term.name == _WRAPPER and len(term.arguments) == 1
    fact = term.arguments[0] if wrapped and isinstance(term, Compound) else term
    if (
        not isinstance(fact, Compound)
        or fact.name not in KINDS
        or wrapped != (fact.name in _WRAPPED)
    ):
        raise InputError(f"{shortened(write_term(term))} is no known kind of fact", file, line)
    arguments = KINDS[fact.name].arguments
    if len(fact.arguments) != len(arguments) + 1:
        cause = f"{fact.name} takes {len(arguments) + 1} arguments, not {len(fact.arguments)}"
        raise InputError(cause, file, line)
    key, values = read_key(fact.arguments[0], file, line), []
    for argument, written in zip(arguments, fact.arguments[1:], strict=True):
        try:
            values.append(argument.read(written, key.id))
        except ValueError:
            cause = f"expected {argument.description}, but found {shortened(write_term(written))}"
            raise InputError(cause, file, line) from None
    return key, Fact(fact.name, tuple(values), file, line)


def fact_term(key: SentenceKey, fact: Fact) -> Compound:
    term = Compound(fact.kind, [key_term(key), *fact.terms(key)])
    return Compound(_WRAPPER, [term]) if fact.kind in _WRAPPED else term


def read_key(term: Term, file: str, line: int) -> SentenceKey:
    match term:
        case int():
            return SentenceKey(f"s{term}")
        case str():
            return SentenceKey(term)
        case Compound("nth", [int() | str() as sentence, int(occurrence)]) if occurrence > 0:
            return SentenceKey(read_key(sentence, file, line).id, occurrence)
    cause = f"expected a sentence's number or id, but found {shortened(write_term(term))}"
    raise InputError(cause, file, line)


def key_term(key: SentenceKey) -> Term:
    number = re.fullmatch("s(0|[1-9][0-9]{0,17})", key.id)
    sentence: Term = int(number[1]) if number else key.id
    return sentence if key.occurrence == 1 else Compound("nth", [sentence, key.occurrence])
