"""Uploaded files, kept in the folder of the job that reads them."""

from collections.abc import Sequence

from django.core.files.uploadedfile import UploadedFile

from conversion.errors import InputError
from conversion.files.sources import Source, check_size, sources_in
from treebrowser.jobs.models import Job


def queue_with_uploads(job: Job, uploads: Sequence["UploadedFile[bytes]"]) -> Job:
    """The files are stored under numbers: their names are the user's text, and may repeat."""
    job.folder.mkdir(parents=True)
    for number, upload in enumerate(uploads):
        with (job.folder / str(number)).open("wb") as out:
            out.writelines(upload.chunks())
    job.arguments["uploads"] = [upload.name for upload in uploads]
    job.save()
    return job


def earlier_upload(job: Job) -> Job:
    """For one that works on the files which an earlier job has inspected."""
    earlier = Job.objects.filter(pk=job.arguments["inspected"]).first()
    if earlier is None or not earlier.folder.exists():
        raise InputError("this upload has been imported already, or has expired")
    return earlier


def uploaded_sources(job: Job) -> list[Source]:
    names = enumerate(job.arguments["uploads"])
    sources = [
        source for number, name in names for source in sources_in(job.folder / str(number), name)
    ]
    if sources:
        check_size(sum(source.size for source in sources), job.arguments["uploads"][0])
    return sources
