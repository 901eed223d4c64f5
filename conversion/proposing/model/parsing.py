"""Running a model's networks. This needs the extra `learning`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import astuple

from conversion.errors import InputError
from conversion.learning.inputs import Forms, Inputs, Reader
from conversion.learning.installation import encoder_name
from conversion.learning.network import ROW_LENGTH
from conversion.learning.parser import Parser
from conversion.learning.prediction import Prediction
from conversion.progress import Progress
from conversion.proposing.model.annotator import Annotator, Network
from conversion.trees.punctuation import pieces

_PLACES_TO_CUT = {".": 4, "!": 4, "?": 4, ";": 3, ":": 3, "-": 2, "–": 2, "—": 2, ",": 1}


class Parsed(NamedTuple):
    prediction: Prediction
    morphology: list[dict[str, float]]  # for each token its likeliest classes, or nothing


class Parsing:
    def __init__(self, annotator: Annotator, progress: Progress) -> None:
        self._annotator, self.reader = annotator, Reader(progress)
        if self.reader.version != annotator.parser.reader:
            raise InputError(
                f"the model was trained over the encoder “{annotator.origin.encoder}”, and "
                f"“{encoder_name()}” has other weights; set TREEBROWSER_ENCODER to the first, "
                "or train the model again"
            )

    def parse(self, sentences: Sequence[Forms]) -> list[Parsed]:
        """A sentence that is too long for the network is parsed in parts, each with its root."""
        parts = list(map(_parts, sentences))
        inputs = self.reader.read([part for own in parts for part in own])
        predictions = _predicted(self._annotator.parser, inputs)
        morphology = self._annotator.morphology
        inflections = _predicted(morphology, inputs) if morphology else None
        return [
            Parsed(
                _joined([next(predictions) for _ in own]),
                [classes for _ in own for classes in next(inflections).tags] if inflections else [],
            )
            for own in parts
        ]


def _predicted(network: Network, inputs: Inputs) -> Iterator[Prediction]:
    return iter(Parser(*astuple(network)).predict(inputs))


def _parts(forms: Forms) -> list[Forms]:
    spans = pieces(forms, ROW_LENGTH // 4 + 1, ROW_LENGTH, _PLACES_TO_CUT)
    return [forms[start:end] for start, end in spans]


def _joined(parts: list[Prediction]) -> Prediction:
    whole, *others = parts
    for part in others:
        start = len(whole.tags)
        whole.tags.extend(part.tags)
        whole.arcs.extend(
            {(head and head + start, label): score for (head, label), score in arcs.items()}
            for arcs in part.arcs
        )
    return whole
