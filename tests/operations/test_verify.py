"""Each kind of damage is found, and put down to its sentence."""

import pytest

from conversion.edits import SetLabel, SetPos
from tests.trees import tree
from treebrowser.corpora.changes import commit
from treebrowser.corpora.documents import encode
from treebrowser.corpora.models import (
    Action,
    Attempt,
    LoggedEdit,
    Revision,
    StoredFailure,
)
from treebrowser.corpora.models import StoredSentence as Stored
from treebrowser.corpora.steps import edit_step, undo_step
from treebrowser.operations.verifying.corpus import faults_of

HEADLESS_AP = "[S Es/PPER/SB ist/VAFIN/HD [AP/PD sehr/ADV/MO kalt/ADJD/MO ] ] ./$."
OTHER_TREE = encode(tree(HEADLESS_AP.replace("PPER", "PDS")))
OTHER_EDIT = '{"op": "set-label", "node": "s1_3", "value": "HD"}'


@pytest.fixture
def corpus(make_corpus, owner):
    corpus = make_corpus(tree(HEADLESS_AP, "s1"), tree(HEADLESS_AP, "s2"))
    for edit in (SetLabel("s1_4", "HD"), SetPos("s1_3", "ADJD")):
        commit(corpus, [edit_step(corpus.sentences().get(name="s1"), [edit])], owner)
    commit(corpus, [undo_step(corpus.sentences().get(name="s1"))], owner)
    assert list(faults_of(corpus)) == []
    return corpus


@pytest.mark.parametrize(
    ("model", "rows", "values", "fault"),
    [
        (Stored, {"name": "s1"}, {"tree_document": OTHER_TREE}, "s1: replaying its log does not"),
        (Stored, {"name": "s1"}, {"original_document": OTHER_TREE}, "s1: its original is not"),
        (Stored, {"name": "s1"}, {"tree_document": b"?"}, "s1: it cannot be read"),
        (Stored, {"name": "s2"}, {"record_document": b"?"}, "s2: it cannot be read"),
        (Stored, {"name": "s2"}, {"text": "?"}, "s2: the worklist's summary"),
        (Stored, {"name": "s2"}, None, "its files do not hold as many sentences"),
        (Attempt, {"version": 3}, {"dependencies": b"?"}, "s1: its stored conversion differs"),
        (Attempt, {"version": 3}, None, "s1: its stored conversion differs"),
        (StoredFailure, {}, None, "s2: its stored conversion differs"),
        (Action, {"version": 2}, None, "s1: its log does not have one action for each"),
        (Action, {"version": 2}, {"after": OTHER_TREE}, "s1: replaying its log gives another"),
        (Action, {"version": 3}, {"target": 0}, "s1: version 3 goes back to a version"),
        (LoggedEdit, {"op": "set-label"}, {"document": OTHER_EDIT}, "gives another version 1"),
        (LoggedEdit, {"op": "set-label"}, {"document": "?"}, "s1: its log cannot be replayed"),
        (LoggedEdit, {"op": "set-pos"}, {"counts": True}, "count version 2 wrongly"),
        (LoggedEdit, {"op": "set-label"}, {"row": "other"}, "count version 1 wrongly"),
        (Revision, {}, {"failing_change": 0}, "the chart of failures"),
        (StoredFailure, {}, {"place": 1}, "differs from a fresh one"),
        (Attempt, {}, {"place": 1}, "differs from a fresh one"),
    ],
)
def test_damage_is_found(corpus, model, rows, values, fault):
    damaged = model.objects.filter(**rows)
    damaged.update(**values) if values else damaged.delete()
    assert fault in "\n".join(faults_of(corpus))


def test_the_command_lists_faults_and_exits_3(installation, corpus):
    assert installation.output("verify") == ""
    corpus.failures().delete()
    done = installation.run("verify", "test")
    assert done.returncode == 3
    assert "test: sentence s2: its stored conversion differs from a fresh one\n" in done.stdout
