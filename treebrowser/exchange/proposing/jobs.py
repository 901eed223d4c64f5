"""The jobs that propose trees."""

import shutil
from typing import Any

from django.urls import reverse

from conversion.plurals import counted
from conversion.progress import Progress
from conversion.proposing import needs_proposing, read_givens
from conversion.schemes.rulefiles import BUILT_IN, load_rules
from conversion.ud.target import with_target
from treebrowser.corpora.jobs import corpus_of
from treebrowser.corpora.models import Corpus
from treebrowser.exchange.importing import add_files, import_corpus
from treebrowser.exchange.proposing.annotators import Training, checked_teacher, remember_teacher
from treebrowser.exchange.proposing.trees import Proposer
from treebrowser.findings.learning import start_audit
from treebrowser.jobs.models import Job
from treebrowser.jobs.queue import handler
from treebrowser.jobs.uploads import earlier_upload, uploaded_sources

PROPOSE, PROPOSE_ANEW = "propose", "propose-anew"
_SENTENCES_SHOWN = 3


def inspect_text(job: Job, corpus: Corpus | None, progress: Progress) -> dict[str, Any] | None:
    """The result of a job whose upload has no finished trees. Beside trees, text is a README."""
    sources, encoding = uploaded_sources(job), job.arguments["encoding"] or None
    if not all(needs_proposing(source, encoding) for source in sources):
        return None
    rules = corpus.rules if corpus else load_rules(BUILT_IN[0])
    found: dict[str, Any] = {"sentences": 0, "words": 0, "needs_teacher": False, "first": []}
    progress.start("Reading")
    for given in read_givens(sources, rules, encoding):
        found["sentences"] += 1
        found["words"] += len(given.tokens)
        found["needs_teacher"] |= given.needs_model
        if found["sentences"] <= _SENTENCES_SHOWN:
            found["first"].append(" ".join(token.form for token in given.tokens))
        progress.advance()
    if corpus:
        return found | {"url": reverse("exchange:choose_teacher", args=[corpus.pk, job.pk])}
    return found | {"url": reverse("upload:choose_teacher", args=[job.pk])}


@handler(PROPOSE, background=True)
def propose_for_upload(job: Job, progress: Progress) -> dict[str, Any]:
    chosen, corpus = job.arguments, corpus_of(job) if job.corpus_id else None
    inspected = earlier_upload(job)
    choice = chosen["teacher"]
    teacher = checked_teacher(int(choice), job.author, corpus) if choice.isdigit() else None
    if corpus:
        rules = corpus.rules
    else:
        rules = teacher.rules if teacher else load_rules(choice)
        rules = with_target(rules, chosen["target"])
    annotator = Training(teacher, corpus).annotator(progress) if teacher else None
    proposer = Proposer(rules, annotator, progress)
    progress.start("Proposing trees", inspected.result["sentences"])
    sources, encoding = uploaded_sources(inspected), inspected.arguments["encoding"] or None
    files, columns = proposer.write_files(sources, encoding, corpus, job.folder)
    if corpus:
        add_files(corpus_of(job), files, job.author, progress, columns)
    else:
        corpus = import_corpus(chosen["name"], rules, files, job.author, progress, columns)
        if teacher:  # suggestions have nothing else to go by until sentences are accepted
            start_audit(corpus, job.author, thorough=False, references=[teacher.pk])
    if teacher:
        remember_teacher(corpus, teacher)
    for folder in inspected.folder, job.folder:
        shutil.rmtree(folder)
    return _to_the_proposed(corpus)


@handler(PROPOSE_ANEW, background=True)
def propose_anew(job: Job, progress: Progress) -> dict[str, Any]:
    corpus = corpus_of(job)
    teacher = checked_teacher(int(job.arguments["teacher"]), job.author, corpus)
    annotator = Training(teacher, corpus, again=True).annotator(progress)
    remember_teacher(corpus, teacher)
    changed = Proposer(corpus.rules, annotator, progress).propose_anew(corpus_of(job), job.author)
    progress.note(f"The parser has learned again, and changed {counted(changed, 'proposed tree')}.")
    return _to_the_proposed(corpus)


def _to_the_proposed(corpus: Corpus) -> dict[str, Any]:
    return {"url": reverse("corpus", args=[corpus.pk], query={"status": "proposed"})}
