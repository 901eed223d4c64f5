"""The repairs and findings in the sentence page's side panel."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from conversion.converter.result import UD_PREFIX
from conversion.diagnosis.boundaries import join_repair, with_split
from conversion.diagnosis.checks.values import has_unknown_values
from conversion.diagnosis.repairs import cause
from treebrowser.corpora.access import Request, corpus_view, sentence_in
from treebrowser.corpora.boundaries import next_in_file
from treebrowser.corpora.models import Corpus, Role, StoredSentence
from treebrowser.findings.contrasts import contrasts
from treebrowser.findings.grouping import keep_best_repairs
from treebrowser.findings.groups import grouped_failures, groups_of_failures
from treebrowser.findings.learning import current_audit, up_to_date_audit
from treebrowser.findings.open_findings import Findings
from treebrowser.findings.suggesting import suggest_for

_MOST_FAILURES = 6  # the next ones follow as these are repaired


@corpus_view(Role.VIEWER)
def suggestions(request: Request, corpus: Corpus, sentence_id: int) -> HttpResponse:
    sentence = sentence_in(corpus, sentence_id)
    codes = list(corpus.failures().filter(sentence=sentence).values_list("code", flat=True))
    keys = count(1)  # that apply the repairs
    failures = _failures(corpus, sentence, keys) if codes else []
    has_dependencies = all(code.startswith(UD_PREFIX) for code in codes)
    findings = _findings(request, sentence, keys) if has_dependencies else []
    context: dict[str, Any] = {"sentence": sentence, "failures": failures, "findings": findings}
    if following := next_in_file(sentence):
        context["join"] = join_repair(sentence.tree, following.tree)
    return render(request, "findings/suggestions.html", context)


def _failures(
    corpus: Corpus, sentence: StoredSentence, keys: Iterator[int]
) -> list[tuple[Any, ...]]:
    (failures,) = suggest_for(corpus, [sentence], _MOST_FAILURES)
    if len(failures) <= _MOST_FAILURES:
        keep_best_repairs(corpus, sentence, failures)
    failures = with_split(sentence.tree, corpus.rules, failures)
    alike = grouped_failures(corpus).filter(cause__in={cause(failure) for failure, _ in failures})
    groups = groups_of_failures(corpus, alike)
    return [
        (failure, [(next(keys), r, groups.get((cause(failure), r.kind))) for r in repairs])
        for failure, repairs in failures[:_MOST_FAILURES]
    ]


def _findings(
    request: Request, sentence: StoredSentence, keys: Iterator[int]
) -> list[tuple[Any, ...]]:
    corpus = request.corpus
    # Findings belong to an audit, so a value outside the scheme starts the first.
    audit = up_to_date_audit if has_unknown_values(corpus.rules, sentence.tree) else current_audit
    found = Findings(corpus, audit(corpus))
    own = found.of(sentence)
    return [
        (finding, [] if finding.dismissed else [(next(keys), r) for r in repairs], examples)
        for finding, repairs, examples in zip(
            own, found.repairs(own), contrasts(own, request.user), strict=True
        )
    ]
