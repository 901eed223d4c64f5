"""One sentence's facts as one action, made of the same edits that annotators make."""

from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from conversion import edits
from conversion.corrections.facts import Fact
from conversion.edits import Edit, EditRefusedError, Outcome, perform
from conversion.trees import morphology
from conversion.trees.hierarchy import Hierarchy, surviving
from conversion.trees.sentence import NO_VALUE, Phrase, Sentence, Token

_REMOVALS = ("unnecessary_node", "delete_word")
_RESHAPING = ("node", "correct_attachment", "new_root", *_REMOVALS)


class FactRefusedError(Exception):
    def __init__(self, fact: Fact, cause: str) -> None:
        super().__init__(fact, cause)
        self.fact, self.cause = fact, cause


def apply_facts(facts: Sequence[Fact], original: Sentence, sentence: Sentence) -> Outcome:
    """Applies them all to `sentence`, or raises. What they have done before is not done again.

    `original` shows what was there at first, so that a node they removed is no missing node.
    """
    to_do = _in_order(_not_implied(_still_to_do(facts, original, sentence), sentence))
    new_phrases = {fact.values[0] for fact in to_do if fact.kind == "node"}
    in_hand: list[Fact] = []

    def all_edits() -> Iterator[Edit]:
        for fact in to_do:
            in_hand.append(fact)
            yield from _edits(fact, sentence, new_phrases)
        # A fault found at the end is in the shape of the tree.
        in_hand.extend(fact for fact in to_do if fact.kind in _RESHAPING)

    try:
        outcome = perform(sentence, all_edits(), prune=False)
    except EditRefusedError as refusal:
        raise FactRefusedError(in_hand[-1], str(refusal)) from None
    if emptied := edits.emptied_phrases(sentence, outcome.sentence):
        phrase = min(emptied)
        name = Hierarchy(sentence).describe(node) if (node := sentence.find(phrase)) else phrase
        fact = next((fact for fact in to_do if phrase in fact.nodes), in_hand[-1])
        raise FactRefusedError(fact, f"{name} would be left without children.")
    return outcome if outcome.sentence != sentence else Outcome(sentence, [])


def morph_edit(sentence: Sentence, node: str, features: dict[str, str]) -> list[Edit]:
    """The features become attributes only in a sentence that has such."""
    if isinstance(token := sentence.find(node), Token) and morphology.features(token) == features:
        return []
    as_attributes = any(map(morphology.written_features, sentence.tokens))
    unknown = features.keys() - morphology.FEATURES  # for the edit to refuse
    written = features if as_attributes or unknown else {}
    return [edits.SetMorph(node, morphology.morph_string(features), written)]


def _edits(fact: Fact, sentence: Sentence, new_phrases: set[str]) -> list[Edit]:
    whole: tuple[Any, ...] = (fact.kind, *fact.values)
    match whole:
        case "drop_edge", str(node), str(parent), int(left):
            return [edits.DropEdge(node, parent)] * (_spare(sentence, node, parent) - left)
        case "node", node, parent, _, _, label, category, _:
            return [edits.IntroduceNode(node, category, parent, label)]
        case "insert_word", node, after, form, tag, parent, label:
            return [edits.InsertWord(node, form, after, tag, parent, label)]
        case "correct_poscat", node, value:
            is_phrase = node in new_phrases or isinstance(sentence.find(node), Phrase)
            return [edits.SetCategory(node, value) if is_phrase else edits.SetPos(node, value)]
        case "correct_morph", node, features:
            return morph_edit(sentence, node, {k: v for k, v in features if v != NO_VALUE})
        case "exact_morph", node, morph, features:
            return [edits.SetMorph(node, morph, dict(features))]
        case "secedge_labels", node, parent, labels:
            added: list[Edit] = [edits.AddSecondary(node, parent, label) for label in labels]
            return [edits.RemoveSecondary(node, parent), *added]
        case "manual_head_no_ell", node, word:
            return [edits.SetHead(node, word, only_resolving=True)]
        case ("allow_roots" | "one_root",):
            return [edits.AllowRoots(value=fact.kind == "allow_roots")]
    return [_SAME_ARGUMENTS[fact.kind](*fact.values)]


_SAME_ARGUMENTS: dict[str, type[Edit]] = {
    "keep_new_id": edits.KeepNewId,
    "secondary": edits.AddSecondary,
    "correct_attachment": edits.Reattach,
    "unnecessary_node": edits.RemoveNode,
    "delete_word": edits.DeleteWord,
    "new_root": edits.SetRoot,
    "correct_surf": edits.SetForm,
    "correct_lemma": edits.SetLemma,
    "correct_edge_label": edits.SetLabel,
    "correct_secedge_label": edits.SetSecondaryLabel,
    "unnecessary_secedge": edits.RemoveSecondary,
    "manual_head": edits.SetHead,
    "ud_deprel": edits.SetUdRelation,
    "ud_head": edits.SetUdHead,
    "ud_upos": edits.SetUpos,
}


def _in_order(facts: list[Fact]) -> list[Fact]:
    """By kind, with each new phrase after the one that it hangs from."""
    new = {fact.values[0]: fact for fact in facts if fact.kind == "node"}
    try:
        TopologicalSorter({node: [fact.values[1]] for node, fact in new.items()}).prepare()
    except CycleError as cycle:
        cause = "The new phrases would be their own ancestors."
        raise FactRefusedError(new[cycle.args[1][0]], cause) from None
    phrases: list[Fact] = []
    for node in list(new):
        chain = []
        while node in new:
            chain.append(new.pop(node))
            node = chain[-1].values[1]
        phrases += reversed(chain)
    others = [fact for fact in facts if fact.kind != "node"]
    return sorted([*phrases, *others], key=lambda fact: fact.rank)


def _still_to_do(facts: Sequence[Fact], original: Sentence, sentence: Sentence) -> list[Fact]:
    before, now = ({node.id: node for node in tree.nodes()} for tree in (original, sentence))
    going = {f.values[0] for f in facts if f.kind in _REMOVALS}
    removed = going & (before.keys() - now.keys())
    dropped = {f.values for f in facts if f.kind == "unnecessary_secedge"}
    dropped &= {(edge.child, edge.parent) for edge in original.secondary_edges}
    unlinked = dropped - {(edge.child, edge.parent) for edge in sentence.secondary_edges}
    # Removing a node removes its secondary edges, and published files say both.
    unlinked |= {ends for ends in dropped if going.intersection(ends)}
    attachments = [f.values for f in facts if f.kind == "correct_attachment"]

    def is_done(fact: Fact) -> bool:
        if removed.intersection(fact.nodes) or (
            "secedge" in fact.kind and fact.values[:2] in unlinked
        ):
            return True
        if fact.kind == "drop_edge" and not _spare(original, *fact.values[:2]):
            raise FactRefusedError(fact, "There is no such spare edge.")
        if fact.kind not in ("node", "insert_word") or (node := fact.values[0]) in before:
            return False
        # An annotator's new node may have the same id by chance.
        if isinstance(existing := now.get(node), Token):
            return bool(existing.form == fact.values[2])
        below = [now[child] for child, parent in attachments if parent == node and child in now]
        return existing is not None and all(child.parent == node for child in below)

    return [fact for fact in facts if not is_done(fact)]


def _not_implied(facts: list[Fact], sentence: Sentence) -> list[Fact]:
    """Files for tiger2dep attach a removed phrase's children where they go anyway."""
    parents = {node.id: node.parent for node in sentence.nodes()}
    moves = {f.values[0]: f.values[1] for f in facts if f.kind == "correct_attachment"}
    removed = (fact.values[0] for fact in facts if fact.kind == "unnecessary_node")
    gone = {node: moves.get(node, parents.get(node)) for node in removed}

    def is_implied(node: str, wanted: str | None) -> bool:
        return parents.get(node) in gone and wanted == surviving(parents[node], gone)

    return [f for f in facts if f.kind != "correct_attachment" or not is_implied(*f.values)]


def _spare(sentence: Sentence, node: str, parent: str) -> int:
    return sum((edge.child, edge.parent) == (node, parent) for edge in sentence.stray_edges)
