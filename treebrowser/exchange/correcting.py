"""Corrections files on a stored corpus. Their edits are logged like any other."""

from collections.abc import Iterator

from django.contrib.auth.models import User
from django.urls import reverse

from conversion.corrections.files import Corrections
from conversion.corrections.run import CorrectionRun
from conversion.progress import Progress
from treebrowser.corpora.change_sets.applying import wait_until_whole
from treebrowser.corpora.change_sets.proposing import Effect, propose, skip, store
from treebrowser.corpora.models import ChangeSet, Corpus, Proposal
from treebrowser.corpora.passages import each_passage, in_imported_order
from treebrowser.corpora.steps import Step
from treebrowser.exchange.stretches import StretchCorrector, stretches


def plan_corrections(
    corpus: Corpus, corrections: Corrections, author: User | None, progress: Progress
) -> tuple[ChangeSet, CorrectionRun]:
    wait_until_whole(corpus, progress)
    run = CorrectionRun(corrections, corpus.rules)
    change_set = ChangeSet(
        corpus=corpus,
        kind="edits",
        title=f"Corrections from {', '.join(corrections.files)}",
        author=author,
        arguments={"start": reverse("exchange:corrections", args=[corpus.pk])},
    )

    def proposals() -> Iterator[Proposal]:
        named = in_imported_order(corpus, run.attendance.expected_ids(), each_passage(corpus))
        progress.start("Trying the corrections", run.attendance.expected)
        correcting = StretchCorrector(corpus, run)
        for stretch in stretches(named, run):
            progress.advance(len(stretch.keys))
            known_problems = run.refused
            for step in correcting.steps(stretch):
                yield propose(step, corpus.rules, _effect_of(step))
            for file, line, _, cause in run.problems(after=known_problems):
                yield skip(stretch.sentences[0], f"{file}, line {line}: {cause}")
        change_set.doubts, change_set.warnings = run.doubts(), list(run.ambiguities())
        change_set.figures = [
            ("Already corrected", run.already_right),
            ("Facts on absent sentences", run.absent_facts()),
        ]

    return store(change_set, proposals()), run


def _effect_of(step: Step) -> Effect | None:
    if step.sentence.removed:
        return Effect.ADDED
    return Effect.REMOVED if step.columns.get("removed") else None
