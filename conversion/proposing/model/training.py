"""Learning to annotate from trees."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import astuple, replace

from conversion.converter import Conversion, convert
from conversion.errors import InputError
from conversion.learning.installation import encoder_name, fetch_encoder
from conversion.learning.prediction import arcs_of
from conversion.plurals import counted
from conversion.progress import SILENT, Progress
from conversion.proposing.model import features
from conversion.proposing.model.annotator import Annotator, Network, Origin
from conversion.proposing.model.classifier import Classifier, Features
from conversion.proposing.model.groups import group_examples
from conversion.proposing.model.spines import Spines
from conversion.proposing.model.wordforms import Lemmas, inflected, inflection_class
from conversion.schemes.rules import RuleSet, Style
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.sentence import Sentence

MOST_SENTENCES = 7_000  # about the 120,000 words whose inputs take 220 MB
_FEWEST_CONVERTING = 0.5


def train(sentences: Iterable[Sentence], rules: RuleSet, progress: Progress = SILENT) -> Annotator:
    """From a sample, if there are very many. A failing sentence teaches the parser what it can."""
    # A further root is mostly a boundary in the wrong place, and the phrases below it are sound.
    rules = replace(rules, style=Style(several_roots=True))
    sample = _sample(sentence for sentence in sentences if sentence.tokens)
    trees = [(sentence, convert(sentence, rules)) for sentence in sample]
    sound = [(sentence, conversion) for sentence, conversion in trees if not conversion.failures]
    if not any(sentence.phrases for sentence, _ in sound):
        cause = f"no sentence with phrases converts by the rules “{rules.name}”"
        raise InputError(f"there is nothing to learn from: {cause}")
    if len(sound) < _FEWEST_CONVERTING * len(trees):
        raise InputError(
            f"only {len(sound):,} of {counted(len(trees), 'sentence')} convert by the rules "
            f"“{rules.name}”; are these the corpus's rules?"
        )
    parser, morphology = _networks(trees, progress)
    progress.start("Learning the phrases", 3 + bool(rules.transparent))
    spines = Spines.trained(sound, rules, progress)
    labels = Classifier.trained([e for sentence, _ in sound for e in _labels(sentence)], progress)
    groups = None
    if rules.transparent:
        examples = [example for tree in sound for example in group_examples(*tree, rules)]
        groups = Classifier.trained(examples, progress)
    categories = sorted({p.category for s, _ in sound for p in s.phrases} & rules.rankings.keys())
    guidelines = rules.scheme.guidelines
    origin = Origin(rules.name, guidelines, sorted(rules.flat), encoder_name(), categories)
    usual = _usual_morphology([sample[number] for number in inflected(sample)])
    return Annotator(
        len(sample), origin, parser, spines, labels, Lemmas.of(sample), morphology, usual, groups
    )


def _sample(sentences: Iterable[Sentence]) -> list[Sentence]:
    """In one pass, and in bounded memory."""
    sample: list[Sentence] = []
    chance = random.Random(0)
    for seen, sentence in enumerate(sentences, 1):
        if seen <= MOST_SENTENCES:
            sample.append(sentence)
        elif (place := chance.randrange(seen)) < MOST_SENTENCES:
            sample[place] = sentence
    return sample


def _networks(
    trees: Sequence[tuple[Sentence, Conversion]], progress: Progress
) -> tuple[Network, Network | None]:
    """The parser, and the tagger for morphology."""
    fetch_encoder(progress)  # it says so if the libraries below are missing
    from conversion.learning import training
    from conversion.learning.inputs import Reader
    from conversion.learning.parser import joined

    reader, sentences = Reader(progress), [sentence for sentence, _ in trees]
    progress.start("Encoding the words", len(trees))
    inputs = reader.read([[token.form for token in s.tokens] for s in sentences], progress)
    arcs = [arcs_of(*tree) for tree in trees]

    def trained(tags: Iterable[list[str]], parts: Sequence[Sequence[int]]) -> Network:
        annotations = list(map(training.Annotation, tags, arcs))
        return Network(*astuple(joined(training.train(inputs, annotations, parts, progress))))

    # Two train as quickly as one, each on its core, and they vote.
    parser = trained(([t.tag for t in s.tokens] for s in sentences), [range(len(trees))] * 2)
    classes = (list(map(inflection_class, sentence.tokens)) for sentence in sentences)
    part = inflected(sentences)
    return parser, trained(classes, [part]) if part else None


def _labels(sentence: Sentence) -> Iterator[tuple[Features, str]]:
    tree = Hierarchy(sentence)
    for phrase in tree.bottom_up:
        labels = [child.label for child in tree.children[phrase.id]]
        yield from zip(features.of_children(tree, phrase), labels, strict=True)


def _usual_morphology(sentences: Sequence[Sentence]) -> dict[str, str]:
    counts = Counter((t.tag, inflection_class(t)) for s in sentences for t in s.tokens)
    return {tag: name for (tag, name), _ in reversed(counts.most_common())}
