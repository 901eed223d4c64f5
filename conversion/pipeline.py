"""Files in, dependencies out, on all cores."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from conversion.converter import Failure
from conversion.corrections.facts import SentenceKey
from conversion.corrections.run import CorrectionRun
from conversion.formats import DEPENDENCY_FORMATS
from conversion.formats.base import Record
from conversion.formats.reading import read_record, sentence_id
from conversion.formats.writing import Entry
from conversion.parallel import FEW_TREES, batched, map_batches
from conversion.schemes.rules import RuleSet
from conversion.trees.cutting import next_free_id


class Converted(NamedTuple):
    """One batch. A failing sentence is in `failed`, and never in `written`."""

    written: dict[int, bytearray]  # the lines, by the index of their file
    sentence_ids: list[str]
    failed: list[tuple[str, list[Failure]]]


def corrected(
    records: Iterable[tuple[int, Record]], run: CorrectionRun | None, ids: Iterable[str] = ()
) -> Iterator[Entry]:
    """Takes each record with its file's index. Only those with facts are read here.

    No sentence that is split off gets one of the `ids`, which are read only if there is a split.
    """
    if run is None:
        yield from (Entry(file, record) for file, record in records)
        return
    waiting: dict[SentenceKey, Record] = {}  # to be split or joined
    their_file, taken = 0, set(ids if run.new_ids else ())
    for file, record in records:
        key = run.meet(sentence_id(record))
        if waiting and not (file == their_file and run.joins([*waiting][-1], key)):
            yield from _recut(their_file, waiting, run, taken)
            waiting = {}
        if key and (waiting or run.is_recut(key)):
            waiting[key], their_file = record, file
        elif key:
            sentence = read_record(record)
            outcome = run.apply(key, sentence, sentence)
            yield Entry(file, record, outcome.sentence if outcome else None)
        else:
            yield Entry(file, record)
    if waiting:
        yield from _recut(their_file, waiting, run, taken)


def _recut(
    file: int, imported: dict[SentenceKey, Record], run: CorrectionRun, taken: set[str]
) -> Iterator[Entry]:
    if (passage := run.recut(imported)) is None:
        yield from (Entry(file, record) for record in imported.values())
        return
    run.boundaries += passage.boundaries
    for key, theirs in passage.parts.items():
        ours = theirs
        if theirs.new_id in taken:
            ours = theirs.under(next_free_id(theirs.id, [*taken, *run.new_ids]))
        taken.add(ours.id)
        outcome = run.apply_to_part(key, theirs, ours, ours.original)
        yield ours.entry(file, ours.record, outcome.sentence)


def convert_entries(entries: Iterable[Entry], rules: RuleSet, to: str) -> Iterator[Converted]:
    return map_batches(partial(_convert_batch, rules, to), batched(entries))


def _convert_batch(rules: RuleSet, to: str, entries: list[Entry]) -> Converted:
    converted = Converted(defaultdict(bytearray), [], [])
    for some in batched(entries, FEW_TREES):
        sentences = [entry.edited or read_record(entry.record) for entry in some]
        written = DEPENDENCY_FORMATS[to].convert_all(sentences, rules)
        for entry, sentence, (text, failures) in zip(some, sentences, written, strict=True):
            converted.sentence_ids.append(sentence.id)
            if failures:
                converted.failed.append((sentence.id, failures))
            else:
                converted.written[entry.file] += text
    return converted
