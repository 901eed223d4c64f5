"""Every kind of edit reads plainly in the history."""

from typing import get_args

import pytest

from conversion import edits
from tests.trees import tree
from treebrowser.corpora import boundaries, steps
from treebrowser.corpora.changes import commit
from treebrowser.corpora.models.wording import in_words

TEXT = "[S Es/PPER/SB ist/VVFIN/HD [AP/PD sehr/ADV/MO kalt/ADJD/HD ] ]"


@pytest.fixture
def corpus(make_corpus):
    return make_corpus(tree(TEXT, "s1"))


def lines_of(corpus, planned):
    commit(corpus, planned, None)
    return [str(entry) for entry in corpus.edits.filter(action__revision=corpus.revision)]


def test_edits_of_a_tree(corpus):
    ids = {phrase.category: phrase.id for phrase in corpus.sentences().get().tree.phrases}
    s, ap, whole = ids["S"], ids["AP"], "S “Es ist sehr kalt”"
    for edit, line in [
        (edits.SetCategory(ap, "AVP"), "AP “sehr kalt”: category AP → AVP"),
        (edits.SetHead(ap, "s1_3"), "AVP “sehr kalt”: head set to “sehr”"),
        (edits.SetHead(ap, None), "AVP “sehr kalt”: head left to the rules again"),
        (edits.SetMorph("s1_4", "Pos"), "“kalt”: morphology -- → Pos"),
        (edits.AddSecondary("s1_3", s, "MO"), f"“sehr”: added the secondary edge MO from {whole}"),
        (edits.SetSecondaryLabel("s1_3", s, "NG"), f"“sehr”: secondary edge MO → NG from {whole}"),
        (edits.RemoveSecondary("s1_3", s), f"“sehr”: removed the secondary edge NG from {whole}"),
        (edits.SetRoot(ap), "AVP “sehr kalt”: made the root"),
        (edits.AllowRoots(), "Allowed several roots"),
        (edits.AllowRoots(value=False), "Allowed only one root"),
        (edits.Reattach(ap, s), f"AVP “sehr kalt”: attached to {whole}"),
        (edits.RemoveNode(ap), "Removed the phrase AVP “sehr kalt”"),
        (edits.Reattach("s1_1", None), f"“Es”: detached from {whole}"),
        (edits.MergeWords("s1_3"), "Merged “sehr kalt” into “sehrkalt”"),
        (edits.SplitWord("s1_3", "sehr kalt", "new"), "Split “sehrkalt” into “sehr kalt”"),
        (edits.InsertWord("new", "Ja"), "Inserted the word “Ja”"),
        (edits.DeleteWord("s1_1"), "Deleted the word “Es”"),
    ]:
        assert lines_of(corpus, [steps.edit_step(corpus.sentences().get(), [edit])]) == [line]


def test_splitting_and_joining_sentences(corpus):
    split = lines_of(corpus, boundaries.split_steps(corpus.sentences().get(), "s1_3"))
    first, second = corpus.sentences()
    assert split == [f"Split the sentence before “sehr”, into s1 and {second.name}"]
    joined = lines_of(corpus, boundaries.join_steps(first, second.name))
    assert joined == [f"Joined the sentences s1 and {second.name}"]


@pytest.mark.parametrize("kind", get_args(edits.Edit))
def test_no_kind_is_without_words(kind):
    line = in_words(kind.__struct_config__.tag, "SUBJECT", "BEFORE", "AFTER")
    assert any(part in line for part in ("SUBJECT", "BEFORE", "AFTER"))
