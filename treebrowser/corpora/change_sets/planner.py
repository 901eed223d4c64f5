"""What differs between the kinds of change set, once one is stored."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import msgspec
from django.contrib.auth.models import User
from django.utils.module_loading import autodiscover_modules

from conversion.edits import EditRefusedError
from conversion.errors import InputError
from conversion.parallel import BATCH_SIZE
from conversion.progress import Progress
from treebrowser.corpora.boundaries import recut_at, reversing_steps
from treebrowser.corpora.change_sets.proposing import (
    Effect,
    cases_of,
    propose,
    propose_cases,
    skip,
    store,
)
from treebrowser.corpora.history import History, read_histories, tree_at
from treebrowser.corpora.models import Action, ChangeSet, Corpus, Proposal, Role, StoredSentence
from treebrowser.corpora.steps import VERDICT_LAPSES, Step, edit_step
from treebrowser.corpora.writes import decode_write

CHANGED_MEANWHILE = "It changed meanwhile."
_PLANNERS: dict[str, type["Planner"]] = {}


class OutdatedError(InputError):
    """The change set cannot be brought up to date, and has to be proposed anew."""


class Planner:
    """As it stands, for edits. A subclass is found by its `kind`."""

    kind: ClassVar[str] = "edits"
    role: ClassVar[Role] = Role.ANNOTATOR  # to apply or undo it
    button: ClassVar[str] = ""  # if not "Apply 3 edits"
    back: ClassVar[str] = "Back"  # leads to the URL in the argument "start"
    undo_kind: ClassVar[str] = "undo"
    details: ClassVar[str] = ""  # a template for the page's form
    with_pictures: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        _PLANNERS[cls.kind] = cls

    def __init__(self, change_set: ChangeSet) -> None:
        self.change_set, self.corpus = change_set, change_set.corpus
        self.arguments = change_set.arguments

    def replan(self, sentence: StoredSentence, old: Proposal | None) -> Proposal | None:
        """For a sentence that has changed since it was, or was not, given a proposal."""
        if old is None or old.effect == Effect.SKIPPED:
            return old
        if sentence.version != old.version:
            return skip(sentence, CHANGED_MEANWHILE)
        if cases := cases_of(old):
            return propose_cases(sentence, cases, self.corpus.rules)
        # Only its review has changed, so the same edits apply.
        edits = [entry.edit for entry in decode_write(old.write_document or b"").logged_edits()]
        return propose(edit_step(sentence, edits, as_written=True), self.corpus.rules)

    def needs_another_look(self, old: Proposal | None, new: Proposal | None) -> bool:
        """Whether someone who agreed to the old proposal must be asked about the new one."""
        return (old and old.effect) != (new and new.effect) or loses_more(old, new)

    def lines(self, proposal: Proposal) -> list[str] | None:
        """What happens to the sentence, if its trees before and after do not show that."""
        return None

    def exceptions(self) -> dict[str, str]:
        """The ids of cases that start unticked because of what someone did, each with a remark."""
        return {}

    def remember_ticks(self, ticks: Mapping[str, bool], user: User) -> None:
        """By the ids of cases. For a kind whose exceptions outlast the change set."""

    def has_work(self) -> bool:
        return self.change_set.unwritten().exists()

    def is_quick(self) -> bool:
        """Whether a request can apply or undo it."""
        return not self.change_set.proposals.all()[BATCH_SIZE:].exists()

    def apply_instead(self, progress: Progress) -> bool:
        """For a kind that is not applied by writing its proposals."""
        return False

    def complete(self, latest: Corpus) -> None:
        """In the transaction that writes the last proposal."""

    def undo_refusal(self) -> str:
        return ""

    def undo(self, author: User | None, progress: Progress) -> ChangeSet:
        """Proposes it."""
        undoing = ChangeSet(
            corpus=self.corpus,
            kind=self.undo_kind,
            title=f"Undo: {self.change_set}",
            author=author,
            undoes=self.change_set,
        )
        proposals = self._reversals(planner_of(undoing), progress)
        return store(undoing, list(proposals) if self.is_quick() else proposals)

    def _reversals(self, undoing: "Planner", progress: Progress) -> Iterator[Proposal]:
        assert isinstance(undoing, Undo)
        written = self.change_set.with_effect()
        progress.start("Looking at the sentences", written.count())
        last = 0
        while some := list(written.filter(pk__gt=last).select_related("sentence")[:BATCH_SIZE]):
            read_histories([done.sentence for done in some if done.sentence], with_trees=True)
            yield from filter(None, map(undoing.reverse, some))
            progress.advance(len(some))
            last = some[-1].pk


_PLANNERS[Planner.kind] = Planner


class Undo(Planner):
    """Later work is never lost: a sentence that was edited since is left out."""

    kind, button = "undo", "Undo"

    def reverse(self, done: Proposal) -> Proposal | None:
        sentence, made = done.sentence, done.version + 1
        assert sentence
        history = History.of(sentence)
        if history.was_recut and (action := recut_at(sentence, made)):
            return self._reverse_recut(sentence, action)
        if (is_last := history.undoable[-1:] == [made]) or history.is_at(made):
            # The editor's undo stops at an update, even at one that has been undone.
            kind = Action.Kind.UNDO if is_last else Action.Kind.RESTORE
            tree, columns = tree_at(sentence, done.version), former_columns(done) or VERDICT_LAPSES
            step = Step(sentence, kind, tree, target=done.version, columns=columns)
            return propose(step, self.corpus.rules)
        still_count = (history.counting(made) - history.counting(done.version)) & history.counting()
        return skip(sentence, "It has changed since.") if still_count else None

    def _reverse_recut(self, sentence: StoredSentence, action: Action) -> Proposal | None:
        if History.of(sentence).has_extent_of(action.version - 1):
            return None  # it has been undone in the editor
        try:
            step = reversing_steps(action, Action.Kind.UNDO)[0]
        except EditRefusedError as refusal:
            return skip(sentence, str(refusal))
        effect = Effect.REMOVED if step.columns["removed"] else None
        return propose(step, self.corpus.rules, Effect.ADDED if sentence.removed else effect)

    def replan(self, sentence: StoredSentence, old: Proposal | None) -> Proposal | None:
        assert self.change_set.undoes
        if History.of(sentence).was_recut and self.change_set.undoes.actions.filter(
            sentence=sentence, kind=Action.Kind.RECUT
        ):
            raise OutdatedError(f"{sentence}, which was split or joined, has changed since.")
        done = self.change_set.undoes.with_effect().filter(sentence=sentence).first()
        return self.reverse(done) if done else None

    def undo_refusal(self) -> str:
        return "To have the change back, make it again."


def loses_more(old: Proposal | None, new: Proposal | None) -> bool:
    return len((new and new.losses) or ()) > len((old and old.losses) or ())


def former_columns(proposal: Proposal) -> dict[str, Any]:
    document = proposal.undo_document
    return msgspec.msgpack.decode(document, type=dict[str, Any]) if document else {}


def planner_of(change_set: ChangeSet) -> Planner:
    if change_set.kind not in _PLANNERS:
        autodiscover_modules("planners")
    return _PLANNERS[change_set.kind](change_set)
