"""Planning splits and joins, and taking them back. Their steps are written all or none.

A sentence that is joined to another keeps its row and its log, as any removed one does.
"""

import dataclasses
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from django.db.models import Min, QuerySet

from conversion.corrections import recutting
from conversion.corrections.alignment import align
from conversion.corrections.excerpts import Excerpt, by_origin
from conversion.corrections.recutting import Part
from conversion.edits import Change, EditRefusedError, JoinSentence, SplitSentence
from conversion.formats import TREE_FORMATS
from conversion.formats.base import Losses
from conversion.formats.export.reader import BOS_FIELDS
from conversion.formats.reading import layer_references, read_record
from conversion.trees.cutting import next_free_id, severed_links, side_by_side
from treebrowser.corpora import documents
from treebrowser.corpora.history import History, tree_at
from treebrowser.corpora.models import PLACES_APART, Action, Corpus, StoredSentence
from treebrowser.corpora.passages import excerpt_in
from treebrowser.corpora.steps import VERDICT_LAPSES, Recut, Step, ids_ever_used

Kind = Action.Kind
INHERITED = "file_id", "aside_reason", "assignee_id", "proposed", "certainty"
_EXTENT = "excerpt_document", "record_document", "removed", "joined_to"
_BY_HAND = "You can still split or join it anew, with D or J."


def split_steps(sentence: StoredSentence, word: str) -> list[Step]:
    """Raises EditRefusedError, as all here do."""
    new_id = free_id(sentence.corpus, sentence.name)
    parts = recutting.split(part_of(sentence), word, new_id)
    return recut_steps([sentence], parts, [[splitting(sentence.name, word, new_id)], []])


def join_steps(sentence: StoredSentence, name: str) -> list[Step]:
    """`name` is the id of the sentence that the user took to be the next."""
    following = next_in_file(sentence)
    if following is None:
        raise EditRefusedError(f"{sentence} is the last sentence of its file.")
    if following.name != name:
        raise EditRefusedError(f"The next sentence is now {following}. Reload the page to see it.")
    refuse_unequals([sentence, following])
    parts = recutting.join(part_of(sentence), part_of(following), ids_ever_used(sentence))
    return recut_steps([sentence, following], parts, [[joining(sentence.name, name)]])


def lost_by_split(sentence: StoredSentence, at: int) -> Iterator[str]:
    yield from severed_links(sentence.tree, at)
    if layer_references(sentence.record):
        yield "whatever its other annotation layers link across the cut"


def lost_by_join(sentence: StoredSentence, following: StoredSentence) -> Iterator[str]:
    """An export starts from the first one's text, and takes the other's tree and comments."""
    if excerpt_in(following).start and len(excerpt_in(sentence).records) == 1:
        return  # both have the same text
    record, extras = following.record, Losses()
    tree_format = TREE_FORMATS[record.format]
    tree_format.count_extras(record, extras)
    extras["comments"] -= len(tree_format.comments(record))
    del extras[BOS_FIELDS]  # every sentence has them, and the first one's stay
    if layer_references(record):
        yield f"the other annotation layers of {following}"
    elif kinds := list(+extras):
        yield f"the {' and '.join(kinds)} that {following} has in its file"


def splitting(name: str, word: str, new_id: str) -> Change:
    return Change(SplitSentence(word, new_id), name, f"{name} + {new_id}")


def joining(name: str, following: str) -> Change:
    return Change(JoinSentence(following), f"{name} + {following}", name)


def recut_steps(
    sentences: Sequence[StoredSentence], parts: Sequence[Part], changes: Sequence[Sequence[Change]]
) -> list[Step]:
    """The first sentence becomes the first part, and new ones take the place of the others."""
    first, group = sentences[0], uuid4()
    shared = {name: getattr(first, name) for name in INHERITED}
    steps = [_step(first, parts[0], changes[0], group, {})]
    places = _places_after(sentences[-1], [len(part.tree.tokens) for part in parts])
    for part, its_changes, place in zip(parts[1:], changes[1:], places, strict=True):
        new = StoredSentence(**shared, **source_columns(part.excerpt), name=part.tree.id)
        new.tree_document, new.removed, new.joined_to = documents.encode(part.tree), True, first.pk
        step = _step(new, part, its_changes, group, shared | {"place": place})
        steps.append(dataclasses.replace(step, note=f"Split off from {first}"))
    for other in sentences[1:]:
        after = _extent(other) | {"removed": True, "joined_to": first.pk}
        recut, note = Recut(group, _extent(other), after), f"Joined to {first}"
        steps.append(Step(other, Kind.RECUT, other.tree, note=note, columns=after, recut=recut))
    return steps


def recut_at(sentence: StoredSentence, version: int) -> Action | None:
    """The split or join that made this version, if one did."""
    return sentence.actions.filter(version=version, kind=Kind.RECUT).first()


def recut_since(corpus: Corpus, moment: datetime) -> Iterator[StoredSentence]:
    """Those whose words another sentence had then, or the other way round."""
    later = corpus.actions.filter(recut__isnull=False, created__gt=moment)
    for key, version in later.values_list("sentence").annotate(Min("version")).order_by("sentence"):
        sentence = corpus.all_sentences.get(pk=key)
        if not History.of(sentence).has_extent_of(version - 1):
            yield sentence


def reversing_steps(action: Action, kind: Action.Kind) -> list[Step]:
    """To undo or redo a split or a join, in all its sentences. The action's own comes first."""
    group = uuid4()
    others = Action.objects.filter(recut=action.recut, kind=Kind.RECUT).select_related("sentence")
    steps = [_reversal(each, kind, group) for each in others.order_by("pk")]
    return sorted(_in_order(steps), key=lambda step: step.sentence.pk != action.sentence_id)


def moved_nodes(actions: Sequence[Action]) -> Iterator[tuple[Action, Action, dict[str, str]]]:
    """Of one split or join: from which sentence to which nodes went, with their old and new ids."""
    before, after = [], []
    for number, action in enumerate(actions):
        recut = Recut.of(action)
        if not recut.before["removed"]:
            before.append(by_origin(documents.decode_tree(action.before), number, {}))
        if not recut.after["removed"]:
            after.append(by_origin(documents.decode_tree(action.after), number, {}))
    moves = defaultdict[tuple[str, str], dict[str, str]](dict)
    for pair in (
        align(side_by_side(before), side_by_side(after)).items() if before and after else ()
    ):
        (source, old), (target, new) = (each.split(" ", 1) for each in pair)
        if source != target:
            moves[source, target][old] = new
    return ((actions[int(a)], actions[int(b)], ids) for (a, b), ids in moves.items())


def part_of(sentence: StoredSentence) -> Part:
    if sentence.kept or sentence.conflicts:
        cause = "is not in the last upstream version" if sentence.kept else "has an open conflict"
        raise EditRefusedError(f"{sentence} {cause}, so it cannot be split or joined.")
    return Part(excerpt_in(sentence), sentence.tree)


def refuse_unequals(sentences: Sequence[StoredSentence]) -> None:
    """Joining must not bring into the exports what is being kept out of them."""
    first = sentences[0]
    for other in sentences[1:]:
        if other.aside_reason and not first.aside_reason:
            raise EditRefusedError(f"{other} is set aside. Bring it back first.")
        if other.proposed and not first.proposed:
            raise EditRefusedError(f"{other} is only proposed. Accept it first.")


def free_id(corpus: Corpus, model: str, also_taken: Iterable[str] = ()) -> str:
    """Removed sentences count too, since other files may still name them."""
    names = corpus.all_sentences.values_list("name", flat=True)
    return next_free_id(model, [*names, *also_taken])


def next_in_file(sentence: StoredSentence) -> StoredSentence | None:
    following = _following(sentence).first()
    return following if following and following.file_id == sentence.file_id else None


def source_columns(excerpt: Excerpt) -> dict[str, Any]:
    """Those that say what a sentence has of the imported text."""
    document = None if excerpt.is_whole else documents.encode_excerpt(excerpt)
    return {
        "excerpt_document": document,
        "record_document": documents.encode_record(excerpt.record),
    }


def _step(
    sentence: StoredSentence,
    part: Part,
    changes: Sequence[Change],
    group: UUID,
    columns: Mapping[str, Any],
) -> Step:
    after = source_columns(part.excerpt) | {"removed": False, "joined_to": None}
    return Step(
        sentence,
        Kind.RECUT,
        part.tree,
        changes,
        original=part.excerpt.original,
        columns={**VERDICT_LAPSES, **columns, **after},
        recut=Recut(group, _extent(sentence), after),
    )


def _reversal(action: Action, kind: Action.Kind, group: UUID) -> Step:
    sentence, recut, is_undo = action.sentence, Recut.of(action), kind == Kind.UNDO
    history = History.of(sentence)
    now, wanted = (recut.after, recut.before) if is_undo else (recut.before, recut.after)
    if action.version < history.first_on_original or (
        history.has_extent_of(action.version - (not is_undo)) and _extent(sentence) != now
    ):
        raise EditRefusedError(f"{sentence} has had a new upstream version since. {_BY_HAND}")
    if (history.undoable if is_undo else history.redoable)[-1:] != [action.version]:
        remedy = "Undo that there first, or" if is_undo else "You can"
        cause = f"{sentence} has been changed since. {remedy} split or join anew, with D or J."
        raise EditRefusedError(cause)
    target, comes_or_goes = action.version - is_undo, wanted["removed"] != now["removed"]
    source = StoredSentence(**wanted)
    return Step(
        sentence,
        kind,
        tree_at(sentence, target),
        target=target,
        original=source.excerpt.original if source.excerpt else read_record(source.record),
        columns=wanted if comes_or_goes else {**VERDICT_LAPSES, **wanted},
        recut=Recut(group, now, wanted),
    )


def _in_order(steps: list[Step]) -> list[Step]:
    """Those that go must still follow the first, and those that return are placed behind it."""
    first = steps[0].sentence
    going = [step.sentence for step in steps if step.columns["removed"]]
    if [*_following(first)[: len(going)]] != going or any(
        s.file_id != first.file_id for s in going
    ):
        raise EditRefusedError(f"Other sentences now stand between the parts. {_BY_HAND}")
    refuse_unequals([first, *going])
    present = [step for step in steps if not step.columns["removed"]]
    places = _places_after([first, *going][-1], [len(step.tree.tokens) for step in present])
    shared: dict[str, Any] = {"file_id": first.file_id}
    if first.proposed and steps[0].kind == Kind.REDO:  # its acceptance may have been withdrawn
        shared["proposed"] = True
    returning = [
        dataclasses.replace(s, columns={**s.columns, **shared, "place": place})
        for s, place in zip(present[1:], places, strict=True)
    ]
    return [steps[0], *returning, *(step for step in steps if step.columns["removed"])]


def _places_after(sentence: StoredSentence, lengths: Sequence[int]) -> list[int]:
    """For all parts but the first. Room goes by their words, as each may be split again."""
    end = _following(sentence).values_list("place", flat=True).first()
    room = (end - sentence.place) if end else PLACES_APART
    places = [sentence.place + room * sum(lengths[:n]) // sum(lengths) for n in range(len(lengths))]
    if len({*places}) < len(places):
        raise EditRefusedError("There is no room left for a sentence at this place in the corpus.")
    return places[1:]


def _following(sentence: StoredSentence) -> QuerySet[StoredSentence]:
    return sentence.corpus.sentences().filter(place__gt=sentence.place)


def _extent(sentence: StoredSentence) -> dict[str, Any]:
    values = {name: getattr(sentence, name) for name in _EXTENT}
    return {name: bytes(v) if isinstance(v, memoryview) else v for name, v in values.items()}
