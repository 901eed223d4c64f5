"""Findings in sentences that are split or joined."""

from conversion.edits import SetLabel
from tests.boundaries import TEXTS, ask, join, split, stored
from tests.findings.planting import audit_with, finding
from tests.trees import trees
from treebrowser.findings.dismissing import dismiss
from treebrowser.findings.following import follow_edits
from treebrowser.findings.learning import audit_jobs, up_to_date_audit


def test_findings_and_dismissals_follow_their_nodes_there_and_back(make_corpus, owner):
    corpus = make_corpus(*trees(*TEXTS))
    doubts = finding("s2", SetLabel("s2_5", "MO")), finding("s4", SetLabel("s4_1", "PNC"))
    audit = audit_with(corpus, *doubts)
    dismiss(corpus, audit.findings.get(node="s4_1"), owner)
    split(stored(corpus, "s2"), 2)
    join(stored(corpus, "s3"))
    corpus.refresh_from_db()
    follow_edits(corpus, audit)
    moved = audit.findings.get(sentence__name="s6")
    assert (moved.resolved, moved.repairs[0].edits) == (False, (SetLabel("s6_3", "MO"),))
    assert stored(corpus, "s3").dismissals.get(node="s3_5", doubt="").subject == "NE NK s3_502"
    ask(stored(corpus, "s3"), action="undo")
    assert stored(corpus, "s4").dismissals.get(node="s4_1", doubt="").subject == "NE NK s4_500"
    assert (up_to_date_audit(corpus), audit_jobs(corpus).count()) == (audit, 0)
