"""Settling a conflict, each by itself. The log says what was chosen, and keeps every tree."""

from collections.abc import Iterator, Sequence

from django.contrib.auth.models import User
from django.db.models import QuerySet

from conversion.corrections.alignment import align
from conversion.corrections.applying import FactRefusedError
from conversion.corrections.difference import edits_towards
from conversion.corrections.merging import Conflict
from conversion.edits import EditRefusedError
from conversion.formats.reading import read_record
from conversion.trees.difference import Aspect, differences, overlapping, with_aspects
from treebrowser.corpora import documents
from treebrowser.corpora.changes import commit
from treebrowser.corpora.history import History
from treebrowser.corpora.models import Action, Corpus, StoredSentence
from treebrowser.corpora.revisions import locked
from treebrowser.corpora.steps import VERDICT_LAPSES, Step
from treebrowser.exchange.update.proposals import REMOVED_UPSTREAM, removal_step, version_step

OURS, UPSTREAM = "ours", "upstream"


def in_conflict(corpus: Corpus) -> QuerySet[StoredSentence]:
    return corpus.sentences().filter(conflicts_document__isnull=False)


def choices(conflict: Conflict) -> dict[str, str]:
    """Each side that can be chosen, with its button's words."""
    if conflict.held_back:
        return {UPSTREAM: "Merge the new version"}
    if conflict == REMOVED_UPSTREAM:
        return {OURS: "Keep the sentence", UPSTREAM: "Remove it"}
    return (
        {OURS: "Keep ours", UPSTREAM: "Take upstream's"}
        if conflict.aspects
        else {UPSTREAM: "Close"}
    )


def settle(corpus: Corpus, key: int, number: int, side: str, seen: int, author: User) -> None:
    """`seen` is the sentence's revision as the user saw it. Raises EditRefusedError."""
    with locked(corpus):
        sentence = corpus.sentences().filter(pk=key, revision=seen).first()
        conflicts = sentence.conflicts if sentence else []
        if not sentence or number >= len(conflicts) or side not in choices(conflicts[number]):
            raise EditRefusedError("The sentence or its conflict changed meanwhile. Look again.")
        conflict = conflicts.pop(number)
        columns = {"conflicts_document": documents.encode_conflicts(conflicts)}
        if side == OURS:
            note = (
                _note("Kept ours", conflict.ours, "upstream's", conflict.upstream)
                or "Kept, though removed upstream"
            )
            step = Step(sentence, Action.Kind.KEEP, sentence.tree, note=note, columns=columns)
        elif conflict.held_back:
            record = {"record_document": documents.encode_record(conflict.held_back)}
            step = version_step(sentence, read_record(conflict.held_back), record, corpus.rules)
        elif conflict == REMOVED_UPSTREAM:
            step = removal_step(sentence, "Removed, as upstream has", columns)
        else:
            step = _taking(sentence, conflict, columns)
        commit(corpus, [step], author)


def _taking(sentence: StoredSentence, conflict: Conflict, columns: dict[str, bytes | None]) -> Step:
    original = sentence.original
    try:
        tree = edits_towards(original, with_aspects(sentence.tree, original, conflict.aspects))[0]
    except FactRefusedError as refusal:
        raise EditRefusedError(
            f"Upstream's change does not go with the sentence's other edits. {refusal.cause} "
            "Change it in the editor, and then keep ours."
        ) from None
    return Step(
        sentence,
        Action.Kind.TAKE,
        tree,
        drops=sorted(_ended_edits(sentence, conflict.aspects, differences(original, tree))),
        note=_note("Took upstream's", conflict.upstream, "ours", conflict.ours),
        columns=columns if tree == sentence.tree else {**columns, **VERDICT_LAPSES},
    )


def _ended_edits(
    sentence: StoredSentence, given_up: Sequence[Aspect], staying: Sequence[Aspect]
) -> Iterator[int]:
    """The keys of the edits that count, and that changed something given up but nothing staying."""
    history = History.of(sentence)
    for action in sentence.actions.filter(kind=Action.Kind.EDIT).prefetch_related("edits"):
        tree, ids = documents.decode_tree(action.before), dict[str, str]()
        if action.version < history.first_on_original:  # its nodes had other ids, perhaps
            for then in (tree, documents.decode_tree(action.after)):
                ids |= align(then, sentence.original) | align(then, sentence.tree)
        for entry in action.edits.all():
            before, tree = tree, entry.edit.apply(tree)
            touched = [Aspect(ids.get(key, key), name) for key, name in differences(before, tree)]
            ends = overlapping(touched, given_up) and not overlapping(touched, staying)
            if ends and entry.pk in history.counting():
                yield entry.pk


def _note(what: str, chosen: list[str], whose: str, other: list[str]) -> str:
    return f"{what} ({'; '.join(chosen)}) instead of {whose} ({'; '.join(other)})" if chosen else ""
