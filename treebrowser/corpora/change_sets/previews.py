"""A change set in figures and rows, for its page and for a command's dry run."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from django.db.models import Count, Sum
from django.utils.safestring import SafeString

from conversion.corrections.alignment import describe_version
from conversion.edits import perform
from conversion.trees.hierarchy import Hierarchy
from treebrowser.corpora import documents
from treebrowser.corpora.change_sets.planner import Planner, planner_of
from treebrowser.corpora.change_sets.proposing import Effect, cases_of
from treebrowser.corpora.change_sets.refreshing import as_ticked
from treebrowser.corpora.highlighting import highlighted_text
from treebrowser.corpora.models import Action, ChangeSet, Proposal
from treebrowser.corpora.pictures import changed_part
from treebrowser.corpora.writes import decode_write

_WORDS_AROUND = 7
_PROPOSED = {Effect.BROKEN: "Would fail", Effect.REPAIRED: "Would convert"}
_TONES = {
    Effect.CONFLICT: "bad",
    Effect.BROKEN: "bad",
    Effect.SKIPPED: "warn",
    Effect.REMOVED: "warn",
    Effect.REPAIRED: "good",
    Effect.MERGED: "good",
    Effect.ADDED: "accent",
}


class Row(NamedTuple):
    name: str
    url: str
    text: str | SafeString
    lines: list[str]
    effect: str
    tone: str
    remarks: list[str]
    case: str = ""  # the value of its tick box
    ticked: bool = False
    picture: SafeString | None = None
    confident: bool | None = None
    is_exception: bool = False


def effect_counts(change_set: ChangeSet) -> dict[Effect, int]:
    """Of all that occur, the gravest first."""
    counted = dict(change_set.proposals.order_by().values_list("effect").annotate(Count("pk")))
    return {effect: counted[effect] for effect in Effect if effect in counted}


def edit_count(change_set: ChangeSet) -> int:
    total: int = change_set.proposals.aggregate(total=Sum("edits", default=0))["total"]
    return total


def loss_counts(change_set: ChangeSet) -> Counter[str]:
    listed = change_set.proposals.filter(losses__isnull=False).values_list("losses", flat=True)
    return Counter(what for losses in listed for what, _ in losses or [])


def ticked_counts(
    change_set: ChangeSet, ticked: Collection[str]
) -> tuple[dict[Effect, int], Counter[str]]:
    """The effects and the losses of applying only these cases."""
    proposals = change_set.proposals.defer("undo_document", "write_document")
    kept = list(filter(None, (as_ticked(each, ticked, change_set) for each in proposals)))
    effects = Counter(proposal.effect for proposal in kept)
    losses = Counter(what for proposal in kept for what, _ in proposal.losses or [])
    return {effect: effects[effect] for effect in Effect if effect in effects}, losses


def label_of(effect: Effect, change_set: ChangeSet) -> str:
    return _PROPOSED.get(effect, effect.label) if change_set.is_proposed else effect.label


def rows_of(change_set: ChangeSet, proposals: Sequence[Proposal]) -> Iterator[Row]:
    """One for each case that can be ticked, or else for each proposal."""
    planner = planner_of(change_set)
    done = Action.objects.filter(sentence__in=[p.sentence_id for p in proposals])
    logged = done.filter(change_set=change_set).prefetch_related("edits")
    actions = {} if change_set.is_proposed else {action.sentence_id: action for action in logged}
    exceptions = planner.exceptions() if change_set.is_proposed else {}
    for proposal in proposals:
        effect, sentence = Effect(proposal.effect), proposal.sentence
        new = {} if sentence else decode_write(proposal.write_document or b"").columns
        losses = [message for _, message in proposal.losses or []] * change_set.is_proposed
        row = Row(
            sentence.name if sentence else new["name"],
            sentence.get_absolute_url() if sentence and not sentence.removed else "",
            sentence.text if sentence else new["text"],
            [],
            label_of(effect, change_set),
            _TONES.get(effect, ""),
            [*proposal.reason.splitlines(), *losses],
        )
        if change_set.is_proposed and proposal.cases_document:
            yield from _cases(row, proposal, planner, exceptions)
        elif sentence is None or effect == Effect.SKIPPED:
            yield row
        else:
            lines = planner.lines(proposal) or _lines(proposal, actions.get(sentence.pk))
            yield row._replace(lines=lines)


def _lines(proposal: Proposal, action: Action | None) -> list[str]:
    assert proposal.sentence
    if action:
        edits, trees = list(action.edits.all()), [action.before, action.after]
    elif proposal.write_document:
        write, before = decode_write(proposal.write_document), proposal.sentence.tree_document
        edits, trees = write.logged_edits(), [before, write.columns.get("tree_document", before)]
    else:
        return []
    if edits:
        return [str(edit) for edit in edits]
    old, new = map(documents.decode_tree, trees)
    return [f"{old.id} → {new.id}"] * (old.id != new.id) + describe_version(old, new)


def _cases(
    row: Row, proposal: Proposal, planner: Planner, exceptions: dict[str, str]
) -> Iterator[Row]:
    assert proposal.sentence
    tree, rules = Hierarchy(proposal.sentence.tree), planner.corpus.rules
    for case in cases_of(proposal):
        nodes = [tree.nodes[node] for node in case.nodes if node in tree.nodes]
        after = perform(tree.sentence, case.edits).sentence if planner.with_pictures else None
        near = [*case.nodes, case.origin]
        is_safe = proposal.effect != Effect.BROKEN and case.confident is not False
        yield row._replace(
            url=proposal.sentence.url_at(case.origin or case.edits[0].node or ""),
            text=highlighted_text(tree, nodes, _WORDS_AROUND),
            lines=[case.title],
            remarks=[*filter(None, [exceptions.get(case.id), case.hint]), *row.remarks],
            case=case.id,
            ticked=case.id not in exceptions and (is_safe or "ticked" in planner.arguments),
            confident=case.confident,
            is_exception=case.id in exceptions,
            picture=changed_part(tree.sentence, after, near, rules) if after else None,
        )
