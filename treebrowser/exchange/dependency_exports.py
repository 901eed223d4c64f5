"""A stored corpus as dependencies."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from itertools import tee
from typing import IO, Any, NamedTuple

from django.db.models import Case, Exists, F, OuterRef, QuerySet, When

from conversion.converter import Dependencies
from conversion.converter.result import UD_PREFIX
from conversion.formats.conll.dialects import UD
from conversion.formats.conll.joining import joining
from conversion.parallel import batched, map_batches
from conversion.progress import Progress
from conversion.schemes.rules import RuleSet
from conversion.trees.sentence import Sentence
from treebrowser.corpora import documents
from treebrowser.corpora.models import Corpus, StoredFailure, StoredSentence
from treebrowser.exchange.choosing import NOT_ACCEPTED, NOT_APPROVED, Choice, LeftOut, unreviewed
from treebrowser.exchange.spelling import Respell

FAILS, FAILS_FOR_UD = "fails", "fails for UD"  # the second begins a reason


class Exportable(NamedTuple):
    key: int
    name: str
    file: int
    tree_document: bytes
    dependencies_document: bytes

    @property
    def tree(self) -> Sentence:
        return documents.decode_tree(self.tree_document)

    @property
    def dependencies(self) -> Dependencies:
        return documents.decode_dependencies(self.dependencies_document)

    def respelled(self, respell: Respell) -> "Exportable":
        return self._replace(tree_document=documents.encode(respell(self.tree)))


def converted_sentences(corpus: Corpus, choice: Choice) -> Iterator[Exportable | LeftOut]:
    """In the text's order. One query reads them, so they show the corpus at one moment."""
    rows = corpus.sentences().filter(
        attempts__rules=F("corpus__current_rules"), attempts__version=F("version")
    )
    failures = StoredFailure.objects.filter(
        rules=OuterRef("corpus__current_rules"), sentence=OuterRef("pk")
    )
    by_head_rules = Exists(failures.exclude(code__startswith=UD_PREFIX))
    fails = Case(When(attempts__failed=True, then=by_head_rules), default=False)  # the few only
    columns = "pk", "name", "file", "proposed", "aside_reason", "edited", "verdict", "tree_document"
    for key, name, file, proposed, aside, edited, verdict, tree, arcs, failed in rows.values_list(
        *columns, "attempts__dependencies", fails
    ).iterator():
        if proposed and not choice.with_proposed:
            yield LeftOut(key, name, NOT_ACCEPTED)
        elif aside:
            yield LeftOut(key, name, f"set aside: {aside}")
        elif failed:
            yield LeftOut(key, name, FAILS)
        elif choice.reviewed_only and edited and verdict != StoredSentence.Verdict.APPROVED:
            yield LeftOut(key, name, NOT_APPROVED)
        else:
            yield Exportable(key, name, file, bytes(tree), bytes(arcs))


def left_out(corpus: Corpus, choice: Choice) -> QuerySet[Any]:
    """The keys of the sentences that every dependency export would leave out now."""
    reasons = [
        corpus.head_rule_failures().values("sentence"),
        corpus.sentences().filter(aside_reason__gt="").order_by().values("pk"),
    ]
    if not choice.with_proposed:
        reasons.append(corpus.proposed_sentences().order_by().values("pk"))
    if choice.reviewed_only:
        reasons.append(unreviewed(corpus).values("pk"))
    return reasons[0].union(*reasons[1:])


class DependencyExport(NamedTuple):
    """Once it is made, it needs no database."""

    rules: RuleSet
    files: dict[int, str]  # their names, by key

    @classmethod
    def of(cls, corpus: Corpus) -> "DependencyExport":
        return cls(corpus.rules, dict(corpus.files().values_list("pk", "name")))

    def write(
        self,
        sentences: Iterable[Exportable | LeftOut],
        outputs: Mapping[str, tuple[IO[bytes], Progress]],
    ) -> list[LeftOut]:
        """By the name of each format, its file and who hears of it. Returns what is left out."""
        ahead, behind = tee(batched(sentences))
        held = ([row for row in batch if isinstance(row, Exportable)] for batch in ahead)
        work = ([(row.tree_document, row.dependencies_document) for row in rows] for rows in held)
        # No UD is stored, so it is converted here. The other formats are not worth more processes.
        mapped = map_batches if UD.name in outputs else map
        results = mapped(partial(documents.write_dependencies, self.rules, list(outputs)), work)
        left_out = []
        with ExitStack() as stack:
            joined = [
                stack.enter_context(joining(out, to, self.files, progress))
                for to, (out, progress) in outputs.items()
            ]
            for (by_format, failures), batch in zip(results, behind, strict=True):
                written = zip(failures, *by_format, strict=True)
                for row in batch:
                    if isinstance(row, LeftOut):
                        left_out.append(row)
                        continue
                    failure, *texts = next(written)
                    if failure:
                        left_out.append(LeftOut(row.key, row.name, f"{FAILS_FOR_UD}: {failure}"))
                    for output, text in zip(joined, texts, strict=True):
                        if text:
                            output.write(text, row.file)
                for _, progress in outputs.values():
                    progress.advance(len(batch))
        return left_out
