from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from conversion.errors import InputError
from tests.trees import tree
from treebrowser.jobs import queue
from treebrowser.jobs.progress import CancelledError


@pytest.mark.parametrize(
    ("kind", "arguments", "recorded"),
    [
        (InputError, ["the real cause"], ("failed", "the real cause")),
        (CancelledError, [], ("cancelled", "")),
    ],
)
def test_a_job_that_stops_amid_a_query_records_why(
    transactional_db, owner, make_corpus, run_jobs, kind, arguments, recorded
):
    corpus = make_corpus(*(tree("Ja/PTKANT", f"s{number}") for number in range(9)))

    @queue.handler("fails amid a query")
    def fail(job, progress):
        def beat():
            progress.beat()
            connection.close()

        sentences = corpus.sentences().iterator(chunk_size=1)
        next(sentences)
        with ThreadPoolExecutor() as other_thread:
            other_thread.submit(beat).result()
        raise kind(*arguments)

    job = queue.enqueue("fails amid a query", "Failing", owner, corpus)
    run_jobs()
    job.refresh_from_db()
    assert (job.state, job.error) == recorded
