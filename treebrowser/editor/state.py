"""Everything that the sentence page shows of one version: the picture, the panel, the nodes."""

from typing import Any

from django.db.models import QuerySet
from django.template.loader import render_to_string

from conversion.converter import Conversion
from conversion.drawing import draw_sentence
from conversion.drawing.highlights import Highlights, highlights
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import Node, Sentence
from conversion.ud.target import convert_for_target
from treebrowser.corpora.access import Request
from treebrowser.corpora.history import History
from treebrowser.corpora.models import Action, StoredSentence
from treebrowser.editor.certainty import unsure_nodes
from treebrowser.editor.display import chosen_layers, chosen_options, focus_in
from treebrowser.editor.inspection import node_facts, remedies
from treebrowser.editor.ud import shown_conversion, ud_if_chosen, word_facts
from treebrowser.ui.svg import markup

_MOST_CHANGES_IN_FOCUS = 12


def drawing_of(
    request: Request,
    tree: Sentence,
    conversion: Conversion,
    changed: Highlights | None = None,
) -> Any:
    """As the user wants to see it, with what changed in the focus."""
    return draw_sentence(
        tree,
        conversion,
        **(changed or {}),
        layers=chosen_layers(request),
        folded=request.GET.getlist("fold"),
        focus=focus_in(request, [node.id for node in _to_focus_on(tree, changed or {})]),
    )


def picture_of(request: Request, tree: Sentence, before: Sentence | None = None) -> dict[str, Any]:
    """What changed since `before` stands out, and is listed with its parents."""
    conversion = shown_conversion(request, tree)
    changed: Highlights = {}
    if before:
        changed = highlights(before, shown_conversion(request, before), tree, conversion)
    drawing = drawing_of(request, tree, conversion, changed)
    nodes = _to_focus_on(tree, changed)
    return {
        "picture": markup(drawing),
        "size": {"width": drawing["width"], "height": drawing["height"]},
        "changed": [shown for node in nodes for shown in (node.parent, node.id) if shown],
    }


def state_of(
    request: Request, sentence: StoredSentence, before: Sentence | None = None
) -> dict[str, Any]:
    rules, tree = request.corpus.rules, Hierarchy(sentence.tree)
    conversion, ud = convert_for_target(sentence.tree, rules), ud_if_chosen(request, sentence.tree)
    history, nodes = History.of(sentence), node_facts(tree, conversion, rules)
    unsure = unsure_nodes(sentence)
    context = {
        "request": request,
        "sentence": sentence,
        "conversion": conversion,
        "ud": ud,
        "unsure": [(node, nodes[node].name) for node in unsure],
        "remedies": remedies(tree, conversion),
    }
    return {
        "version": sentence.version,
        **picture_of(request, sentence.tree, before),
        "options": sorted(chosen_options(request)),
        "verdict": render_to_string("editor/verdict.html", context, request),
        "review": render_to_string("editor/review.html", context, request),
        "nodes": nodes,
        "ud": word_facts(sentence.tree, ud) if ud else {},
        "order": list(nodes),  # a browser would sort ids that look like numbers
        "rootsAllowed": sentence.tree.roots_allowed,
        "roots": [node.id for node in tree.children[None]],
        "failing": [failure.node for failure in conversion.failures],
        "unsure": unsure,
        "canUndo": bool(history.undoable),
        "canRedo": bool(history.redoable),
        # Nothing else that is done on this page changes them.
        "neighbours": history.was_recut
        and render_to_string("editor/neighbours.html", neighbours_of(sentence)),
    }


def neighbours_of(sentence: StoredSentence) -> dict[str, StoredSentence | None]:
    others = sentence.corpus.sentences().only("corpus", "file", "name", "text")
    beside = {
        "above": others.filter(place__lt=sentence.place).last(),
        "below": others.filter(place__gt=sentence.place).first(),
    }
    return {side: s if s and s.file_id == sentence.file_id else None for side, s in beside.items()}


def actions_of(sentence: StoredSentence) -> QuerySet[Action]:
    """Newest first, with all that a line of the history shows."""
    actions = Action.objects.filter(sentence=sentence).select_related("author")
    return (
        actions.defer("before", "after", "recut_document")
        .prefetch_related("edits")
        .order_by("-version")
    )


def _to_focus_on(tree: Sentence, changed: Highlights) -> list[Node]:
    """None of a large change, such as a pasted column, since it would not be legible."""
    nodes = [node for node in tree.nodes() if node.id in changed.get("highlighted_nodes", ())]
    return nodes if len(nodes) <= _MOST_CHANGES_IN_FOCUS else []
