"""A full-form lexicon: on each line a form, and after it the tags that the form can have.

Whatever else stands on the line, such as lemmas, is passed over. So a TreeTagger lexicon, a
list of form, lemma and tag, and a UDPipe dictionary are all read as they are.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

from conversion.errors import InputError
from conversion.evaluation.spelling.normalizer import bare_form
from conversion.files.sources import Source
from conversion.formats.conll.table import TokenTable
from conversion.formats.spreadsheets import read_rows
from conversion.limits import MAX_LEXICON_BYTES
from conversion.plurals import counted
from conversion.progress import Progress

Lexicon = list[tuple[str, str]]
_BETWEEN_TAGS = re.compile(r"[\s|;]|(?<!\$),")


def read_lexicon(
    sources: Sequence[Source],
    training: Sequence[TokenTable],
    tests: Iterable[Sequence[TokenTable]],
    encoding: str | None,
    progress: Progress,
) -> Lexicon:
    """The entries that a tagger would look up. Millions of others would only slow it down."""
    tags = {tag for sentence in training for tag in sentence.tags}
    forms = {form for sentence in chain(training, *tests) for form in sentence.forms}
    wanted, entries, count = set(map(bare_form, forms)), set(), 0
    for source in sources:
        for _, (form, *rest) in read_rows(source, encoding, MAX_LEXICON_BYTES):
            its_tags = tags.intersection(_BETWEEN_TAGS.split(" ".join(rest)))
            count += len(its_tags)
            if bare_form(form) in wanted:
                entries |= {(form, tag) for tag in its_tags}
    names = ", ".join(source.name for source in sources)
    if not count:
        cause = "no line of the lexicon has a form, and after it a tag of the training data"
        raise InputError(cause, names)
    size = counted(count, "entry,entries")
    progress.note(f"{names}: {size}, of which {len(entries):,} concern these texts")
    return sorted(entries)
