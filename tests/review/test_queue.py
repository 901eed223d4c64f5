import pytest
from lxml import html

from conversion.edits import SetLabel, SetPos


@pytest.fixture
def repairs(annotator, maintainer):
    annotator.edit("s1", SetLabel("s1_2", "HD"))
    maintainer.edit("s2", SetLabel("s2_2", "HD"))
    annotator.edit("s3", SetPos("s3_3", "ADJD"))
    annotator.edit("s4", SetPos("s4_1", "PDS"))
    annotator.undo("s4")
    return [annotator.sentence(name) for name in ("s1", "s2", "s3")]


def listed(person, /, **query):
    return [sentence.name for sentence in person.get("review:queue", **query).context["page"].rows]


def test_the_queue_has_each_sentence_that_differs_from_its_import(repairs, reviewer, annotator):
    assert listed(reviewer) == ["s1", "s2", "s3"]
    assert listed(reviewer, person=annotator.user.pk) == ["s1", "s3"]
    assert reviewer.get("review:queue").text.count("Still fails") == 1


def test_a_repair_shows_before_and_after_with_the_changes_marked(repairs, reviewer):
    page = html.fromstring(reviewer.get("review:repair", repairs[0].pk).text)
    before, after = page.cssselect(".pictures > section")
    assert "Fails: AP has no head" in before.text_content()
    assert "Converts" in after.text_content()
    assert [len(side.cssselect("rect.highlighted")) > 0 for side in (before, after)] == [True, True]
    assert after.cssselect(".arc.highlighted")


def test_a_verdict_leads_to_the_next_repair_and_at_last_to_the_queue(repairs, reviewer):
    def judge(sentence, kind):
        data = {"kind": kind, "version": 1, "text": "Why?"}
        return reviewer.client.post(reviewer.url("review:repair", sentence.pk), data).url

    first, second, third = repairs
    assert judge(second, "approve") == reviewer.url("review:repair", third.pk)
    assert judge(third, "send-back") == reviewer.url("review:repair", first.pk)
    assert judge(first, "approve") == reviewer.url("review:queue")
    statuses = ["waiting", "returned", "approved"]
    assert [listed(reviewer, status=status) for status in statuses] == [[], ["s3"], ["s1", "s2"]]
    assert [count for *_, count in reviewer.get("review:queue").context["tabs"]] == [0, 1, 2]


def test_a_refused_reason_is_given_back(repairs, reviewer):
    data = {"kind": "send-back", "version": 0, "text": "A long thought"}
    page = reviewer.client.post(reviewer.url("review:repair", repairs[0].pk), data, follow=True)
    assert "changed it meanwhile. Look at it again. You wrote: A long thought" in page.text


def test_ticked_repairs_are_approved_unless_they_changed(repairs, reviewer, annotator):
    boxes = html.fromstring(reviewer.get("review:queue").text).xpath("//*[@name='ticked']/@value")
    annotator.edit("s1", SetPos("s1_3", "ADJD"))
    data = {"ticked": [*boxes[:2], "nonsense"]}
    page = reviewer.client.post(reviewer.url("review:queue"), data, follow=True)
    assert "s1 is not approved" in page.text
    assert listed(reviewer, status="approved") == ["s2"]
