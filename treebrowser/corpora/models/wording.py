"""A logged edit as a line of the history."""

_NO_PARENT, _BY_RULE = "root", "by rule"  # as edits log them
_VALUES = {
    "set-pos": "tag",
    "set-category": "category",
    "set-label": "label",
    "set-form": "form",
    "set-lemma": "lemma",
    "set-morph": "morphology",
    "set-secondary-label": "secondary edge",
    "set-head": "head",
    "set-ud-head": "UD head",
    "set-ud-relation": "UD relation",
    "set-upos": "UPOS",
}
_CHOSEN_BY_RULES = {"set-head", "set-ud-head", "set-ud-relation", "set-upos"}


def in_words(op: str, subject: str, before: str, after: str) -> str:
    """`subject` names the node. It is empty if there is none, or none that the action left."""
    match op:
        case "allow-roots":
            return f"Allowed {'only ' * (after == 'one root')}{after}"
        case "split-sentence":
            return f"Split the sentence before {subject or 'a word'}, into {_both(after)}"
        case "join-sentence":
            return f"Joined the sentences {_both(before)}"
        case "introduce-node":
            return f"Added the phrase {subject or after}"
        case "remove-node":
            return f"Removed the phrase {subject or before}"
        case "insert-word":
            return f"Inserted the word “{after}”"
        case "delete-word":
            return f"Deleted the word “{before}”"
        case "split" | "split-word":
            return f"Split “{before}” into “{after}”"
        case "merge" | "merge-words":
            return f"Merged “{before}” into “{after}”"
    return f"{subject or 'A removed node'}: {_of_node(op, before, after)}"


def _of_node(op: str, before: str, after: str) -> str:
    match op:
        case "reattach" if before == _NO_PARENT:
            return f"attached to {after}"
        case "reattach" if after == _NO_PARENT:
            return f"detached from {before}"
        case "reattach":
            return f"moved from {before} to {after}"
        case "set-root":
            return "made the root"
        case "drop-edge":
            return f"dropped the edge from {before}"
        case "keep-new-id":
            return f"kept the new id {after}"
        case "add-secondary":
            return f"added the secondary edge {after}"
        case "remove-secondary":
            return f"removed the secondary edge {before}"
    what = _VALUES[op]
    if op in _CHOSEN_BY_RULES and after == _BY_RULE:
        return f"{what} left to the rules again"
    if op in ("set-head", "set-ud-head"):
        return f"{what} set to “{after}”"
    if not before or (op in _CHOSEN_BY_RULES and before == _BY_RULE):
        return f"{what} set to {after}"
    return f"{what} {before} → {after}"


def _both(ids: str) -> str:
    return ids.replace(" + ", " and ")
