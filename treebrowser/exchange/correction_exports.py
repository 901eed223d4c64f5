"""The corrections that lead from a corpus's imported sentences to its present ones."""

from collections import Counter
from collections.abc import Iterator
from typing import IO

from conversion.corrections.boundaries import Passage
from conversion.corrections.difference import is_expressible
from conversion.corrections.facts import SentenceKey
from conversion.corrections.writing import write_corrections
from conversion.parallel import batched
from conversion.progress import Progress
from conversion.trees.sentence import Sentence
from treebrowser.corpora.models import Corpus, StoredSentence
from treebrowser.corpora.passages import (
    excerpt_in,
    imported_ids,
    in_imported_order,
    stored_passages,
)
from treebrowser.exchange.choosing import Choice


def export_corrections(corpus: Corpus, choice: Choice, out: IO[bytes], progress: Progress) -> int:
    """Returns how many sentences it corrects. A split or join is in it if one of its parts is."""
    edited = corpus.sentences().filter(edited=True).exclude(pk__in=choice.withheld(corpus))
    wanted = dict(edited.exclude(pk__in=choice.as_imported(corpus)).values_list("pk", "name"))
    passages = stored_passages(corpus)
    keys = _Keys(corpus, {*wanted.values()}, passages)
    chosen = [
        Passage(keys.imported[p[0].pk], {keys.own[each.pk]: excerpt_in(each) for each in p})
        for p in passages
        if any(each.pk in wanted for each in p)
    ]
    changed = 0
    progress.start("Exporting", len(wanted))

    def changes() -> Iterator[tuple[SentenceKey, Sentence, Sentence]]:
        nonlocal changed
        for some in batched(wanted):
            for sentence in corpus.sentences().filter(pk__in=some).defer("record_document"):
                progress.advance()
                if sentence.kept:
                    progress.note(f"{sentence.name}: left out, as upstream has removed it")
                elif is_expressible(original := sentence.original, sentence.tree):
                    changed += 1
                    yield keys.own[sentence.pk], original, sentence.tree
                else:
                    cause = "no edits lead to its tree, which is from an older upstream version"
                    progress.note(f"{sentence.name}: left out, as {cause}")

    write_corrections(changes(), out, progress, chosen)
    return changed


class _Keys:
    """A sentence is named by its place among all that have its id. Split-off ones come last."""

    def __init__(
        self, corpus: Corpus, names: set[str], passages: list[list[StoredSentence]]
    ) -> None:
        self._seen = Counter[str]()
        names = names.union(*map(imported_ids, passages), *(map(str, p) for p in passages))
        self.imported = {
            sentences[0].pk: [*map(self._next, imported_ids(sentences))]
            for sentences in in_imported_order(corpus, names, passages)
        }
        self.own = {key: keys[0] for key, keys in self.imported.items()}
        self.own |= {each.pk: self._next(each.name) for p in passages for each in p[1:]}

    def _next(self, name: str) -> SentenceKey:
        self._seen[name] += 1
        return SentenceKey(name, self._seen[name])
