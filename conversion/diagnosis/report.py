"""A whole audit as rows: the failures, and then the suspected errors."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from tempfile import TemporaryFile
from typing import IO

from msgspec import Struct, json, to_builtins
from msgspec.structs import replace

from conversion.diagnosis.audit import Finding, audit
from conversion.diagnosis.boundaries import with_split
from conversion.diagnosis.model import Model
from conversion.diagnosis.repairs import Accepted, Suggestions, suggest
from conversion.diagnosis.repairs.whole import repaired
from conversion.diagnosis.survey import Entry, Survey
from conversion.diagnosis.wording import Repair
from conversion.edits import Edit
from conversion.parallel import batched, map_batches
from conversion.progress import Progress
from conversion.schemes.rules import RuleSet
from conversion.trees.sentence import NO_VALUE, Sentence

_SENTENCES_AT_ONCE = 50

_Failing = list[tuple[Entry, Suggestions]]


class Row(Struct, frozen=True):
    sentence: str
    code: str
    node: str | None
    message: str
    score: float  # 1 for a failure
    suggestions: list[list[dict[str, object]]]
    descriptions: list[str]  # of the suggestions
    examples: list[str]  # sentences that are annotated as the first suggestion has it
    confident: bool  # of the first suggestion; any other is a guess
    evidence: str = ""  # for a finding's first suggestion; the message ends with it


def repairs_for_all(
    model: Model, rules: RuleSet, failing: list[Entry], accepted: Accepted, progress: Progress
) -> Iterator[tuple[Entry, Suggestions]]:
    progress.start("Finding repairs", len(failing))
    batches = list(batched(failing, _SENTENCES_AT_ONCE))
    found = map_batches(partial(_suggest, model, rules, accepted), batches)
    for entries, suggestions in zip(batches, found, strict=True):
        yield from zip(entries, suggestions, strict=True)
        progress.advance(len(entries))


def _suggest(
    model: Model, rules: RuleSet, accepted: Accepted, entries: list[Entry]
) -> list[Suggestions]:
    sentences, predictions = [e.sentence for e in entries], [e.prediction for e in entries]
    return suggest(model, rules, sentences, accepted, predictions=predictions)


class Report:
    """The rows wait in temporary files, so that memory holds only one part of a large corpus."""

    def __init__(self, rules: RuleSet, progress: Progress, *, repairing: bool = False) -> None:
        self._rules, self._progress, self._repairing = rules, progress, repairing
        self._files: list[IO[bytes]] = []  # each is sorted by score
        self._ids = Counter[str]()
        self.sentences = self.failing = self.findings = 0
        # Each sentence that confident repairs make convert: which use of its id it is, counted
        # from 1, and its trees before and after.
        self.repaired: list[tuple[int, Sentence, Sentence]] = []

    def add(self, survey: Survey, own: int) -> None:
        """Audits the survey's first `own` sentences, and empties it. The others are references."""
        model = survey.learn(self._progress)
        self._add_findings(audit(model, survey, self._rules, own, self._progress))
        entries = [entry for entry in survey.failing if entry.number < own]
        originals = islice(survey.sentences(), own) if self._repairing else ()
        survey.clear()  # each process that looks for repairs needs room for the model
        failing = list(repairs_for_all(model, self._rules, entries, {}, self._progress))
        if self._repairing:
            self._keep(originals, dict(self._repair(model, failing)))
        self._files.append(_written(self._rows_of_failures(failing)))
        self.sentences += own
        self.failing += len(failing)

    def rows(self) -> Iterator[Row]:
        """They can be read once."""
        return heapq.merge(*map(_read, self._files), key=lambda row: -row.score)

    def _add_findings(self, findings: list[Finding]) -> None:
        self._files.append(_written(map(_row_of_finding, findings)))
        self.findings += len(findings)

    def _rows_of_failures(self, failing: _Failing) -> Iterator[Row]:
        for entry, suggestions in failing:
            tree = entry.sentence
            for failure, repairs in with_split(tree, self._rules, suggestions):
                yield _row(tree.id, failure.code, failure.node, failure.message, 1.0, repairs)

    def _repair(self, model: Model, failing: _Failing) -> Iterator[tuple[int, Sentence]]:
        self._progress.start("Repairing", len(failing))
        for some in batched(failing, _SENTENCES_AT_ONCE):
            entries, suggestions = [entry for entry, _ in some], [found for _, found in some]
            sentences, predictions = [e.sentence for e in entries], [e.prediction for e in entries]
            trees = repaired(model, self._rules, sentences, suggestions, predictions)
            yield from ((e.number, tree) for e, tree in zip(entries, trees, strict=True) if tree)
            self._progress.advance(len(some))

    def _keep(self, originals: Iterable[Sentence], trees: dict[int, Sentence]) -> None:
        for number, original in enumerate(originals):
            self._ids[original.id] += 1
            if tree := trees.get(number):
                self.repaired.append((self._ids[original.id], original, tree))


def _written(rows: Iterable[Row]) -> IO[bytes]:
    file = TemporaryFile()  # noqa: SIM115 (`_read` closes it)
    file.writelines(json.encode(row) + b"\n" for row in rows)
    return file


def _read(file: IO[bytes]) -> Iterator[Row]:
    with file:
        file.seek(0)
        yield from map(json.Decoder(Row).decode, file)


def _row_of_finding(f: Finding) -> Row:
    message, score = f"{f.message} {f.evidence}".strip(), min(round(f.score, 6), 0.999999)
    row = _row(f.sentence, f.code, f.node, message, score, f.repairs)
    return replace(row, examples=[example.sentence for example in f.examples], evidence=f.evidence)


def _row(
    sentence: str, code: str, node: str | None, message: str, score: float, repairs: list[Repair]
) -> Row:
    edits = [[_in_full(edit) for edit in repair.edits] for repair in repairs]
    descriptions = [f"{repair.title}. {repair.reason}".strip() for repair in repairs]
    confident = bool(repairs) and repairs[0].confident
    return Row(sentence, code, node, message, score, edits, descriptions, [], confident)


def _in_full(edit: Edit) -> dict[str, object]:
    """Scripts may count on the first three keys."""
    # msgspec omits a default only if it is the same object, and one from a worker process is not.
    fields = {name: value for name, value in to_builtins(edit).items() if value != NO_VALUE}
    return {"op": edit.op, "node": edit.node, "value": getattr(edit, "value", None)} | fields
