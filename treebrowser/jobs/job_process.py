"""Where a job's process starts. Django is not set up when this is imported."""

import gc
import os
from uuid import UUID

import django


def main(job_id: UUID) -> None:
    django.setup()
    from treebrowser.jobs import queue
    from treebrowser.jobs.models import Job
    from treebrowser.jobs.progress import JobProgress

    job = Job.objects.get(pk=job_id)
    if queue.is_background(job) and hasattr(os, "nice"):
        os.nice(10)  # edits come first
    gc.freeze()  # or each full collection walks all the code that is loaded
    with JobProgress(job).reported() as progress:
        queue.run(progress)
