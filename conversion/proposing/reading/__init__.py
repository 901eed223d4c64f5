"""Plain text, tagged words, CoNLL and trees without labels, a sentence at a time."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, count, islice

from msgspec.structs import replace

from conversion.converter.draft import is_layout
from conversion.errors import InputError
from conversion.files.sources import Source
from conversion.files.text import open_text
from conversion.formats.base import BOM
from conversion.formats.conll.reader import ConllFile, is_conll
from conversion.formats.reading import TreeFile, read_record, recognise
from conversion.progress import SILENT, Progress
from conversion.proposing.given import OPEN, Given
from conversion.proposing.reading.tables import read_tables
from conversion.proposing.reading.tagged import is_tagged, tagged_tables
from conversion.proposing.reading.text import read_text
from conversion.schemes.rules import RuleSet
from conversion.trees.sentence import NO_VALUE, Sentence

_HEAD = 2**16
_SENTENCES_THAT_SHOW_LABELS = 200
# Prose may begin with a number or a bracket too.
_TABLE_ROW = re.compile(r"^\s*(?:\S+_)?\d+(?:(?:\t[^\t\n]*){3}|( +\S+)+? +_(?!\S))", re.M)
_WITH_A_HEAD = r"(?=.* \d+(?!\S))(?: +\S+){5,} *"
_SPACED_TABLE = re.compile(rf"^ *1{_WITH_A_HEAD}\n *2{_WITH_A_HEAD}$(?<![.!?])", re.M)
_TAGGED_IN_MARKUP = re.compile(r"(?:\s*<[^<>]+>)++\s*[^<\s]+\t")  # <s>, and then a word and a tab
# (Von Anna) Es regnet, or an opening bracket with its tag
_BRACKET_IN_TEXT = re.compile(r"(?:\s*\([^()]*\))++\s*[^\s(]|\s*\([ \t/_]+(?:\$\(|PUNCT)\s")


def read_givens(
    sources: Sequence[Source],
    rules: RuleSet,
    encoding: str | None = None,
    progress: Progress = SILENT,
) -> Iterator[Given]:
    """Sentences that have no id are numbered through all the files. `progress` only gets notes."""
    numbers = count(1)

    @cache
    def stated() -> set[str]:
        """Later sentences' ids too, so this reads ahead."""
        annotated = (_annotated(source, rules, encoding, SILENT) or () for source in sources)
        return {given.id for given in chain.from_iterable(annotated)}

    for source in sources:
        found = _annotated(source, rules, encoding, progress) or (
            Given.of_words("", forms) for forms in read_text(source, encoding)
        )
        given = None
        for given, number in zip(found, numbers, strict=False):
            if given.id:
                yield given
            else:
                names = (f"s{free}" for free in chain([number], numbers))
                yield given.named(next(name for name in names if name not in stated()))
        if given is None:
            raise InputError("the file has no sentences", source.name, 1)


def needs_proposing(source: Source, encoding: str | None = None) -> bool:
    """False for a file of trees with labels."""
    if not (file := _tree_file(source, encoding)):
        return True
    sentences = list(map(read_record, islice(file.records(), _SENTENCES_THAT_SHOW_LABELS)))
    labels = {node.label for sentence in sentences for node in sentence.nodes() if node.parent}
    return labels == {NO_VALUE}


def _annotated(
    source: Source, rules: RuleSet, encoding: str | None, progress: Progress
) -> Iterator[Given] | None:
    """None for plain text."""
    if file := _tree_file(source, encoding):
        return _trees(file, rules)
    if _is_table(source, encoding):
        return read_tables(ConllFile(source, encoding).sentences(), rules, progress)
    if is_tagged(source, encoding, rules.scheme):
        return read_tables(tagged_tables(source, encoding), rules, progress)
    return None


def _tree_file(source: Source, encoding: str | None) -> TreeFile | None:
    file = recognise(source, encoding)
    if not file or file.format.name == "export":
        return file
    lookalike = _TAGGED_IN_MARKUP if _has_ids(file) else _BRACKET_IN_TEXT
    return None if lookalike.match(_head(source, file.encoding).lstrip(BOM)) else file


def _has_ids(file: TreeFile) -> bool:
    return file.format.name in ("tigerxml", "export")


def _is_table(source: Source, encoding: str | None) -> bool:
    if not is_conll(source):
        return False
    head = _head(source, encoding)
    return bool(_TABLE_ROW.search(head) or _SPACED_TABLE.search(head))


def _head(source: Source, encoding: str | None) -> str:
    with open_text(source, encoding) as stream:
        return stream.read(_HEAD)


def _trees(file: TreeFile, rules: RuleSet) -> Iterator[Given]:
    for record in file.records():
        sentence = _opened(read_record(record), rules)
        if not sentence.tokens:
            raise InputError("the sentence has no words", record.file, record.line)
        yield Given(sentence if _has_ids(file) else replace(sentence, id=""))


def _opened(sentence: Sentence, rules: RuleSet) -> Sentence:
    """In a tree format, -- stands for a missing value as well as for a root's label."""
    tokens = []
    for token in sentence.tokens:
        may_have_label = token.parent or not sentence.phrases
        if (
            token.label == NO_VALUE
            and may_have_label
            and not rules.scheme.is_punctuation(token.tag)
        ):
            token = replace(token, label=OPEN)
        if token.tag == NO_VALUE and not is_layout(token):
            token = replace(token, tag=OPEN)
        tokens.append(token)
    phrases = [
        replace(p, head=None, label=OPEN if p.parent and p.label == NO_VALUE else p.label)
        for p in sentence.phrases
    ]
    return replace(sentence, tokens=tuple(tokens), phrases=tuple(phrases))
