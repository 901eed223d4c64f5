"""Better tags than a small training set teaches, from the extra `learning`."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain

import msgspec

from conversion.formats.conll.table import TokenTable
from conversion.learning import installation
from conversion.progress import Progress


def train_tagger(sentences: Sequence[TokenTable], seed: int, progress: Progress) -> bytes:
    """The parser of the thorough audit, which here learns tags alone."""
    installation.fetch_encoder(progress)
    from conversion.learning.inputs import Reader
    from conversion.learning.training import Annotation, train

    progress.start("Encoding the words", len(sentences))
    inputs = Reader().read([sentence.forms for sentence in sentences], progress)
    annotations = [Annotation(s.tags, [None] * len(s.tags)) for s in sentences]
    (tagger,) = train(inputs, annotations, [range(len(sentences))], progress, seed)
    return msgspec.msgpack.encode(tagger)


class PretrainedTagger:
    """The one that `train_tagger` made, or else HanTa. Either is loaded when it is first asked."""

    def __init__(self, trained: bytes, progress: Progress) -> None:
        self._trained, self._progress = trained, progress

    def guesses(self, sentences: Sequence[TokenTable]) -> Iterable[str]:
        return self._tag([sentence.forms for sentence in sentences])

    @cached_property
    def _tag(self) -> Callable[[list[Sequence[str]]], Iterable[str]]:
        if not self._trained:
            from conversion.learning.lexicon import Lexicon

            lexicon = Lexicon()
            return lambda forms: chain.from_iterable(map(lexicon.stts_tags, forms))
        installation.fetch_encoder(self._progress)
        from conversion.learning.inputs import Reader
        from conversion.learning.parser import Parser

        reader, tagger = Reader(), msgspec.msgpack.decode(self._trained, type=Parser)
        return lambda forms: (
            next(iter(likely))
            for prediction in tagger.predict(reader.read(forms))
            for likely in prediction.tags
        )
