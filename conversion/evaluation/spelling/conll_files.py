"""A CoNLL file with normalised forms, and all else as it was."""

import re
from typing import IO

from msgspec.structs import replace

from conversion.evaluation.inputs import conll_sentences
from conversion.evaluation.spelling.normalizer import Normalizer, changed_forms
from conversion.evaluation.spelling.summary import Summary
from conversion.evaluation.words import in_stts
from conversion.formats.conll.reader import ConllFile, cells, multiword_tokens
from conversion.formats.conll.table import TokenTable
from conversion.formats.conll.writer import format_table, in_layout_of
from conversion.progress import Progress

_TEXT_COMMENT = re.compile(r"#\s*text\s*=")


def normalize_conll(
    file: ConllFile, normalizer: Normalizer, out: IO[bytes], progress: Progress
) -> Summary:
    """Writes UTF-8, as the file's own encoding may have no umlauts."""
    summary = Summary()
    for table in conll_sentences(file, progress):
        text, written = in_stts(table), "\n".join(table.origin.lines) + "\n"
        if changes := normalizer.changes(text):
            summary.add(text, changes)
            forms = changed_forms(text, changes)
            origin = replace(table.origin, lines=_other_lines(text, forms, normalizer))
            written = format_table(replace(table.with_columns(FORM=forms), origin=origin))
        out.write((table.origin.lead + written).replace("\n", file.newline).encode())
    out.write(file.trailer.replace("\n", file.newline).encode())
    return summary


def _other_lines(text: TokenTable, forms: list[str], normalizer: Normalizer) -> list[str]:
    """The lines, with multiword tokens and the text comment made to agree with `forms`."""
    lines, token_lines = list(text.origin.lines), text.origin.token_lines
    column = list(text.columns).index("FORM")
    multiword = {token.first - 1: token for token in multiword_tokens(text)}
    surface = []  # the old and new form of each token of the running text
    covered = 0  # by a multiword token, such as "fuers" for "fuer das"
    for index, (old, new) in enumerate(zip(text.forms, forms, strict=True)):
        if token := multiword.get(index):
            row, covered = cells(lines[token.line]), token.last
            if change := normalizer.word_change(text, index, token.form):
                row[column] = change.form
            surface.append((token.form, row[column]))
            lines[token.line] = in_layout_of(lines[token.line], row)
        if index >= covered:
            surface.append((old, new))
    for at in range(token_lines[0]):
        if comment := _TEXT_COMMENT.match(lines[at]):
            lines[at] = _running_text(lines[at], comment.end(), surface)
    return lines


def _running_text(line: str, start: int, surface: list[tuple[str, str]]) -> str:
    """CoNLL-U demands that the text comment agrees with the forms."""
    pieces = [line[:start]]
    for old, new in surface:
        if (found := line.find(old, start)) >= 0:
            pieces += [line[start:found], new]
            start = found + len(old)
    return "".join(pieces) + line[start:]
