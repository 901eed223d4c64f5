"""Reading a new version beside the stored one, and proposing what follows from it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.contrib.auth.models import User
from django.urls import reverse
from msgspec.structs import replace

from conversion.corrections.excerpts import Excerpt
from conversion.formats.base import Record
from conversion.formats.headers import declared_in, headers_of
from conversion.formats.reading import TreeFile, detached, numbered_records, read_record
from conversion.parallel import batched, map_batches
from conversion.progress import Progress
from conversion.schemes.rules import RuleSet
from conversion.trees.identity import Identity
from treebrowser.corpora import documents
from treebrowser.corpora.change_sets.applying import whole
from treebrowser.corpora.change_sets.proposing import store
from treebrowser.corpora.models import ChangeSet, Corpus, Proposal, StoredSentence
from treebrowser.corpora.passages import stored_passages
from treebrowser.corpora.writes import Write, addition
from treebrowser.exchange import importing
from treebrowser.exchange.update.boundaries import NewBoundaries
from treebrowser.exchange.update.layout import Name, Position, lay_out
from treebrowser.exchange.update.matching import Known, NewFile, OldFile, doubts, match
from treebrowser.exchange.update.proposals import (
    propose_absence,
    propose_move,
    propose_version,
    with_work,
)


class NewVersion:
    """Matches the sentences at once, which shows any `doubts`. The rest waits for `propose`."""

    def __init__(self, corpus: Corpus, files: Sequence[TreeFile], progress: Progress) -> None:
        self.corpus, self.files, self.progress = corpus, files, progress
        new = _new_files(files, progress)
        with whole(corpus, progress):
            self.old, removed = _stored_files(corpus)
            self.boundaries = NewBoundaries(corpus, stored_passages(corpus))
        self.new = self.boundaries.carry_over(self.old, new, files, progress)
        self.matching = match(self.boundaries.expecting(self.old), self.new, removed)
        self.doubts = doubts(self.old, self.new, self.matching)
        self._removed = {known.key for known in removed}
        # The text before sentences that stay in another file passes on to the next one.
        self._leads: defaultdict[int, str] = defaultdict(str)

    def propose(self, author: User | None) -> ChangeSet:
        change_set = ChangeSet(
            corpus=self.corpus,
            kind="update",
            title=f"Update from {importing.names_of(self.files)}",
            author=author,
            doubts=self.doubts,
            warnings=self.boundaries.warnings,
            figures=[("Files not replaced", len(self.old) - len(self.matching.successors))],
            arguments={"start": reverse("exchange:update", args=[self.corpus.pk]), "files": []},
        )
        change_set.arguments["declared"] = declared_in(headers_of(self.files))
        return store(change_set, self._proposals(change_set))

    def _proposals(self, change_set: ChangeSet) -> Iterator[Proposal]:
        successors, stored = self.matching.successors, self.corpus.files().in_bulk()
        own = self._own_sentences()
        homes = {index: key for key, index in sorted(successors.items(), reverse=True)}
        rows = {
            i: stored[homes[i]] if i in homes else importing.proposed_file(change_set) for i in own
        }
        positions = lay_out(self.old, own, self.matching, {i: row.pk for i, row in rows.items()})
        untouched = len(self.matching.keys())
        for proposal in self._of_new_files(positions):
            untouched -= proposal.sentence_id is not None
            yield proposal
        yield from self._of_the_rest(positions)
        change_set.arguments["untouched"] = untouched
        for index, row in rows.items():
            trailer = self._leads[index] + self.files[index].trailer
            importing.propose_file(
                change_set, row, importing.columns_of(self.files[index], trailer)
            )
        for key in successors.keys() - homes.values():
            importing.propose_file(change_set, stored[key], {"removed": True})

    def _own_sentences(self) -> dict[int, list[Name]]:
        """A file whose sentences all stay in other files has nothing of its own to store."""
        own: dict[int, list[Name]] = {}
        for index, pairs in enumerate(self.matching.known):
            names: list[Name] = [
                known.key if known else (index, number)
                for number, known in enumerate(pairs, 1)
                if not self._stays_elsewhere(known)
            ]
            if names or not pairs or index in self.matching.successors.values():
                own[index] = names
        return own

    def _stays_elsewhere(self, known: Known | None) -> bool:
        if known is None or known.key in self._removed:
            return False
        return known.file not in self.matching.successors

    def _of_new_files(self, positions: dict[Name, Position]) -> Iterator[Proposal]:
        rules = self.corpus.rules
        records = numbered_records(self.files, self.progress, "Comparing")
        for batch in batched(self.boundaries.arrivals(records)):
            pairs = [self.matching.known[each.file][each.number - 1] for each in batch]
            stored = StoredSentence.objects.in_bulk([known.key for known in pairs if known])
            for (index, number, record, excerpt), known in zip(batch, pairs, strict=True):
                if known and self._stays_elsewhere(known):
                    self._leads[index] += record.lead
                    record = replace(detached(record), lead=stored[known.key].record.lead)
                else:
                    record = replace(record, lead=self._leads.pop(index, "") + record.lead)
                if known is None:
                    new = _addition(record, excerpt, positions[index, number], rules)
                    yield importing.propose_addition(new)
                    continue
                sentence, columns = stored[known.key], positions[known.key]._asdict()
                same_id = sentence.name == self.new[index].sentences[number - 1].id
                if same_id and _same_source(sentence, record, excerpt):
                    upstream = sentence.original
                else:
                    upstream = excerpt.original if excerpt else read_record(record)
                    columns["record_document"] = documents.encode_record(record)
                    if excerpt or sentence.excerpt:
                        columns["excerpt_document"] = excerpt and documents.encode_excerpt(excerpt)
                if proposal := propose_version(sentence, upstream, columns, rules):
                    yield proposal

    def _of_the_rest(self, positions: dict[Name, Position]) -> Iterator[Proposal]:
        """Those that upstream has removed, and those of other files that have to make room."""
        matched, successors = self.matching.keys(), self.matching.successors
        rules = self.corpus.rules
        others = (
            known for file in self.old for known in file.sentences if known.key not in matched
        )
        affected = (k for k in others if k.file in successors or k.place != positions[k.key].place)
        for batch in batched(affected):
            keys = [known.key for known in batch]
            stored, worked_on = StoredSentence.objects.in_bulk(keys), with_work(keys)
            for key, _, file, _ in batch:
                sentence, columns = stored[key], positions[key]._asdict()
                if file in successors:
                    yield propose_absence(sentence, columns, rules, has_work=key in worked_on)
                else:
                    yield propose_move(sentence, columns, rules)
            self.progress.advance(0)


def _addition(record: Record, excerpt: Excerpt | None, at: Position, rules: RuleSet) -> Write:
    tree = excerpt.original if excerpt else read_record(record)
    new = addition(documents.prepare_trees(rules, [record], [tree])[0], *at)
    if excerpt:
        new.columns |= {"excerpt_document": documents.encode_excerpt(excerpt), "edited": True}
    return new


def _same_source(sentence: StoredSentence, record: Record, excerpt: Excerpt | None) -> bool:
    if not (ours := sentence.excerpt) or not excerpt:
        return not ours and not excerpt and _same_text(sentence.record, record)
    records = [sentence.record, *ours.records], [record, *excerpt.records]
    return replace(ours, records=excerpt.records) == excerpt and all(map(_same_text, *records))


def _same_text(old: Record, new: Record) -> bool:
    return replace(old, file=new.file, number=new.number, line=new.line) == new


def _new_files(files: Sequence[TreeFile], progress: Progress) -> list[NewFile]:
    """Reads every sentence, so bad input is found before anything is stored."""
    new = [NewFile(file.name, []) for file in files]
    records = batched(numbered_records(files, progress, "Reading"))
    for identities in map_batches(documents.identities, records):
        for index, identity in identities:
            new[index].sentences.append(identity)
    return new


def _stored_files(corpus: Corpus) -> tuple[list[OldFile], list[Known]]:
    """And the sentences that earlier updates have removed."""
    files = {key: OldFile(key, name, []) for key, name in corpus.files().values_list("pk", "name")}
    removed: list[Known] = []
    columns = "pk", "name", "text", "file", "place", "removed", "original_document"
    rows = corpus.all_sentences.values_list(*columns).iterator()
    for key, name, text, file, place, is_removed, original in rows:
        words = documents.decode_tree(original).text if original else text
        known = Known(key, Identity(name, words), file, place)
        (removed if is_removed else files[file].sentences).append(known)
    for sentences in (removed, *(file.sentences for file in files.values())):
        sentences.sort(key=lambda known: known.place)
    return list(files.values()), removed
