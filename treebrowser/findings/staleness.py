"""What the edits since an audit leave of its findings. None may fight what a person has done."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

from msgspec.structs import replace

from conversion.converter import convert
from conversion.diagnosis.audit import subject_of
from conversion.diagnosis.audit.proposals import is_statistical
from conversion.diagnosis.checks import Place, broken_in
from conversion.diagnosis.checks.standing import PREFIX
from conversion.diagnosis.checks.values import is_about_a_value
from conversion.diagnosis.wording import Repair, repair_of
from conversion.edits import EditRefusedError, perform
from conversion.trees.hierarchy import Hierarchy
from treebrowser.corpora.models import Corpus, LoggedEdit
from treebrowser.findings.models import Audit, StoredFinding
from treebrowser.findings.standing import Standing


class EditsSince:
    """The edits since an audit that bear on some of its findings, and have not been undone."""

    def __init__(self, corpus: Corpus, audit: Audit, findings: Collection[StoredFinding]) -> None:
        self._corpus, self._rules, self._revision = corpus, corpus.rules, audit.revision
        keys = {key for f in findings for key, _ in [(f.sentence_id, f.node), *f.examples]}
        logged = LoggedEdit.objects.filter(action__sentence__in=keys).values_list(
            "action__sentence", "action", "action__revision", "counts", "document"
        )
        self._broken: dict[int, set[Place]] = {}
        # For each sentence, the first action by each op and node.
        self._actions = defaultdict[int, dict[tuple[str, str | None], int]](dict)
        for key, action, revision, counts, document in logged:
            if counts and revision > audit.revision:
                edit = LoggedEdit(document=document).edit
                self._actions[key].setdefault((edit.op, edit.node), action)

    def still_good(self, finding: StoredFinding) -> list[Repair]:
        """In the words that fit the sentence now."""
        # A typo is to be repaired even if a person has only just made it.
        if self._is_as_audited(finding) or is_about_a_value(finding.code):
            return finding.repairs
        tree = Hierarchy(finding.sentence.tree)
        return [
            replace(repair, title=repair_of(tree, repair.edits, "").title)
            for repair in finding.repairs
            if self._is_good(repair, finding)
        ]

    def leave_open(self, finding: StoredFinding) -> bool:
        if is_statistical(finding.code) and self._is_as_audited(finding):
            return not self._lost_its_examples(finding)
        sentence = finding.sentence.tree
        node = sentence.find(finding.node)
        if finding.sentence.removed or not node or subject_of(node) != finding.subject:
            return False
        if convert(sentence, self._rules).failures:
            return False
        if not is_statistical(finding.code):
            return self._is_still_broken(finding)
        # It is as good as its first repair, and any of them may have been made at a neighbour.
        return (
            all(self._is_good(repair, finding) for repair in finding.repairs[:1])
            and not self._repairing_action(finding)
            and not self._lost_its_examples(finding)
        )

    def resolving_action(self, finding: StoredFinding) -> int | None:
        """For a finding that is no longer open: the key of the action that showed it right."""
        done = self._actions[finding.sentence_id]
        node = finding.sentence.tree.find(finding.node)
        if node and subject_of(node) == finding.subject and finding.repairs:
            return self._repairing_action(finding)
        at_node = (action for (_, edited), action in done.items() if edited == finding.node)
        return self._repairing_action(finding) or min(at_node, default=None)

    def _is_as_audited(self, finding: StoredFinding) -> bool:
        return finding.sentence.revision <= self._revision

    def _repairing_action(self, finding: StoredFinding) -> int | None:
        """The key of the first to change what the finding's repairs would, to whatever value."""
        done = self._actions[finding.sentence_id]
        aims = {(edit.op, edit.node) for repair in finding.repairs for edit in repair.edits}
        return min((action for aim, action in done.items() if aim in aims), default=None)

    def _is_good(self, repair: Repair, finding: StoredFinding) -> bool:
        sentence, done = finding.sentence.tree, self._actions[finding.sentence_id]
        if any((edit.op, edit.node) in done for edit in repair.edits):
            return False
        try:
            result = perform(sentence, repair.edits).sentence
        except EditRefusedError:
            return False
        if result == sentence or convert(result, self._rules).failures:
            return False
        return not done or self._violations(finding).issuperset(broken_in(result, self._rules))

    def _lost_its_examples(self, finding: StoredFinding) -> bool:
        """People have decided the other way at all the places that it cites."""
        ops = [edit.op for repair in finding.repairs[:1] for edit in repair.edits]
        return bool(finding.examples) and all(
            any((op, node) in self._actions[key] for op in ops) for key, node in finding.examples
        )

    @cached_property
    def _standing(self) -> Standing:
        return Standing(self._corpus)

    def _violations(self, finding: StoredFinding) -> set[Place]:
        """Of the built-in checks, by its sentence."""
        if finding.sentence_id not in self._broken:
            self._broken[finding.sentence_id] = set(broken_in(finding.sentence.tree, self._rules))
        return self._broken[finding.sentence_id]

    def _is_still_broken(self, finding: StoredFinding) -> bool:
        place = finding.code, finding.node
        if not finding.code.startswith(PREFIX):
            return place in self._violations(finding)
        (violations,) = self._standing.violations([finding.sentence.tree])
        return any(violation.place == place for violation in violations)
