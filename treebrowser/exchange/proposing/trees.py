"""Proposing trees for an upload, and anew for the sentences that nobody has touched."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import msgspec
from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from msgspec.structs import replace

from conversion.files.sources import Source
from conversion.files.spooling import spooled
from conversion.formats import TREE_FORMATS
from conversion.formats.base import Losses
from conversion.formats.reading import TreeFile, read_record
from conversion.formats.tigerxml.ids import xml_id
from conversion.formats.tigerxml.writer import render
from conversion.parallel import batched
from conversion.plurals import counted
from conversion.progress import Progress
from conversion.proposing import Annotator, Given, Proposed, propose, read_givens
from conversion.schemes.rules import RuleSet
from conversion.trees.cutting import next_free_id
from treebrowser.corpora import documents
from treebrowser.corpora.change_sets.applying import wait_until_whole
from treebrowser.corpora.changes import commit
from treebrowser.corpora.models import Action, Corpus, StoredSentence
from treebrowser.corpora.revisions import locked
from treebrowser.corpora.steps import Step
from treebrowser.editor.models import Claim
from treebrowser.jobs.publishing import confirm_job
from treebrowser.review.models import Note

_FORMAT = "tigerxml"  # it holds any tree
# It declares no values: the scheme is not the parser's to extend, and later trees may use others.
_HEADER, _TRAILER = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<corpus id="text">\n<body>\n',
    "</body>\n</corpus>\n",
)
_PROPOSED_ANEW = "The parser proposed it anew"
_MOST_NOTED = 10
_WRITTEN_AT_ONCE = 50  # they are converted under the corpus's lock

_NewTree = tuple[str, dict[str, Any]]  # as a record's text, and its columns


class ProposedFiles(NamedTuple):
    files: list[TreeFile]
    columns: list[dict[str, Any]]  # of each sentence, beside those that every import sets


class Proposer(NamedTuple):
    rules: RuleSet
    annotator: Annotator | None
    progress: Progress

    def write_files(
        self, sources: Sequence[Source], encoding: str | None, corpus: Corpus | None, folder: Path
    ) -> ProposedFiles:
        """A tree file for each source, which is then imported as any other."""
        made, ids, changed = ProposedFiles([], []), _Ids(corpus), list[str]()
        for number, source in enumerate(sources):
            givens = ids.name(read_givens([source], self.rules, encoding, self.progress))
            with (path := folder / f"proposed-{number}.xml").open("w", encoding="utf-8") as out:
                out.write(_HEADER)
                for given, proposed in self._with_trees(givens):
                    out.write(_written(proposed) + "\n")
                    made.columns.append(_columns(given, proposed))
                    changed += [f"{given.id}: {proposed.changed}"] * bool(proposed.changed)
                out.write(_TRAILER)
            name = PurePosixPath(source.name.removesuffix(".gz"))
            written = Source(f"{name.parent / name.stem}.xml", path, path.stat().st_size)
            made.files.append(TreeFile(written, TREE_FORMATS[_FORMAT], "utf-8"))
        for note in changed[:_MOST_NOTED]:
            self.progress.note(note)
        if more := len(changed[_MOST_NOTED:]):
            where = counted(more, "more sentence")
            self.progress.note(f"Some of the input had to give way in {where}.")
        return made

    def propose_anew(self, corpus: Corpus, author: User | None) -> int:
        """Returns how many trees changed. People may go on working meanwhile."""
        self.progress.start("Proposing trees", total := untouched(corpus).count())
        changed = 0
        with spooled(self._new_trees(corpus)) as new:  # so that cancelling changes no tree
            confirm_job(irrevocably=True)
            self.progress.start("Storing", total)
            for trees in map(dict, batched(new, _WRITTEN_AT_ONCE)):
                wait_until_whole(corpus, self.progress)
                changed += _write_if_untouched(corpus, trees, author)
                self.progress.advance(len(trees))
        return changed

    def _new_trees(self, corpus: Corpus) -> Iterator[tuple[int, _NewTree]]:
        for keys in batched(list(untouched(corpus).values_list("pk", flat=True))):
            rows = StoredSentence.objects.filter(pk__in=keys, parse_document__isnull=False)
            givens = {row.pk: _given_of(row) for row in rows.only("parse_document")}
            for key, (given, new) in zip(givens, self._with_trees(givens.values()), strict=True):
                yield key, (_written(new), _columns(given, new))

    def _with_trees(self, givens: Iterable[Given]) -> Iterator[tuple[Given, Proposed]]:
        ahead, behind = tee(givens)
        return zip(behind, propose(ahead, self.rules, self.annotator, self.progress), strict=True)


def untouched(corpus: Corpus) -> QuerySet[StoredSentence]:
    """The proposed sentences that nobody has changed, or said or decided anything about."""
    own = {"sentence": OuterRef("pk")}
    return corpus.proposed_sentences().filter(
        ~Exists(Action.objects.filter(**own).exclude(note=_PROPOSED_ANEW)),
        ~Exists(Note.objects.filter(**own).exclude(kind=Note.Kind.ASSIGN)),
        parse_document__isnull=False,
    )


class _Ids:
    """Ids that the input has are kept where they are free. The others continue the corpus's."""

    def __init__(self, corpus: Corpus | None) -> None:
        self._taken = set(corpus.all_sentences.values_list("name", flat=True) if corpus else ())
        last = corpus and corpus.sentences().values_list("name", flat=True).last()
        self._next = next_free_id(last or "s0", self._taken)

    def name(self, givens: Iterable[Given]) -> Iterator[Given]:
        continues = bool(self._taken)
        for number, given in enumerate(givens, 1):
            name = xml_id(given.id)
            if name in self._taken or (continues and name == f"s{number}"):
                while (name := xml_id(self._next)) in self._taken:
                    self._next = next_free_id(self._next, ())
            self._taken.add(name)
            yield given if name == given.id else given.named(name)


def _written(proposed: Proposed) -> str:
    return render(proposed.sentence, 1, Losses())


def _columns(given: Given, proposed: Proposed) -> dict[str, Any]:
    """A sentence is as sure as its least sure node."""
    parse = documents.Parse(msgspec.Raw(documents.encode(given)), proposed.certainty)
    certainty = min(proposed.certainty.values())
    return {"proposed": True, "certainty": certainty, "parse_document": documents.encode(parse)}


def _given_of(sentence: StoredSentence) -> Given:
    assert sentence.parse
    return msgspec.msgpack.decode(sentence.parse.given, type=Given)


def _step(sentence: StoredSentence, text: str, columns: dict[str, Any]) -> Step:
    """The new tree takes the original's place, as one of a new upstream version would."""
    record = replace(sentence.record, format=_FORMAT, text=text)
    if (tree := read_record(record)) == sentence.tree:
        return Step(sentence, None, tree, columns=columns)
    columns["record_document"] = documents.encode_record(record)
    kind = Action.Kind.UPDATE
    return Step(sentence, kind, tree, note=_PROPOSED_ANEW, original=tree, columns=columns)


def _write_if_untouched(corpus: Corpus, trees: dict[int, _NewTree], author: User | None) -> int:
    """Nor does a tree change while someone else has it open."""
    with locked(corpus) as latest:
        claims = Claim.objects.filter(sentence__in=trees, until__gt=timezone.now())
        held = claims.exclude(user=author).values("sentence")
        free = untouched(latest).filter(pk__in=trees).exclude(pk__in=held).order_by()
        steps = [_step(sentence, *trees[sentence.pk]) for sentence in free]
        commit(latest, steps, author)
    return sum(bool(step.kind) for step in steps)
