"""All that touches UDPipe. Each function trains one model, applies it, and discards it.

They run in processes of their own: see `tasks`.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from tempfile import TemporaryFile
from typing import Any

from conversion.errors import InputError
from conversion.formats.conll.table import TokenTable, head_cells
from conversion.formats.conll.universal import UNIVERSAL_TAGS, upos

INSTALL_HINT = (
    "The baseline needs UDPipe, which is not installed. Install it with: pip install ufal.udpipe"
)
_ROOT = "root"  # UDPipe insists on this label where a sentence must have a single root
_TAGGER = "use_lemma=0;provide_lemma=0;use_feats=0;provide_feats=0;guesser_enrich_dictionary=6"
# The swap system can build the crossing arcs that German has.
_PARSER = (
    "transition_system=swap;embedding_xpostag=20;embedding_feats=0;"
    "hidden_layer=100;structured_interval=0"
)


def is_installed() -> bool:
    return find_spec("ufal") is not None and find_spec("ufal.udpipe") is not None


def tag(
    training: Sequence[TokenTable],
    lexicon: Iterable[tuple[str, str]],
    iterations: int,
    inputs: Sequence[TokenTable],
) -> list[TokenTable]:
    entries = "".join(f"{form}\t_\t{_coarse(t)}\t{t}\t_\n" for form, t in lexicon)
    with _as_file(entries.encode()) as file:
        options = f"{_TAGGER};iterations={iterations}" + f";dictionary_file={file}" * bool(entries)
        model = _train([_sentence(parse, tags=True) for parse in training], tagger=options)
    tagged = []
    for parse in inputs:
        model.tag(sentence := _sentence(parse, tags=False), "")
        tagged.append(parse.with_columns(XPOS=[word.xpostag for word in sentence.words][1:]))
    return tagged


def parse(
    training: Sequence[TokenTable], iterations: int, inputs: Sequence[TokenTable]
) -> list[TokenTable]:
    root_labels = [label for p in training for label, head in _arcs(p) if head == 0]
    root_label = max(sorted(set(root_labels)), key=root_labels.count)
    sentences = [_sentence(gold, tags=True) for gold in training]
    for sentence, gold in zip(sentences, training, strict=True):
        for number, (label, head) in enumerate(_arcs(gold), 1):
            # The prefix keeps a treebank's own labels apart from UDPipe's for the root.
            sentence.setHead(number, head, f":{label}" if head else _ROOT)
    single_root = int(len(root_labels) == len(training))
    model = _train(sentences, parser=f"{_PARSER};iterations={iterations};single_root={single_root}")
    parsed = []
    for given in inputs:
        model.parse(sentence := _sentence(given, tags=True), "")
        words = list(sentence.words)[1:]
        labels = [root_label if word.deprel == _ROOT else word.deprel[1:] for word in words]
        heads = head_cells([word.head for word in words])
        parsed.append(given.with_columns(HEAD=heads, DEPREL=labels))
    return parsed


def _arcs(parse: TokenTable) -> Iterable[tuple[str, int | None]]:
    return zip(parse.labels, parse.heads, strict=True)


def _coarse(tag: str) -> str:
    return tag if tag in UNIVERSAL_TAGS else upos(tag)


def _sentence(parse: TokenTable, *, tags: bool) -> Any:
    from ufal import udpipe

    sentence = udpipe.Sentence()
    for form, its_tag in zip(parse.forms, parse.tags, strict=True):
        word = sentence.addWord(form)
        if tags:
            word.upostag, word.xpostag = _coarse(its_tag), its_tag
    return sentence


def _train(sentences: list[Any], tagger: str = "none", parser: str = "none") -> Any:
    from ufal import udpipe

    training, error = udpipe.Sentences(), udpipe.ProcessingError()
    for sentence in sentences:
        training.append(sentence)
    method, held_out, tokenizer = "morphodita_parsito", udpipe.Sentences(), "none"
    trained = udpipe.Trainer.train(method, training, held_out, tokenizer, tagger, parser, error)
    if error.occurred():
        raise InputError(f"UDPipe cannot train on this data: {error.message}")
    with _as_file(trained) as file:
        return udpipe.Model.load(file)


@contextmanager
def _as_file(content: bytes) -> Iterator[str]:
    """UDPipe reads only from paths. This file has no name, so not even a kill leaves it behind."""
    with TemporaryFile() as file:
        file.write(content)
        file.seek(0)
        yield f"/dev/fd/{file.fileno()}"
