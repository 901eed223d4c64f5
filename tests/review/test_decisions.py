import re

import pytest
from django.template.loader import render_to_string

from conversion.edits import SetLabel, SetPos
from treebrowser.review.decisions import DecisionRefusedError, Kind, decide

REPAIR = SetLabel("s1_2", "HD")


def trace(sentence):
    return [f"{note} {note.text}".strip() for note in sentence.notes.all()]


def exported(person, **options):
    text = person.download("exchange:export", to="conllu", download=1, **options).decode()
    return re.findall(r"sent_id = (\w+)", text)


def test_an_approval_has_a_name_and_can_be_withdrawn(annotator, reviewer):
    annotator.edit("s1", REPAIR)
    assert reviewer.decide("s1", "approve").status_code == 204
    sentence = reviewer.sentence("s1")
    assert (sentence.verdict, sentence.verdict_by) == ("approved", reviewer.user)
    assert annotator.decide("s1", "withdraw").status_code == 403
    assert reviewer.decide("s1", "withdraw").status_code == 204
    sentence = reviewer.sentence("s1")
    assert (sentence.verdict, sentence.verdict_by) == ("", None)
    assert trace(sentence) == ["reviewer approved it", "reviewer withdrew the approval"]


def test_an_approval_lapses_on_the_next_edit_and_undoing_that_does_not_renew_it(
    annotator, reviewer
):
    annotator.edit("s1", REPAIR)
    assert exported(reviewer, reviewed_only="on") == ["s4", "s5", "s6"]
    reviewer.decide("s1", "approve")
    assert exported(reviewer, reviewed_only="on") == ["s1", "s4", "s5", "s6"]
    annotator.edit("s1", SetPos("s1_3", "ADJD"))
    annotator.undo("s1")
    assert exported(reviewer, reviewed_only="on") == ["s4", "s5", "s6"]
    assert "Edited since" in reviewer.get("editor:record", reviewer.sentence("s1").pk).text


def test_a_version_that_the_reviewer_has_not_seen_is_not_approved(annotator, reviewer):
    annotator.edit("s1", REPAIR)
    reviewer.decide("s1", "approve")
    annotator.edit("s1", SetPos("s1_3", "ADJD"))
    refusal = reviewer.decide("s1", "approve", version=1)
    assert refusal.status_code == 409
    assert refusal.text == "annotator changed it meanwhile. Look at it again."
    assert reviewer.sentence("s1").verdict == ""


def test_an_edit_between_reading_and_deciding_is_noticed(annotator, reviewer):
    annotator.edit("s1", REPAIR)
    as_read = reviewer.sentence("s1")
    annotator.edit("s1", SetPos("s1_3", "ADJD"))
    with pytest.raises(DecisionRefusedError):
        decide(as_read, 1, Kind.APPROVE, reviewer.user, "")
    assert trace(as_read) == []


def test_one_reviewer_does_not_overrule_another_unawares(annotator, reviewer, maintainer):
    annotator.edit("s1", REPAIR)
    reviewer.decide("s1", "send-back", "Check the tag.")
    assert maintainer.decide("s1", "approve").text == "reviewer sent it back meanwhile."


def test_a_repair_goes_back_to_its_author_who_can_ask_again(annotator, reviewer):
    annotator.edit("s1", REPAIR)
    assert reviewer.decide("s1", "send-back", " ").status_code == 400
    reviewer.decide("s1", "send-back", "Check the tag.")
    sentence = annotator.sentence("s1")
    assert (sentence.verdict, sentence.assignee) == ("returned", annotator.user)
    annotator.decide("s1", "resubmit")
    assert reviewer.get("review:queue").context["page"].rows == [sentence]


@pytest.mark.parametrize("undone", [True, False])
def test_a_reviewers_own_edit_does_not_make_the_repair_hers(annotator, reviewer, undone):
    annotator.edit("s1", REPAIR)
    reviewer.edit("s1", SetLabel("s1_1", "NK"))
    if undone:
        reviewer.undo("s1")
    reviewer.decide("s1", "send-back", "Check the tag.")
    assert annotator.sentence("s1").assignee == annotator.user


def test_a_repair_does_not_go_to_one_whose_edit_was_undone(annotator, reviewer, maintainer):
    reviewer.edit("s1", REPAIR)
    annotator.edit("s1", SetLabel("s1_1", "NK"))
    annotator.undo("s1")
    maintainer.decide("s1", "send-back", "Check the tag.")
    assert annotator.sentence("s1").assignee == reviewer.user


def test_only_an_untouched_converting_sentence_is_accepted(annotator):
    annotator.edit("s1", REPAIR)
    statuses = [annotator.decide(name, "accept").status_code for name in ("s1", "s2", "s4")]
    assert statuses == [409, 409, 204]
    assert annotator.sentence("s4").verdict == "accepted"
    annotator.decide("s4", "unaccept")
    assert annotator.sentence("s4").verdict == ""


def test_an_annotator_cannot_undo_an_approval_by_another_name(annotator, reviewer):
    annotator.edit("s1", REPAIR)
    reviewer.decide("s1", "approve")
    for kind in ["unaccept", "resubmit", "accept"]:
        assert annotator.decide("s1", kind).status_code == 409
    assert annotator.decide("s1", "assign").status_code == 400


def test_a_sentence_set_aside_is_left_out_and_listed_until_it_is_brought_back(annotator):
    assert annotator.decide("s4", "set-aside").status_code == 400
    annotator.decide("s4", "set-aside", "Not\r\nGerman")
    annotator.edit("s4", SetPos("s4_1", "PDS"))
    assert exported(annotator) == ["s5", "s6"]
    assert "Set aside: Not German" in annotator.get("exchange:export").text
    annotator.decide("s4", "bring-back")
    assert exported(annotator) == ["s4", "s5", "s6"]


def test_a_repeated_request_counts_once(annotator):
    for kind, text in [("note", "Odd."), ("accept", ""), ("set-aside", "A list.")]:
        assert [annotator.decide("s4", kind, text).status_code for _ in range(2)] == [204, 204]
    assert len(trace(annotator.sentence("s4"))) == 3


def test_a_note_is_kept_even_if_the_sentence_changed_while_it_was_written(annotator, reviewer):
    annotator.edit("s1", REPAIR)
    assert reviewer.decide("s1", "note", "Line one\r\nline two", version=0).status_code == 204
    assert trace(reviewer.sentence("s1")) == ["reviewer wrote Line one\nline two"]
    assert "line two" in annotator.get("review:notes").text


@pytest.mark.parametrize("text", ["", "x" * 2001, "\0"])
def test_a_note_that_cannot_be_stored_is_refused(annotator, text):
    assert annotator.decide("s1", "note", text).status_code == 400


def test_the_panel_reads_all_notes_in_one_query(annotator, reviewer, django_assert_num_queries):
    for person in (annotator, reviewer):
        person.decide("s1", "note", "Odd.")
    sentence = annotator.sentence("s1")
    request = annotator.get("sentence", sentence.pk).wsgi_request
    with django_assert_num_queries(1):
        panel = render_to_string("review/slots/above_history.html", {"sentence": sentence}, request)
    assert panel.count("Odd.") == 2
