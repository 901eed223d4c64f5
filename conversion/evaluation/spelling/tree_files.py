"""Trees with normalised forms, and all else as it was."""

from collections import Counter
from collections.abc import Iterator
from typing import IO

from msgspec.structs import replace

from conversion.evaluation.inputs import read_texts
from conversion.evaluation.spelling.normalizer import NormalizerFor, Respelling
from conversion.evaluation.spelling.summary import Summary
from conversion.files.spooling import spooled
from conversion.formats.brackets import DISCBRACKET, PENN
from conversion.formats.brackets.writer import patch_forms
from conversion.formats.conll.table import TokenTable
from conversion.formats.reading import TreeFile, all_records, read_record
from conversion.formats.writing import Entry, describe_losses, write_trees
from conversion.progress import Progress
from conversion.trees.sentence import Sentence


def normalize_trees(
    file: TreeFile, normalizer_for: NormalizerFor, out: IO[bytes], progress: Progress
) -> Summary:
    """Reading trees takes the most time, so their words wait in a temporary file once counted."""
    summary, own = Summary(), Counter[str]()

    def counted(text: TokenTable) -> TokenTable:
        own.update(text.forms)
        return text

    def entries(texts: Iterator[TokenTable]) -> Iterator[Entry]:
        normalizer = normalizer_for(own)
        for record, text in zip(all_records([file], progress, "Normalising"), texts, strict=True):
            changes = normalizer.changes(text)
            summary.add(text, changes)
            edited = respelled(read_record(record), changes) if changes else None
            yield Entry(0, record, edited, checked=True)

    with spooled(map(counted, read_texts([file], progress))) as texts:
        _write(file, entries(texts), out, progress)
    return summary


def _write(file: TreeFile, entries: Iterator[Entry], out: IO[bytes], progress: Progress) -> None:
    if file.format in (PENN, DISCBRACKET):  # their writer would lay a changed tree out anew
        for entry in entries:
            record = entry.record
            text = patch_forms(record, entry.edited) if entry.edited else record.text
            out.write((record.lead + text).encode())
        out.write(file.trailer.encode())
    else:
        losses = write_trees([file], entries, file.format.name, file.name, out)
        for loss in describe_losses(losses, file.format.name):
            progress.note(loss)


def respelled(sentence: Sentence, changes: list[Respelling]) -> Sentence:
    tokens = list(sentence.tokens)
    for change in changes:
        tokens[change.position] = replace(tokens[change.position], form=change.form)
    return replace(sentence, tokens=tuple(tokens))
