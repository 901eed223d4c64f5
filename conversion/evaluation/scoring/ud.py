"""Scoring in Universal Dependencies as its official scorer does: words, UPOS and no subtypes.

Two sides may disagree on which tokens are contractions. So they are compared by their units:
the tokens, with each that has the form of a contraction taken apart.
"""

from collections.abc import Iterable, Sequence

from conversion.converter import convert
from conversion.evaluation.spelling.normalizer import bare_form
from conversion.formats.brackets.spelling import unescaped
from conversion.formats.conll.dialects import form_cells
from conversion.formats.conll.reader import MultiwordToken, multiword_tokens
from conversion.formats.conll.table import ABSENT, TokenTable, head_cells
from conversion.schemes.rules import RuleSet
from conversion.trees.overrides import RELATIONS
from conversion.trees.sentence import Sentence
from conversion.ud import split_contraction, to_ud

_UNITS = "UNITS"  # a column: a token's units stand at its first word, with spaces between them
_ALSO_WITH_TIGERS_ARCS = {"root", "punct", "dep", ABSENT}


def is_ud(tables: Sequence[TokenTable]) -> bool:
    """By the relations, or by the multiword tokens where a tagger gives none."""
    labels = [_universal(label).lower() for table in tables for label in table.labels]
    if telling := [label for label in labels if label not in _ALSO_WITH_TIGERS_ARCS]:
        return 2 * sum(label in RELATIONS for label in telling) > len(telling)
    return any(map(multiword_tokens, tables))


def converted_to_ud(sentence: Sentence, rules: RuleSet) -> TokenTable:
    conversion = convert(sentence, rules)
    ud = to_ud(sentence, rules, conversion)
    if ud.failures:  # only its words count, to find it in an output that has it
        tokens = form_cells(conversion.dependencies.tokens(sentence))
        forms = [part for token in tokens for part in _parts(token)]
        return with_units(TokenTable(sentence.id, {"FORM": forms}, fails=True))
    columns: dict[str, Sequence[str]] = {
        "FORM": [word.form for word in ud.words],
        "XPOS": [word.upos for word in ud.words],
        "HEAD": head_cells([word.head for word in ud.words]),
        "DEPREL": [_universal(word.relation) for word in ud.words],
    }
    return with_units(TokenTable(sentence.id, columns))


def scored_in_ud(read: TokenTable, part: TokenTable) -> TokenTable:
    """`part` is what would otherwise be scored of a sentence that was `read` from a file."""
    tags = read.column("UPOS") if "UPOS" in read.columns else part.tags
    part = part.with_columns(XPOS=tags, DEPREL=list(map(_universal, part.labels)))
    return with_units(part, multiword_tokens(read))


def with_units(table: TokenTable, multiword: Iterable[MultiwordToken] = ()) -> TokenTable:
    tokens = list(table.forms)
    for first, last, form, _ in multiword:
        if 0 < first < last <= len(tokens):
            tokens[first - 1 : last] = [form, *[""] * (last - first)]
    return table.with_columns(**{_UNITS: [" ".join(_parts(token)) for token in tokens]})


def units(table: TokenTable) -> Sequence[str]:
    """Outside UD, they are the forms."""
    return " ".join(table.columns[_UNITS]).split() if _UNITS in table.columns else table.forms


def on_gold_words(gold: TokenTable, output: TokenTable) -> TokenTable:
    """The output with a row for each gold word, which is empty where it lacks that word."""
    if _UNITS not in gold.columns or gold.forms == output.forms:
        return output
    rows = {word: row for row, word in enumerate(_identities(output))}
    found = [rows.get(word) for word in _identities(gold)]
    numbers = {0: 0} | {row + 1: at for at, row in enumerate(found, 1) if row is not None}
    heads = [numbers.get(-1 if head is None else head) for head in output.heads]
    given = {"XPOS": output.tags, "HEAD": head_cells(heads), "DEPREL": output.labels}
    columns = {
        name: [ABSENT if row is None else values[row] for row in found]
        for name, values in given.items()
    }
    return TokenTable(output.id, {"FORM": gold.forms, **columns})


def _identities(table: TokenTable) -> list[tuple[int, str]]:
    """Each word by its place among the units, and its form."""
    found, place, end = [], 0, 0
    for form, own in zip(table.forms, table.columns[_UNITS], strict=True):
        place = end if own else place + 1
        end += len(own.split())
        found.append((place, bare_form(unescaped(form))))
    return found


def _parts(token: str) -> Sequence[str]:
    return split_contraction(token) or [token]


def _universal(relation: str) -> str:
    return relation.partition(":")[0]
