"""The library for scripts. It starts no processes, and what commands note becomes a warning."""

import warnings
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import cache
from os import PathLike, fspath
from pathlib import Path
from typing import IO, TYPE_CHECKING

from conversion import converter
from conversion.edits import Edit, perform
from conversion.errors import InputError
from conversion.files.output import atomic_output
from conversion.formats import DEPENDENCY_FORMATS, TREE_WRITERS
from conversion.formats.base import Losses
from conversion.formats.conll.joining import joining
from conversion.formats.reading import (
    numbered_records,
    read_sentences,
    sentence_id,
    tree_files_at,
)
from conversion.formats.writing import Entry, describe_losses, write_sentences, write_trees
from conversion.parallel import batched
from conversion.plurals import counted
from conversion.progress import Progress
from conversion.schemes.rulefiles import BUILT_IN, load_rules
from conversion.schemes.rules import RuleSet
from conversion.trees.sentence import Sentence
from conversion.ud.target import convert_for_target

if TYPE_CHECKING:
    from conversion.query import Match

__all__ = ["InputError", "convert", "edit", "read", "search", "write"]

Place = str | PathLike[str]
_built_in_rules = cache(load_rules)


class _Warnings(Progress):
    def note(self, message: str) -> None:
        warnings.warn(message, stacklevel=1)


def read(*paths: Place, encoding: str | None = None) -> Iterator[Sentence]:
    """The sentences of tree files, folders and archives, one at a time."""
    return read_sentences(map(Path, paths), encoding, _Warnings())


def convert(sentence: Sentence, rules: Place | RuleSet = "tiger") -> converter.Conversion:
    """Its dependencies and its failures, by a built-in rule set or a rule file."""
    return convert_for_target(sentence, _rule_set(rules))


def edit(sentence: Sentence, *edits: Edit) -> Sentence:
    """A new sentence, with all of these `conversion.edits`. Raises EditRefusedError otherwise."""
    return perform(sentence, edits).sentence


def search(
    query: str, sentences: Iterable[Sentence], rules: Place | RuleSet = "tiger"
) -> Iterator[tuple[Sentence, "Match"]]:
    """Each match of a TIGERSearch query, as its sentence and its nodes by their variables."""
    from conversion.query import Search, parse  # NumPy is slow to import

    parsed, features, scheme = parse(query), set[str](), _rule_set(rules).scheme
    if parsed.hint:
        _Warnings().note(parsed.hint)
    for batch in batched(sentences):
        features.update(*(node.attributes for sentence in batch for node in sentence.nodes()))
        for sentence, matches in zip(
            batch, Search(parsed, scheme=scheme).matches(batch), strict=True
        ):
            yield from ((sentence, match) for match in matches)
    parsed.check_features(features)


def write(
    sentences: Iterable[Sentence],
    path: Place,
    to: str,
    *,
    rules: Place | RuleSet = "tiger",
    source: Place | None = None,
    encoding: str | None = None,
) -> None:
    """In any format of `treebrowser convert --to`. The file appears whole or not at all.

    With a `source`, in that `encoding`, writes those trees instead, with the `sentences` in place
    of the ones that have their ids. That keeps what no Sentence holds, such as other layers.
    """
    if to not in (names := [*DEPENDENCY_FORMATS, *TREE_WRITERS]):
        raise InputError(f"“{to}” is none of the formats {', '.join(names)}")
    if source and to not in TREE_WRITERS:
        raise InputError(f"a source needs a tree format: {', '.join(TREE_WRITERS)}")
    name = Path(path).stem
    with atomic_output(Path(path)) as out:
        if to in DEPENDENCY_FORMATS:
            _write_dependencies(sentences, _rule_set(rules), to, out)
            return
        if source:
            losses = _write_over(sentences, Path(source), encoding, to, name, out)
        else:
            losses = write_sentences(sentences, to, name, out)
    for loss in describe_losses(losses, to):
        _Warnings().note(loss)


def _rule_set(rules: Place | RuleSet) -> RuleSet:
    if isinstance(rules, RuleSet):
        return rules
    return _built_in_rules(rules) if rules in BUILT_IN else load_rules(fspath(rules))


def _write_dependencies(
    sentences: Iterable[Sentence], rules: RuleSet, to: str, out: IO[bytes]
) -> None:
    failing = []
    with joining(out, to, {}, _Warnings()) as joined:
        for sentence in sentences:
            text, failures = DEPENDENCY_FORMATS[to].convert(sentence, rules)
            if failures:
                failing.append(sentence.id)
            else:
                joined.write(text)
    if failing:
        number, examples = counted(len(failing), "sentence"), ", ".join(failing[:3])
        _Warnings().note(f"Left out as failing: {number}, such as {examples}")


def _write_over(
    sentences: Iterable[Sentence],
    source: Path,
    encoding: str | None,
    to: str,
    name: str,
    out: IO[bytes],
) -> Losses:
    waiting = defaultdict[str, deque[Sentence]](deque)
    for sentence in sentences:
        waiting[sentence.id].append(sentence)
    files = tree_files_at([source], encoding, _Warnings())
    given = {id_: len(namesakes) for id_, namesakes in waiting.items()}

    def entries() -> Iterator[Entry]:
        for file, record in numbered_records(files, _Warnings(), "Writing"):
            if (id_ := sentence_id(record)) in given and not waiting[id_]:
                raise InputError(f"{id_} repeats; give all sentences with that id", str(source))
            yield Entry(file, record, waiting[id_].popleft() if id_ in given else None)
        if unplaced := next((id_ for id_ in given if waiting[id_]), None):
            raise InputError(f"there is no place for the sentence {unplaced}", str(source))

    return write_trees(files, entries(), to, name, out, on_all_cores=False)
