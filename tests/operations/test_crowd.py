"""Twenty annotators on two servers, beside a large import. CROWD_COPIES=625 imports 50,000."""

import json
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from random import Random
from uuid import uuid4

from tests.installation import Visitor, repeated_demo, wait_until
from treebrowser.corpora.models import Action, Role
from treebrowser.jobs.models import Job
from treebrowser.operations.verifying.corpus import faults_of

COPIES_OF_THE_DEMO = int(os.environ.get("CROWD_COPIES", "40"))
_LEAST_REQUESTS = 6


def annotate(visitor, sentences, random, ended):
    """Returns each request with the status of its answer."""
    versions, answers = dict.fromkeys(sentences, 0), []
    while not ended.wait(random.uniform(0, 0.5)) or len(answers) < _LEAST_REQUESTS:
        sentence, request = random.choice(sentences), uuid4()
        edit = {"op": "set-lemma", "node": f"{sentence.name}_1", "value": request.hex}
        action = random.choice(["edit", "edit", "edit", "undo", "redo"])
        for _ in range(random.choice([1, 1, 2])):  # as if the first answer had been lost
            answer = visitor.change(
                sentence, versions[sentence], edit, request=request, action=action
            )
            answers.append((request, answer.status))
        if answer.status in (200, 409):
            versions[sentence] = json.loads(answer.text)["state"]["version"]
    return answers


def test_every_acknowledged_edit_is_logged_once_and_every_other_was_refused(
    installation, demo, owner, make_user, tmp_path
):
    large = repeated_demo(tmp_path / "large.xml", COPIES_OF_THE_DEMO)
    sentences, ended = list(demo.sentences().order_by("pk")), threading.Event()
    adding = Job.objects.filter(kind="add-files")  # after many edits, the clean-up runs as well
    with installation.serving() as one, installation.serving() as other:
        crowd = [
            Visitor([one, other][n % 2], make_user(f"annotator{n}", demo, Role.ANNOTATOR))
            for n in range(20)
        ]
        with ThreadPoolExecutor(len(crowd)) as pool:
            try:
                Visitor(one, owner).post(f"/corpora/{demo.pk}/settings/add-files/", uploads=large)
                working = [
                    # Two sentences that all share, and one of their own.
                    pool.submit(annotate, v, [*sentences[:2], sentences[2 + n]], Random(n), ended)
                    for n, v in enumerate(crowd)
                ]
                wait_until(lambda: not adding.get().active, patience=10 * COPIES_OF_THE_DEMO)
            finally:
                ended.set()
            answers = [answer for future in working for answer in future.result()]
        assert (one.stop(), other.stop()) == ("", "")

    assert {200, 409} <= {status for _, status in answers} <= {200, 409, 422}
    acknowledged = {request for request, status in answers if status == 200}
    refused = {request for request, status in answers if status != 200}
    assert sorted(Action.objects.values_list("request", flat=True)) == sorted(acknowledged)
    assert not acknowledged & refused
    demo.refresh_from_db()
    assert demo.sentence_count() == 80 * (1 + COPIES_OF_THE_DEMO)
    assert list(faults_of(demo)) == []
