"""A stored corpus as trees."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator
from itertools import groupby, islice
from typing import IO, NamedTuple

from msgspec.structs import replace

from conversion.formats import TREE_FORMATS
from conversion.formats.base import Losses, Record, TreeFormat
from conversion.formats.reading import read_record
from conversion.formats.writing import Entry, write_archive, write_sentences, write_trees
from conversion.progress import Progress
from conversion.trees.sentence import Sentence
from treebrowser.corpora import documents
from treebrowser.corpora.models import Corpus, StoredSentence
from treebrowser.exchange.choosing import Choice

_APPROVED = StoredSentence.Verdict.APPROVED
_EDITED_WORTH_MORE_CORES = 500  # sentences; the others are only copied


class StoredFile(NamedTuple):
    name: str
    format: TreeFormat
    encoding: str
    trailer: str
    is_spliced: bool  # it keeps a sentence that upstream has removed, and whose id may be taken


class TreeExport(NamedTuple):
    """With `reviewed_only`, a sentence whose edits are not approved is written as imported."""

    corpus: Corpus
    choice: Choice
    progress: Progress

    def write_trees(
        self,
        to: str,
        out: IO[bytes],
        *,
        per_file: bool,
        respell: Callable[[Sentence], Sentence] | None,
        limit: int | None = None,
    ) -> Losses:
        """Returns what the format cannot hold. A `limit` serves to learn that from a sample."""
        withheld = dict(self.choice.withheld(self.corpus).values_list("pk", "file"))
        lacking = Counter(withheld.values())
        rows = [r for r in self.corpus.files() if not 0 < lacking[r.pk] == r.sentence_count]
        if not rows and not per_file:
            return write_sentences([], to, self.corpus.name, out)
        indexes = {row.pk: index for index, row in enumerate(rows)}
        spliced = set(self.corpus.sentences().filter(kept=True).values_list("file", flat=True))
        files = [
            StoredFile(
                row.name, TREE_FORMATS[row.format], row.encoding, row.trailer, row.pk in spliced
            )
            for row in rows
        ]
        total = sum(row.sentence_count - lacking[row.pk] for row in rows)
        if limit is not None and limit < total:
            held = self.corpus.sentences().exclude(pk__in=self.choice.withheld(self.corpus))
            last = indexes[held.values_list("file", flat=True)[limit - 1]]
            files, total = [*files[:last], files[last]._replace(trailer="")], limit
        else:
            limit = None
        self.progress.start("Exporting", total)
        entries = islice(_headers_first(self._entries(indexes, withheld, respell)), limit)
        if per_file:
            return write_archive(files, entries, to, out)
        is_copy = not respell and all(file.format.name == to for file in files)
        edited = self.corpus.sentences().filter(edited=True)
        on_all_cores = not is_copy or edited[_EDITED_WORTH_MORE_CORES:].exists()
        return write_trees(files, entries, to, self.corpus.name, out, on_all_cores=on_all_cores)

    def _entries(
        self,
        indexes: dict[int, int],
        withheld: Container[int],
        respell: Callable[[Sentence], Sentence] | None,
    ) -> Iterator[tuple[Entry, bool]]:
        """Each with whether it is only kept."""
        columns = (
            "pk",
            "file",
            "kept",
            "record_document",
            "edited",
            "verdict",
            "tree_document",
            "original_document",
            "excerpt_document",
        )
        uncut = self.choice.uncut(self.corpus)
        passed_on = defaultdict[int, str](str)  # what stood before withheld ones, such as a header
        for key, file, kept, document, edited, verdict, tree, original, excerpt in (
            self.corpus.sentences().values_list(*columns).iterator()
        ):
            if key in uncut:
                self.progress.advance()
                for record in uncut[key]:
                    yield _as_imported(indexes[file], record, respell), kept
                continue
            record = documents.decode_record(document)
            if key in withheld:
                passed_on[file] += record.lead if record.lead.strip() else ""
                continue
            if file in passed_on:
                record = replace(record, lead=passed_on.pop(file) + record.lead)
            if edited and self.choice.reviewed_only and verdict != _APPROVED:
                edited, tree = bool(excerpt), original or tree
            current = documents.decode_tree(tree) if edited or respell else None
            if current and respell:
                spelled = respell(current)
                current = spelled if edited or spelled is not current else None
            self.progress.advance()
            if excerpt and current:
                yield documents.decode_excerpt(excerpt).entry(indexes[file], record, current), kept
            else:
                stored = bytes(original or tree)
                yield Entry(indexes[file], record, current, checked=True, stored=stored), kept


def _as_imported(
    file: int, record: Record, respell: Callable[[Sentence], Sentence] | None
) -> Entry:
    return Entry(file, record, respell(read_record(record)) if respell else None, checked=True)


def _headers_first(entries: Iterator[tuple[Entry, bool]]) -> Iterator[Entry]:
    """A file's header is stored with upstream's first sentence. Kept ones may stand before that."""
    for _, in_file in groupby(entries, lambda pair: pair[0].file):
        opening = []
        for entry, kept in in_file:
            opening.append(entry)
            if not kept:
                break
        leads = [entry.record.lead for entry in opening]
        for entry, lead in zip(opening, [leads.pop(), *leads], strict=True):
            yield replace(entry, record=replace(entry.record, lead=lead))
        yield from (entry for entry, _ in in_file)  # noqa: B031 (it goes on where it stopped)
