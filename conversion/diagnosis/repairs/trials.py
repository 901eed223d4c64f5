"""Candidates carried out: the tree that each gives, and its conversion."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import replace

from conversion import edits as e
from conversion.converter import Conversion, convert
from conversion.diagnosis.repairs.case import Candidate, Case
from conversion.diagnosis.repairs.roles import Role
from conversion.diagnosis.targets import Target
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import Node, symbol
from conversion.ud.target import convert_for_target

_UNDOING_A_SLIP = e.SetPos, e.SetCategory, e.IntroduceNode, e.RemoveNode, e.DeleteWord

Features = dict[str, float]


@dataclass(eq=False)
class Trial:
    case: Case
    edits: tuple[e.Edit, ...]
    tree: Hierarchy
    reason: str
    features: Features = field(default_factory=dict)
    score: float = 0.0

    @cached_property
    def edit_set(self) -> frozenset[e.Edit]:
        return frozenset(self.edits)

    @cached_property
    def decisions(self) -> list[e.Edit]:
        """The edits that each undo a slip, without those that only follow from another."""
        before = self.case.tree.nodes
        roots = {root.id for root in self.case.roots}
        removed = {edit.node for edit in self.edits if isinstance(edit, e.RemoveNode)}

        def decides(edit: e.Edit) -> bool:
            match edit:
                case e.SetLabel(node, label):  # a root had none, and an heir takes its parent's
                    parent = before[node].parent or ""
                    inherits = parent in removed and label == before[parent].label
                    return node not in roots and not inherits
                case e.Reattach(_, home):
                    return home in before
            return isinstance(edit, _UNDOING_A_SLIP)

        return list(filter(decides, self.edits))

    @property
    def keeps_roots(self) -> bool:
        return self.edits == (e.AllowRoots(),)

    @cached_property
    def conversion(self) -> Conversion:
        """A repair for the head rules is judged by them alone, whatever it uncovers for UD."""
        converting = convert_for_target if self.case.failure.is_ud else convert
        return converting(self.tree.sentence, self.case.rules)

    @cached_property
    def outcome(self) -> Hashable:
        """The tags and the dependencies of the words."""
        found, scheme = self.conversion.dependencies, self.case.rules.scheme
        words = zip(found.nodes, found.tags, found.heads, found.labels, strict=True)
        return tuple(word for word in words if not scheme.is_punctuation(word[1]))

    @cached_property
    def touched(self) -> list[Node]:
        """The nodes that are new, or differ in themselves or in their parent's category."""

        def state(tree: Hierarchy, node: Node | None) -> object:
            parent = node and tree.parent(node)
            return node and (symbol(node), node.label, node.parent, parent and parent.category)

        before, after = self.case.tree, self.tree
        # Only edited nodes and their children can differ, unless a cycle is now cut elsewhere.
        edited = {key for key, node in after.nodes.items() if node is not before.nodes.get(key)}
        return [
            node
            for node in after.nodes.values()
            if node.id in edited or node.parent in edited or before.cut
            if state(after, node) != state(before, before.nodes.get(node.id))
            and not self.case.is_punctuation(node)
        ]

    @cached_property
    def misfits(self) -> list[Node]:
        """The touched nodes whose labels are unusual for their kind in their parent's category."""
        return [
            node
            for node in self.touched
            if (parent := self.tree.parent(node))
            and not self.case.roles.is_usual(symbol(node), Role(parent.category, node.label))
        ]

    @cached_property
    def clears(self) -> bool:
        """The failure is gone. Any new one is a failure that it had kept from view."""
        case, left = self.case, self.conversion.failures
        failure, known = case.failure, case.conversion.failures
        if failure.code == "broken-graph":
            before, after = (sum(f.code == failure.code for f in each) for each in (known, left))
            return after < before and failure not in left
        hidden = {phrase.id for phrase in case.tree.ancestors(case.tree.nodes[failure.node or ""])}
        hidden -= case.conversion.choices.keys()
        allowed = {(f.code, f.node) for f in known if f is not failure}
        return all((f.code, f.node) in allowed or f.node in hidden for f in left)

    def given(self, target: Target) -> list[str]:
        """The nodes that it gives a value of this kind."""
        return [
            edit.node for edit in self.edits if isinstance(edit, (target.edit, e.IntroduceNode))
        ]

    def head_word(self, node: str) -> str | None:
        choice = self.conversion.choices.get(node)
        return choice.word if choice else node

    def with_values(self, values: Iterable[tuple[Target, str, str]]) -> Candidate:
        """Its edits, amended to give these nodes these values."""
        edits = list(self.edits)
        for target, node, value in values:
            edits = [old for old in edits if old.node != node or not isinstance(old, target.edit)]
            if node in self.case.tree.nodes:
                edits.append(target.edit(node, value))
            else:
                key = {"label": "label", "attachment": "parent"}.get(target.name, "value")
                edits = [replace(old, **{key: value}) if old.node == node else old for old in edits]
        return Candidate(tuple(edits), self.reason)


def tried(case: Case, candidates: Iterable[Candidate]) -> Iterator[Trial]:
    """Those that can be carried out and change something, each result once."""
    seen = {frozenset[e.Edit]()}
    for edits, reason in candidates:
        try:
            sentence, changes = e.perform(case.tree.sentence, edits)
        except e.EditRefusedError:
            continue
        done = tuple(change.edit for change in changes)
        if frozenset(done) not in seen:
            seen.add(frozenset(done))
            yield Trial(case, done, Hierarchy(sentence), reason)
