"""Writing a stored corpus. What is left out is always reported."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO, NamedTuple

from conversion.formats import DEPENDENCY_FORMATS, TREE_FORMATS, TREE_WRITERS
from conversion.formats.base import Losses
from conversion.formats.conll.dialects import UD
from conversion.formats.writing import describe_losses
from conversion.progress import SILENT, Progress
from conversion.ud import require_ud, supports_ud
from treebrowser.corpora.change_sets.applying import whole
from treebrowser.corpora.models import Corpus
from treebrowser.exchange.choosing import Choice, LeftOut
from treebrowser.exchange.correction_exports import export_corrections
from treebrowser.exchange.dependency_exports import DependencyExport, converted_sentences
from treebrowser.exchange.spelling import Respell, respeller
from treebrowser.exchange.tree_exports import TreeExport


class Format(NamedTuple):
    title: str
    extension: str


CORRECTIONS = "corrections"
FORMATS = {
    **{name: Format(known.title, known.extension) for name, known in DEPENDENCY_FORMATS.items()},
    **{to: Format(TREE_FORMATS[to].title, TREE_FORMATS[to].extensions[0]) for to in TREE_WRITERS},
    CORRECTIONS: Format("Corrections, without the text", ".pl"),
}


def formats_of(corpus: Corpus) -> dict[str, Format]:
    has_ud = supports_ud(corpus.rules)
    return {to: known for to, known in FORMATS.items() if has_ud or to != UD.name}


@dataclass(frozen=True)
class ExportOptions:
    to: str
    reviewed_only: bool = False
    respell: Sequence[str] = ()  # kinds of normalisation
    per_file: bool = False  # a zip archive; only for tree formats
    with_proposed: bool = False

    @property
    def choice(self) -> Choice:
        return Choice(self.reviewed_only, self.with_proposed)


class Exported(NamedTuple):
    written: int
    left_out: list[LeftOut]


def export(
    corpus: Corpus, options: ExportOptions, out: IO[bytes], progress: Progress = SILENT
) -> Exported:
    """What a tree format cannot hold is noted in `progress`."""
    if options.to == UD.name:
        require_ud(corpus.rules)
    respell = respeller(corpus, options.respell, progress) if options.respell else None
    with whole(corpus, progress):
        if options.to in DEPENDENCY_FORMATS:
            return _export_dependencies(corpus, options, respell, out, progress)
        trees = TreeExport(corpus, options.choice, progress)
        withheld = options.choice.withheld_with_reasons(corpus)
        if options.to == CORRECTIONS:
            return Exported(export_corrections(corpus, trees.choice, out, progress), withheld)
        lost = trees.write_trees(options.to, out, per_file=options.per_file, respell=respell)
        for loss in describe_losses(lost, options.to):
            progress.note(loss)
        return Exported(corpus.sentence_count() - len(withheld), withheld)


def losses(corpus: Corpus, options: ExportOptions, limit: int) -> Losses:
    """What a tree format could not hold of the first `limit` sentences."""
    respell = respeller(corpus, options.respell, SILENT) if options.respell else None
    with whole(corpus), tempfile.TemporaryFile() as sample:
        trees = TreeExport(corpus, options.choice, SILENT)
        return trees.write_trees(
            options.to, sample, per_file=options.per_file, respell=respell, limit=limit
        )


def _export_dependencies(
    corpus: Corpus,
    options: ExportOptions,
    respell: Respell | None,
    out: IO[bytes],
    progress: Progress,
) -> Exported:
    rows = converted_sentences(corpus, options.choice)
    if respell:
        rows = (row if isinstance(row, LeftOut) else row.respelled(respell) for row in rows)
    progress.start("Exporting", total := corpus.sentence_count())
    left_out = DependencyExport.of(corpus).write(rows, {options.to: (out, progress)})
    return Exported(total - len(left_out), left_out)
