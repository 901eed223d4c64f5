"""Running an audit on stored corpora. People go on editing meanwhile."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from django.contrib.auth.models import User
from django.db.models import QuerySet

from conversion.diagnosis.audit import audit
from conversion.diagnosis.model import VERSION
from conversion.diagnosis.report import repairs_for_all
from conversion.diagnosis.survey import decode_sentence, part_size, survey_batches
from conversion.parallel import batched, same_workers
from conversion.progress import Progress
from treebrowser.corpora import blobs
from treebrowser.corpora.models import Corpus, StoredSentence
from treebrowser.corpora.reading import stored_trees
from treebrowser.findings.acceptance import accepted_repairs
from treebrowser.findings.fitting import better_rules
from treebrowser.findings.following import follow_edits
from treebrowser.findings.grouping import best_repairs
from treebrowser.findings.models import Audit, BestRepair, CorpusParser
from treebrowser.findings.predictions import parser_of, stored_predictions
from treebrowser.findings.rechecking import apply_standing_checks, check_proposed
from treebrowser.findings.storing import store_findings
from treebrowser.jobs.publishing import clean_up, delete_in_turns, discard, drafting, publish

_MOST_GROUPED = 5_000  # failures; the page of groups adds the others bit by bit
_ROWS_PER_TRANSACTION = 500

Versions = list[tuple[int, int]]  # each sentence's key and version, in the order surveyed


def run_audit(
    corpus: Corpus,
    references: Sequence[Corpus],
    chosen_by: User | None,
    progress: Progress,
    *,
    quick: bool = False,
) -> Audit:
    """Thorough if the corpus has a parser, unless `quick`. The last stays until this is whole."""
    parser = None if quick else parser_of(corpus)
    at = {"revision": corpus.revision, "checked": corpus.revision, "model_version": VERSION}
    with drafting(Audit(corpus=corpus, chosen_by=chosen_by, sentences=0, **at)) as stored:
        stored.references.set(references)
        best: list[BestRepair] = []
        most_grouped = 0 if better_rules(corpus) else _MOST_GROUPED
        for part in _parts(corpus):
            parts = [part, *(_parts(reference)[0] for reference in references)]
            with same_workers():
                best += _audit_part(stored, parts, parser, most_grouped - len(best), progress)
        delete_in_turns(BestRepair.objects.filter(rules__corpus=corpus))
        for some in batched(best, _ROWS_PER_TRANSACTION):
            BestRepair.objects.bulk_create(some, ignore_conflicts=True)
        for former in corpus.audits.all():  # while its findings can still tell what was repaired
            follow_edits(Corpus.objects.get(pk=corpus.pk), former)
        publish(stored, sentences=stored.sentences, model=stored.model, thorough=bool(parser))
    discard(corpus.audits.filter(pk__lt=stored.pk))
    clean_up()
    apply_standing_checks(Corpus.objects.get(pk=corpus.pk), stored, progress)
    check_proposed(Corpus.objects.get(pk=corpus.pk), stored, progress)
    return stored


def _parts(corpus: Corpus) -> list[QuerySet[StoredSentence]]:
    total, sentences = corpus.gold_count(), corpus.gold_sentences()
    if (size := part_size(total)) >= total:
        return [sentences]
    places = sentences.values_list("place", flat=True)
    ranges = pairwise([*(places[index] for index in range(0, total, size)), 2**63 - 1])
    return [sentences.filter(place__gte=start, place__lt=end) for start, end in ranges]


def _audit_part(
    stored: Audit,
    parts: Sequence[QuerySet[StoredSentence]],
    parser: CorpusParser | None,
    most_grouped: int,
    progress: Progress,
) -> list[BestRepair]:
    """Stores the findings in the first of `parts`; the others are only learned from."""
    corpus, own, others = stored.corpus, Versions(), Versions()

    def batches() -> Iterator[list[bytes]]:
        for part in parts:
            for rows in stored_trees(part):
                (own if part is parts[0] else others).extend(row[:2] for row in rows)
                progress.advance(len(rows))
                yield [document for *_, document in rows]

    progress.start("Reading", sum(part.count() for part in parts))
    survey = survey_batches(batches(), decode_sentence, corpus.rules)
    if parser:
        keys = [key for key, _ in own]
        survey.add_predictions(dict(stored_predictions(parser, keys, survey.sentences())))
    model = survey.learn(progress)
    failing = [entry for entry in survey.failing if entry.number < len(own)][: max(most_grouped, 0)]
    repaired = repairs_for_all(model, corpus.rules, failing, accepted_repairs(corpus), progress)
    best = [row for e, found in repaired for row in best_repairs(corpus, *own[e.number], found)]
    findings = audit(model, survey, corpus.rules, len(own), progress)

    progress.start("Storing")
    if stored.model is None:  # the first part's model suggests repairs for all
        stored.model = blobs.store(corpus, model.to_bytes(), packed=False)
    store_findings(stored, findings, [key for key, _ in own + others])
    stored.sentences = max(stored.sentences, len(survey.converting))
    return best
