"""What a new upstream version means for one stored sentence."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from conversion.corrections.alignment import is_renumbered
from conversion.corrections.merging import Conflict, merge
from conversion.formats.base import line_end
from conversion.formats.reading import detached
from conversion.schemes.rules import RuleSet
from conversion.trees.sentence import Sentence
from treebrowser.corpora import documents
from treebrowser.corpora.change_sets.proposing import Effect, propose
from treebrowser.corpora.history import History
from treebrowser.corpora.models import Action, Proposal, StoredSentence
from treebrowser.corpora.steps import VERDICT_LAPSES, Step

REMOVED_UPSTREAM = Conflict("The new version lacks this sentence, which has edits or notes here.")
_SET_ASIDE_AS_REMOVED = "Removed upstream"  # how 0.1.0 settled that


def version_step(
    sentence: StoredSentence, upstream: Sentence, columns: Mapping[str, Any], rules: RuleSet
) -> Step:
    """`columns` say where the sentence stands in that version, and give its record."""
    columns = {"removed": False, "kept": False, **columns}
    if sentence.joined_to:
        columns["joined_to"] = None
    if sentence.kept and sentence.aside_reason == _SET_ASIDE_AS_REMOVED:
        columns["aside_reason"] = ""
    original, unsettled = sentence.original, [c for c in sentence.conflicts if c.aspects]
    if upstream == original and not sentence.removed:
        still_open = [c for c in sentence.conflicts if c != REMOVED_UPSTREAM and not c.held_back]
        if still_open != sentence.conflicts:
            columns["conflicts_document"] = documents.encode_conflicts(still_open)
        return Step(sentence, None, sentence.tree, columns=columns)
    merged = merge(original, sentence.tree, upstream, rules, unsettled)
    columns["conflicts_document"] = documents.encode_conflicts(merged.conflicts)
    renumbered = is_renumbered(sentence.tree, merged.tree)
    if not renumbered:
        columns |= VERDICT_LAPSES
    return Step(
        sentence,
        Action.Kind.UPDATE,
        merged.tree,
        drops=[] if merged.carried else sorted(History.of(sentence).counting()),
        note=_note(sentence, merged.tree, merged.conflicts, renumbered=renumbered),
        original=upstream,
        columns=columns,
    )


def propose_version(
    sentence: StoredSentence, upstream: Sentence, columns: Mapping[str, Any], rules: RuleSet
) -> Proposal | None:
    """None if there is nothing to write."""
    step = version_step(sentence, upstream, columns, rules)
    if step.kind is None and all(getattr(sentence, k) == v for k, v in step.columns.items()):
        return None
    conflicts = step.columns.get("conflicts_document") if step.kind else None
    if conflicts:
        reasons = (_in_words(conflict) for conflict in documents.decode_conflicts(conflicts))
        return propose(step, rules, Effect.CONFLICT, "\n".join(reasons))
    if sentence.removed or sentence.kept:
        return propose(step, rules, Effect.ADDED, "It returns, with its edits and notes.")
    if step.kind is None:
        return propose(step, rules, Effect.UNCHANGED)
    if "verdict" not in step.columns and is_renumbered(sentence.original, upstream):
        return propose(step, rules, Effect.RENUMBERED)
    return propose(step, rules, Effect.MERGED if sentence.edited else Effect.CHANGED)


def propose_absence(
    sentence: StoredSentence, columns: Mapping[str, Any], rules: RuleSet, *, has_work: bool
) -> Proposal:
    """One with edits or notes stays until someone decides, and is not asked about twice."""
    if not has_work:
        return propose(removal_step(sentence, "Removed upstream", columns), rules, Effect.REMOVED)
    columns = {**columns, "removed": False, "kept": True}
    if sentence.kept:
        return propose_move(sentence, columns, rules)
    # It stays within the surroundings of the new file, so it gives up those of the old one.
    record = replace(detached(sentence.record), lead=line_end(sentence.record.text))
    columns["record_document"] = documents.encode_record(record)
    columns["conflicts_document"] = documents.encode([REMOVED_UPSTREAM, *sentence.conflicts])
    step = Step(sentence, None, sentence.tree, columns=columns)
    return propose(step, rules, Effect.CONFLICT, REMOVED_UPSTREAM.reason)


def propose_move(sentence: StoredSentence, columns: Mapping[str, Any], rules: RuleSet) -> Proposal:
    columns = {"removed": False, **columns}
    return propose(Step(sentence, None, sentence.tree, columns=columns), rules, Effect.UNCHANGED)


def removal_step(sentence: StoredSentence, note: str, columns: Mapping[str, Any]) -> Step:
    removed = {**columns, "removed": True}
    return Step(sentence, Action.Kind.REMOVE, sentence.tree, note=note, columns=removed)


def with_work(keys: list[int]) -> set[int]:
    """Of these sentences, those that someone has edited, or said or decided something about."""
    sentences = StoredSentence.objects.filter(pk__in=keys)
    return {
        *sentences.filter(actions__edits__isnull=False).values_list("pk", flat=True),
        *sentences.filter(excerpt_document__isnull=False).values_list("pk", flat=True),
        *sentences.filter(notes__isnull=False).values_list("pk", flat=True),
    }


def _in_words(conflict: Conflict) -> str:
    ours, upstream = ("; ".join(lines) for lines in (conflict.ours, conflict.upstream))
    return f"{conflict.reason} Ours: {ours}. Upstream's: {upstream}."


def _note(
    sentence: StoredSentence, tree: Sentence, conflicts: list[Conflict], *, renumbered: bool
) -> str:
    if conflicts:
        held = "; ".join(line for c in conflicts if c.aspects for line in c.upstream)
        return f"Took a new upstream version, but not yet: {held}" if held else conflicts[0].reason
    if sentence.removed:
        return "Returned with a new upstream version"
    return (
        f"Renumbered upstream, from {sentence}" if renumbered and tree.id != sentence.name else ""
    )
