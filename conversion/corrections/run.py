"""Corrections meeting a corpus, sentence by sentence, and the account of how that went."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from conversion.converter import convert
from conversion.corrections.applying import FactRefusedError, apply_facts
from conversion.corrections.attendance import Attendance
from conversion.corrections.boundaries import Passage, passage_from
from conversion.corrections.excerpts import Excerpt
from conversion.corrections.facts import BOUNDARY_KINDS, JOIN, SPLIT, Fact, SentenceKey
from conversion.corrections.files import Corrections, sentence_hash
from conversion.edits import Outcome
from conversion.errors import InputError
from conversion.files.scratch import scratch_database
from conversion.formats.base import Record
from conversion.formats.reading import read_record
from conversion.plurals import counted
from conversion.schemes.rules import RuleSet
from conversion.trees.sentence import Sentence

# On its own corpus a file fits nearly every sentence, and on another it misses about one in three.
_SHARE_THAT_IS_NO_ACCIDENT = 0.15
_ENOUGH_TO_JUDGE = 5


class Problem(NamedTuple):
    """Why a sentence stays as it was."""

    file: str
    line: int
    sentence: str
    cause: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.sentence} stays as it was. {self.cause}"


class CorrectionRun:
    """Pass each imported sentence's id to `meet`, in order, and `apply` where that gives a key.

    A sentence that `is_recut` goes to `recut` first, together with those that it `joins`.
    """

    def __init__(self, corrections: Corrections, rules: RuleSet) -> None:
        self.corrections, self.rules = corrections, rules
        self.changed = self.already_right = self.edits = self.boundaries = self.refused = 0
        self.attendance = Attendance(corrections)
        self.meet = self.attendance.meet
        self.new_ids = self.attendance.new_ids  # of the sentences that the facts split off
        self._problems = scratch_database(self, "CREATE TABLE problem (file, line, id, cause)")
        self._evidence: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def problems(self, after: int = 0) -> list[Problem]:
        """Without the first so many, which is how many were `refused` earlier."""
        rows = self._problems.execute("SELECT * FROM problem WHERE rowid > ?", [after])
        return list(map(Problem._make, rows))

    def is_recut(self, key: SentenceKey | None) -> bool:
        return bool(self.facts(key, JOIN, SPLIT))

    def joins(self, key: SentenceKey | None, following: SentenceKey | None) -> bool:
        return any(f.values == (following,) for f in self.facts(key, JOIN))

    def facts(self, key: SentenceKey | None, *kinds: str) -> list[Fact]:
        return self.corrections.facts(key, *kinds) if key else []

    def recut(self, imported: Mapping[SentenceKey, Record]) -> Passage | None:
        """None where they all stay as they are. Otherwise `apply_to_part` is due for each part."""
        self.attendance.mark_present(*imported)
        if not all(self._fits(key, read_record(record)) for key, record in imported.items()):
            return None
        try:
            return passage_from(self.corrections, imported)
        except FactRefusedError as refusal:
            self.report(next(iter(imported)), refusal.cause, refusal.fact)
            return None

    def report(self, key: SentenceKey, cause: str, fact: Fact | None = None) -> None:
        fact = fact or self.facts(key)[0]
        self.attendance.mark_present(key)
        self._refuse(Problem(fact.file, fact.line, str(key), cause))

    def apply(
        self,
        key: SentenceKey,
        original: Sentence,
        sentence: Sentence,
        imported: Sentence | None = None,
        rename: Callable[[str], str] = str,
    ) -> Outcome | None:
        """None where the sentence stays as it is.

        The hash of a split or joined sentence may be that of `imported`, and `rename` gives the
        ids that the facts' nodes have here.
        """
        self.attendance.mark_present(key)
        facts = [f.with_nodes(rename) for f in self.facts(key) if f.kind not in BOUNDARY_KINDS]
        if not facts or not self._fits(key, original, sentence, imported or original):
            return None
        try:
            outcome = apply_facts(facts, original, sentence)
        except FactRefusedError as refusal:
            self.report(key, refusal.cause, refusal.fact)
            self._weigh(key, facts, original, misfits=True)
            return None
        self._weigh(key, facts, original, misfits=self._breaks(sentence, outcome.sentence))
        self.changed += bool(outcome.changes)
        self.already_right += not outcome.changes
        self.edits += len(outcome.changes)
        return outcome if outcome.changes else None

    def apply_to_part(
        self, key: SentenceKey, theirs: Excerpt, ours: Excerpt, sentence: Sentence
    ) -> Outcome:
        """The facts name the nodes as `theirs` does. Here the same words may have other ids."""
        ids = dict(zip(theirs.ids.values(), ours.ids.values(), strict=True))

        def here(node: str) -> str:
            return ids.get(node) or node.replace(f"{theirs.id}_", f"{ours.id}_", 1)

        hashed = theirs.original if theirs.new_id else theirs.imported[0]
        return self.apply(key, ours.original, sentence, hashed, here) or Outcome(sentence, [])

    def absent_facts(self) -> int:
        return self.attendance.absent_facts()

    def doubts(self) -> list[str]:
        """For each file without hashes that plainly belongs to another corpus, the reason."""
        absent = self.attendance.absent_by_file()
        found = []
        for file, seen in self._evidence.items():
            # Misfits alone may be slips of a file's author. With absent sentences they are not.
            if absent[file] >= _ENOUGH_TO_JUDGE:
                against = seen["misfits"]
            else:
                against = seen["missing"] * (seen["missing"] >= _ENOUGH_TO_JUDGE)
            if against >= _SHARE_THAT_IS_NO_ACCIDENT * seen["present"]:
                found.append(
                    f"{file} seems to belong to another corpus. Of the sentences that it corrects, "
                    f"{absent[file]:,} are absent, and it does not fit or would break "
                    f"{seen['misfits']:,} of the other {seen['present']:,}."
                )
        return found

    def refuse_if_foreign(self) -> None:
        if doubts := self.doubts():
            raise InputError(" ".join([*doubts, "To apply it all the same, add --force."]))

    def ambiguities(self) -> Iterator[str]:
        for id_, count in self.attendance.repeated():
            if self.facts(first := SentenceKey(id_)) and not self.corrections.hashes(first):
                yield f"{id_} occurs {count} times; its facts have no hash, and apply to the first."

    def notes(self) -> Iterator[str]:
        """All that a command has to tell."""
        for row in self._problems.execute("SELECT * FROM problem ORDER BY file, line, id, cause"):
            yield str(Problem(*row))
        yield from self.ambiguities()
        summary = (
            f"Corrections: {counted(self.edits, 'edit')} in {counted(self.changed, 'sentence')}; "
            f"{counted(self.already_right, 'sentence')} had theirs already; "
            f"{self.refused:,} could not be corrected; "
            f"skipped {counted(self.absent_facts(), 'fact')} on absent sentences."
        )
        if self.boundaries:
            summary += f" Splits and joins of sentences: {self.boundaries:,}."
        yield summary

    def _refuse(self, problem: Problem) -> None:
        self._problems.execute("INSERT INTO problem VALUES (?, ?, ?, ?)", problem)
        self.refused += 1

    def _fits(self, key: SentenceKey, *trees: Sentence) -> bool:
        for stamp in self.corrections.hashes(key):
            if stamp.value not in map(sentence_hash, trees):
                cause = "The corrections were made for a different sentence with this id."
                self._refuse(Problem(stamp.file, stamp.line, str(key), cause))
                return False
        return True

    def _breaks(self, before: Sentence, after: Sentence) -> bool:
        return (
            bool(convert(after, self.rules).failures) and not convert(before, self.rules).failures
        )

    def _weigh(
        self, key: SentenceKey, facts: list[Fact], original: Sentence, misfits: bool
    ) -> None:
        known = {node.id for node in original.nodes()}
        known.update(fact.values[0] for fact in facts if fact.kind in ("node", "insert_word"))
        missing = misfits and not all(known.issuperset(fact.nodes) for fact in facts)
        for file in self.corrections.unhashed_files(key):
            self._evidence[file].update(present=1, misfits=misfits, missing=missing)
