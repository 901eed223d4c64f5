"""CoNLL of any dialect, with whichever of its cells are filled."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from msgspec.structs import asdict, replace

from conversion.converter.result import EMPTY_FORM
from conversion.evaluation.scoring.styles import have_stand_in_heads, tiger_label
from conversion.evaluation.scoring.ud import is_ud
from conversion.formats.conll.table import ABSENT, TokenTable
from conversion.formats.conll.universal import UNIVERSAL_TAGS, tiger_features
from conversion.progress import Progress
from conversion.proposing.given import OPEN, Given
from conversion.proposing.reading.styles import shown_style
from conversion.proposing.reading.words import with_contractions, without_spaces
from conversion.schemes.rules import EMPTY_TAG, RuleSet
from conversion.schemes.scheme import Scheme
from conversion.trees.morphology import parse_morph
from conversion.trees.sentence import NO_VALUE, Sentence, Token

_SENTENCES_THAT_SHOW_THE_STYLE = 200
_UD = (
    "these are Universal Dependencies, where content words are the heads. The head rules make "
    "prepositions and auxiliaries heads, so no tree converts back to them. Empty the columns HEAD "
    "and DEPREL to have the words parsed anew"
)
_ATTRIBUTE_NAME = re.compile(r"[a-z][a-z0-9_]*")
_RESERVED = ("id", "word", "lemma", "pos")  # TIGER-XML has these attributes already


def read_tables(read: Iterable[TokenTable], rules: RuleSet, progress: Progress) -> Iterator[Given]:
    spaced = map(_with_predicted_cells, read)
    tables = (with_contractions(table) for table in map(without_spaces, spaced) if table.forms)
    first = list(islice(tables, _SENTENCES_THAT_SHOW_THE_STYLE))
    file = first[0].origin.file if first else ""
    if without_heads := have_stand_in_heads(first):
        progress.note(f"{file}: the heads only fill their column, as a tagger's do.")
    tags = {tag for table in first for tag in table.tags} - {ABSENT}
    is_universal = tags <= UNIVERSAL_TAGS and not tags <= {"ADV", *rules.scheme.tags}
    if is_universal:
        progress.note(f"{file}: the tags are universal ones, and give way to the scheme's.")
    _refuse_ud(first)
    shown = [_given(table, rules.scheme, False, False) for table in first]
    if foreign := _foreign_labels(shown, rules.scheme):
        progress.note(
            f"{file}: most labels, such as {foreign}, are not those of the {rules.name} "
            "rules. They are kept, and the phrases will be poor."
        )
    style = shown_style(shown, rules)
    own, usual = asdict(style), asdict(rules.style)
    if others := [f"{name} “{own[name]}”" for name in own if own[name] != usual[name]]:
        progress.note(
            f"{file}: the dependencies have {' and '.join(others)}; "
            "convert the trees in that style to get the same again."
        )
    for table in chain(first, tables):
        if any(":" in label or label == "nsubj" for label in table.labels):  # a file of both kinds
            _refuse_ud([table])
        given = _given(table, rules.scheme, without_heads, is_universal)
        if not given.tokens:
            raise table.error("the sentence has no words")
        yield replace(given, style=style) if given.heads else given


def _refuse_ud(tables: Sequence[TokenTable]) -> None:
    if (labelled := [table for table in tables if table.has("DEPREL")]) and is_ud(labelled):
        raise labelled[0].error(_UD)


def _foreign_labels(givens: Sequence[Given], scheme: Scheme) -> str:
    """The commonest, if the file seems to follow other guidelines."""
    labels = [t.label for given in givens for t in given.tokens if t.label not in (OPEN, NO_VALUE)]
    foreign = Counter(label for label in labels if not scheme.allows("labels", label))
    if 2 * foreign.total() <= len(labels):
        return ""
    return " and ".join(label for label, _ in foreign.most_common(2))


def _with_predicted_cells(table: TokenTable) -> TokenTable:
    """CoNLL-2009 has each column twice. A parser's value fills a cell that has no other."""
    pairs = {"LEMMA": "PLEMMA", "XPOS": "PPOS", "FEATS": "PFEAT", "HEAD": "PHEAD"}
    merged = {
        gold: [
            value if value not in (ABSENT, "-1") else other
            for value, other in zip(table.column(gold), table.column(predicted), strict=True)
        ]
        for gold, predicted in (pairs | {"DEPREL": "PDEPREL"}).items()
        if table.has(predicted)
    }
    return table.with_columns(**merged)


def _given(table: TokenTable, scheme: Scheme, without_heads: bool, is_universal: bool) -> Given:
    """Without an id, if the file gives it none."""
    heads = [None] * len(table.forms) if without_heads else table.heads
    heads = [0 if head == own else head for own, head in enumerate(heads, 1)]  # as spaCy has roots
    rows = zip(table.forms, table.tags, table.labels, table.lemmas, heads, strict=True)
    features, tokens = table.column("FEATS"), []
    for n, (form, tag, label, lemma, head) in enumerate(rows):
        morph, attributes = _morphology(features[n])
        if form == EMPTY_FORM:
            tag = EMPTY_TAG
        elif (
            tag == ABSENT
            or is_universal
            or (tag in UNIVERSAL_TAGS and not scheme.allows("tags", tag))
        ):
            tag = OPEN
        label = NO_VALUE if head == 0 else _label(label, scheme)
        known = None if lemma == ABSENT else lemma
        tokens.append(Token("", form, tag, None, label, known, morph, attributes))
    order = sorted(range(len(tokens)), key=lambda n: tokens[n].tag == EMPTY_TAG)
    numbers = {None: None, 0: 0} | {old + 1: new for new, old in enumerate(order, 1)}
    name = table.id if _has_id(table) else ""
    named = [replace(tokens[old], id=f"{name}_{new}") for new, old in enumerate(order, 1)]
    if all(head is None for head in heads):
        return Given(Sentence(name, tuple(t for t in named if t.tag != EMPTY_TAG)))
    return Given(Sentence(name, tuple(named)), tuple(numbers[heads[old]] for old in order))


def _has_id(table: TokenTable) -> bool:
    comments = table.origin.lines[: table.origin.token_lines[0]]
    return "_" in table.columns.get("ID", [""])[0] or any("sent_id" in line for line in comments)


def _label(written: str, scheme: Scheme) -> str:
    if written == ABSENT:
        return OPEN
    if written in scheme.labels:
        return written
    if written == "dep" and "-" in scheme.labels:  # CoNLL-U has one name for - and --
        return "-"
    label = tiger_label(written)
    return label if label == NO_VALUE or written.islower() else written


def _morphology(cell: str) -> tuple[str, dict[str, str]]:
    """A token's string and attributes, from case=nom, Case=Nom, morph=nom.sg or Nom.Sg."""
    if cell == ABSENT:
        return NO_VALUE, {}
    if "=" not in cell:
        return cell, {}
    pairs = (pair.partition("=") for pair in cell.split("|"))
    features = tiger_features({name: value for name, _, value in pairs if value})
    morph = features.pop("morph", NO_VALUE)
    if parse_morph(morph.title()) == parse_morph(morph) != ():  # our exports write it small
        morph = morph.title()
    usable = filter(_ATTRIBUTE_NAME.fullmatch, features)
    return morph, {name: features[name] for name in usable if name not in _RESERVED}
