"""The findings of built-in checks between two audits."""

import pytest

from conversion import edits as e
from conversion.progress import SILENT
from tests.findings.visiting import edit, listed, undo
from tests.trees import tree
from treebrowser.findings.auditing import run_audit

PARTICIPLE = "[S Er/PPER/SB will/VMFIN/HD [VP/OC bekommen/VVPP/HD ] ] ./$."
OWN = "?code=participle-for-infinitive"


@pytest.mark.parametrize(
    "mending",
    [
        [e.SetPos("s1_3", "VVINF")],
        [e.SetForm("s1_2", "hat"), e.SetPos("s1_2", "VAFIN")],  # at another node
    ],
)
def test_a_finding_goes_with_any_edit_that_mends_it(make_corpus, owner_client, mending):
    corpus = make_corpus(tree(PARTICIPLE, "s1"))
    run_audit(corpus, [], None, SILENT)
    edit(corpus, "s1", e.SetLemma("s1_1", "er"))
    assert listed(owner_client, corpus, OWN) == ["s1"]
    edit(corpus, "s1", *mending)
    assert listed(owner_client, corpus, OWN) == []
    undo(corpus, "s1")
    assert listed(owner_client, corpus, OWN) == ["s1"]
