"""The change sets that alter a corpus's source: new versions, added files, and undoing them."""

from dataclasses import replace
from typing import Any

import msgspec

from conversion.corrections.alignment import is_renumbered
from conversion.formats.reading import read_record
from conversion.schemes.merging import with_declared, without_declared
from conversion.schemes.scheme import Scheme
from conversion.trees.sentence import Sentence
from treebrowser.corpora import documents
from treebrowser.corpora.boundaries import recut_since
from treebrowser.corpora.change_sets.planner import Planner, Undo, former_columns, loses_more
from treebrowser.corpora.change_sets.proposing import Effect, propose
from treebrowser.corpora.history import History, tree_at
from treebrowser.corpora.models import Action, ChangeSet, Corpus, Proposal, Role, StoredSentence
from treebrowser.corpora.revisions import Kind, raise_revision
from treebrowser.corpora.schemes import amend_scheme
from treebrowser.corpora.steps import VERDICT_LAPSES, Step
from treebrowser.corpora.writes import decode_write
from treebrowser.exchange.update import proposals

_POSITION = "file_id", "place"
_SET_BY_MERGING = {*VERDICT_LAPSES, "conflicts_document", "original_document"}


class Update(Planner):
    kind, undo_kind, role = "update", "undo-update", Role.OWNER
    button, back = "Merge the new version", "Choose other files"

    def replan(self, sentence: StoredSentence, old: Proposal | None) -> Proposal | None:
        if old is None:
            return None
        planned, rules = decode_write(old.write_document or b"").columns, self.corpus.rules
        columns = {name: planned[name] for name in _POSITION}
        if planned["removed"] or planned.get("kept"):
            has_work = bool(proposals.with_work([sentence.pk]))
            return proposals.propose_absence(sentence, columns, rules, has_work=has_work)
        if "kept" not in planned:
            return proposals.propose_move(sentence, columns, rules)
        upstream = sentence.original
        if record := planned.get("record_document"):
            columns["record_document"] = record
            upstream = read_record(documents.decode_record(record))
        if "excerpt_document" in planned:
            columns["excerpt_document"] = excerpt = planned["excerpt_document"]
            upstream = documents.decode_excerpt(excerpt).original if excerpt else upstream
        return proposals.propose_version(sentence, upstream, columns, rules)

    def needs_another_look(self, old: Proposal | None, new: Proposal | None) -> bool:
        """Not for a repair that simply carries over, or a busy corpus could never be updated."""
        before, after = (each and each.effect == Effect.CONFLICT for each in (old, new))
        return bool(after and not before) or loses_more(old, new)

    def has_work(self) -> bool:
        return super().has_work() or any(old != new for _, old, new in self.arguments["files"])

    def complete(self, latest: Corpus) -> None:
        _set_files(latest, {key: new for key, _, new in self.arguments["files"]})
        former = latest.rules.scheme
        amend_scheme(latest, with_declared(former, self.arguments.get("declared", {})))
        if latest.rules.scheme != former:
            self.arguments["schemes"] = msgspec.to_builtins([former, latest.rules.scheme])
            self.change_set.save(update_fields=["arguments"])

    def undo_refusal(self) -> str:
        if "files" not in self.arguments:
            return "An earlier version of treebrowser made this update, and kept no way back."
        applied = self.corpus.change_sets.exclude(state=ChangeSet.State.PROPOSED)
        in_effect = applied.exclude(pk__in=applied.filter(undoes__isnull=False).values("undoes"))
        latest = in_effect.filter(kind__in=[Update.kind, Files.kind]).order_by("created").last()
        if not in_effect.contains(self.change_set):
            return "It has been undone already."
        if latest != self.change_set:
            return f"To undo it, undo “{latest}” first."
        recut = next(recut_since(self.corpus, self.change_set.created), None)
        return f"{recut} has been split or joined since. Undo that first." if recut else ""


class Files(Update):
    kind = "files"


class UndoUpdate(Undo):
    """No sentence can stay behind on the other version, so later edits are merged back."""

    kind, role = "undo-update", Role.OWNER

    def reverse(self, done: Proposal) -> Proposal | None:
        sentence, former, rules = done.sentence, former_columns(done), self.corpus.rules
        assert sentence
        if not former or former["removed"]:  # it was added, or had returned
            return None if sentence.removed else self._remove(sentence, done, former)
        if sentence.removed and former.get("kept"):  # an earlier version lacked it already
            return None
        if "original_document" not in former and not sentence.removed:  # it only moved, or was kept
            return proposals.propose_move(sentence, former, rules)
        original, source = _former_source(sentence, done, former)
        if not History.of(sentence).is_at(done.version + 1):
            return proposals.propose_version(sentence, original, source, rules)
        tree = tree_at(sentence, done.version)
        if (sentence.verdict or former.get("verdict")) and is_renumbered(sentence.tree, tree):
            former = {name: value for name, value in former.items() if name not in VERDICT_LAPSES}
        step = Step(
            sentence,
            Action.Kind.UPDATE,
            tree,
            target=done.version,
            note="Went back to the earlier upstream version",
            original=original,
            columns=former,
        )
        effect = Effect.RENUMBERED if done.effect == Effect.RENUMBERED else Effect.CHANGED
        return propose(step, rules, Effect.ADDED if sentence.removed else effect)

    def has_work(self) -> bool:
        return True

    def complete(self, latest: Corpus) -> None:
        assert self.change_set.undoes
        files = self.change_set.undoes.arguments["files"]
        _set_files(latest, {key: old for key, old, _ in files})
        if schemes := self.change_set.undoes.arguments.get("schemes"):
            before, after = msgspec.convert(schemes, list[Scheme])
            amend_scheme(latest, without_declared(latest.rules.scheme, before, after))

    def _remove(self, sentence: StoredSentence, done: Proposal, former: dict[str, Any]) -> Proposal:
        back = proposals.version_step(
            sentence, *_former_source(sentence, done, former), self.corpus.rules
        )
        note, columns = "Removed, as its change set was undone", {**back.columns, "removed": True}
        step = replace(back, kind=Action.Kind.REMOVE, note=note, columns=columns)
        has_work = proposals.with_work([sentence.pk])
        reason = "Its edits and notes go with it, and return if it does." if has_work else ""
        return propose(step, self.corpus.rules, Effect.REMOVED, reason)


def _former_source(
    sentence: StoredSentence, done: Proposal, former: dict[str, Any]
) -> tuple[Sentence, dict[str, Any]]:
    """The original that it had before, and the columns that said where that came from."""
    source = {name: value for name, value in former.items() if name not in _SET_BY_MERGING}
    if "original_document" not in former:
        return sentence.original, source
    document = former["original_document"]
    return documents.decode_tree(document) if document else tree_at(sentence, done.version), source


def _set_files(latest: Corpus, files: dict[int, dict[str, Any]]) -> None:
    for key, columns in files.items():
        latest.all_files.filter(pk=key).update(**columns)
    raise_revision(latest, Kind.SOURCE)
