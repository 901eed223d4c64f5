"""A Sentence as one line of discbracket: (VROOT (S (PPER-SB 0=Er) (VVFIN-HD 1=lacht)))."""

from itertools import repeat
from operator import ne

from msgspec.structs import replace

from conversion.formats.base import Losses, Record
from conversion.formats.brackets import spelling
from conversion.formats.brackets.dialects import DIALECTS
from conversion.formats.brackets.reader import read, tree_and_rest, written_words
from conversion.trees.hierarchy import Hierarchy
from conversion.trees.overrides import overrides
from conversion.trees.sentence import NO_VALUE, VIRTUAL_ROOT, Sentence

_RESPELLED = "values with spaces or the format's own symbols, which were respelled"


def render(sentence: Sentence, position: int, losses: Losses) -> str:
    losses["sentence ids, which became line numbers"] += sentence.id != f"s{position}"
    losses["node ids"] += len(sentence.tokens) + len(sentence.phrases)
    return _tree(sentence, VIRTUAL_ROOT, losses)


def patch(record: Record, original: Sentence, sentence: Sentence, losses: Losses) -> str:
    if len(sentence.tokens) == len(original.tokens):
        respelled = replace(record, text=patch_forms(record, sentence))
        if read(respelled) == sentence:
            return respelled.text
    root = "ROOT" if record.text[1:].lstrip().startswith("ROOT") else VIRTUAL_ROOT
    return _tree(sentence, root, losses) + tree_and_rest(record)[1]


def patch_forms(record: Record, sentence: Sentence) -> str:
    """The text, in either bracket format, with the sentence's forms in place of its own."""
    text, original = record.text, read(record)
    for position, (start, end) in sorted(written_words(record).items(), key=lambda w: -w[1][0]):
        if (form := sentence.tokens[position - 1].form) != original.tokens[position - 1].form:
            spelled = spelling.escaped(form, "#" if record.format == "discbracket" else "-")
            text = text[:start] + DIALECTS[record.context].quoted(spelled) + text[end:]
    return text


def _tree(sentence: Sentence, root: str, losses: Losses) -> str:
    tree = Hierarchy(sentence)
    names = _names(sentence, losses)
    written = {}
    for position, token in enumerate(sentence.tokens):
        form = spelling.escaped(token.form)
        if spelling.word(form, token.tag) != token.form:
            losses[_RESPELLED] += 1
        written[token.id] = f" ({names[token.id]} {position}={form})"
    for phrase in tree.bottom_up:
        if inside := "".join([written[child.id] for child in tree.children[phrase.id]]):
            written[phrase.id] = f" ({names[phrase.id]}{inside})"
        else:
            written[phrase.id] = ""
            losses["phrases without words"] += 1
    losses["edges of broken graphs"] += len(tree.cut) + len(sentence.stray_edges)
    _count_annotation(sentence, losses)
    return f"({root}{''.join([written[node.id] for node in tree.children[None]])})"


def _names(sentence: Sentence, losses: Losses) -> dict[str, str]:
    """Labels follow a hyphen, unless only a colon would keep the two parts apart."""
    meant = [(token.tag, token.label) for token in sentence.tokens]
    meant += [(phrase.category, phrase.label) for phrase in sentence.phrases]

    def spelled(separator: str) -> tuple[int, list[str]]:
        names = [spelling.join_name(symbol, label, separator) for symbol, label in meant]
        as_read = map(spelling.split_name, names, repeat(spelling.separator(names)))
        return sum(map(ne, as_read, meant)), names

    misread, names = spelled("-")
    if misread and (with_colons := spelled(":"))[0] < misread:
        misread, names = with_colons
    losses[_RESPELLED] += misread
    return dict(zip([node.id for node in sentence.nodes()], names, strict=True))


def _count_annotation(sentence: Sentence, losses: Losses) -> None:
    lemmas = morphs = overridden = attributes = heads = 0
    for token in sentence.tokens:
        lemmas += token.lemma not in (NO_VALUE, None, "")
        morphs += token.morph not in (NO_VALUE, "")
        if token.attributes:
            attributes += len(token.attributes)
            overridden += len(overrides(token))
    for phrase in sentence.phrases:
        attributes += len(phrase.attributes)
        heads += phrase.head is not None
    losses["lemmas"] += lemmas
    losses["morphology values"] += morphs
    losses["UD overrides"] += overridden
    losses["other attributes"] += attributes - overridden
    losses["secondary edges"] += len(sentence.secondary_edges)
    losses["manual heads"] += heads
    losses["permissions for several roots"] += sentence.roots_allowed
