"""A Sentence as export format: afresh in version 4, or as changes to the lines that it had."""

import re
from itertools import count

from conversion.formats.base import Losses, Record, line_end
from conversion.formats.export.lines import (
    FIRST_PHRASE,
    LINE,
    Row,
    notes,
    opening,
    read_rows,
    renoted,
    split_comment,
    with_notes,
    with_number,
)
from conversion.formats.export.reader import is_virtual_root, sentence_id
from conversion.trees import morphology, overrides
from conversion.trees.sentence import NO_VALUE, Node, Phrase, Sentence, Token

_PHRASE_NUMBERS = frozenset(map(str, range(FIRST_PHRASE, 1000)))
_NUMBERED = re.compile(r"s(\d+)", re.ASCII)
_UNWRITABLE = re.compile(r"\s|^$|^(?=%%|#[BE]OS$|#[5-9]\d\d$)")


def render(sentence: Sentence, position: int, losses: Losses) -> str:
    numbered = _NUMBERED.fullmatch(sentence.id)
    number = numbered[1] if numbered else position
    noted = {} if numbered else {"id": sentence.id}
    noted |= {"roots": "several"} if sentence.roots_allowed else {}
    columns = _Columns(sentence, {}, has_lemma=True)
    lines = [f"#BOS {number} 0 0 0{with_notes('', noted)}"]
    for node in sentence.nodes():
        lines.append(_line(node, columns.fields(node), columns.notes(node), losses))
        if node.attributes:
            losses["other attributes"] += _other_attributes(node)
    columns.count_losses(losses)
    return "\n".join([*lines, f"#EOS {number}"])


def patch(record: Record, original: Sentence, sentence: Sentence, losses: Losses) -> str:
    lines: list[str] = LINE.findall(record.text)[:-1]
    if is_split_off := original.id != sentence_id(record):
        _set_id(lines, sentence.id)
    all_rows = read_rows(record)
    in_order = sorted(all_rows, key=lambda row: row.is_phrase)
    real = [row for row in in_order if not is_virtual_root(row)]
    rows = {node.id: row for node, row in zip(original.nodes(), real, strict=True)}
    has_lemma = all_rows[0].has_lemma if all_rows else True
    numbers = {id_: row.fields[0][1:] for id_, row in rows.items() if row.is_phrase}
    numbers |= {f" {row.index}": row.fields[0][1:] for row in all_rows if is_virtual_root(row)}
    before = _Columns(original, numbers, has_lemma)
    kept = {id_: number for id_, number in numbers.items() if id_ not in original.renamed}
    if is_split_off:
        kept = {id_: number for id_, number in kept.items() if id_ not in rows}
    after = _Columns(sentence, kept, has_lemma)
    old = {node.id: node for node in original.nodes()}

    # Each place holds the line that was there, if it stays, and the new ones that follow it.
    places = [[line] for line in lines]
    for row in real:
        places[row.index] = []
    place = 0
    for node in sentence.nodes():
        fields, noted = after.fields(node), after.notes(node)
        if node.id in rows:
            row, was = rows[node.id], before.fields(old[node.id])
            place, line = row.index, lines[row.index]
            if fields != was or noted != notes(row.comment) or node.id in original.renamed:
                line = _changed_line(line, row, node, was, fields, noted, losses)
        else:
            if isinstance(node, Phrase):
                place = len(lines) - 2
            line = _line(node, fields, noted, losses) + line_end(record.text)
        places[place].append(line)
    if sentence.roots_allowed != original.roots_allowed:
        places[0][0] = renoted(lines[0], roots="several" if sentence.roots_allowed else None)
    after.count_losses(losses)
    return "".join(line for place_lines in places for line in place_lines)


def _set_id(lines: list[str], name: str) -> None:
    if "id" in notes(opening(lines[0])[1]):
        lines[0] = renoted(lines[0], id=name)
    else:
        number = numbered[1] if (numbered := _NUMBERED.fullmatch(name)) else name
        lines[0], lines[-1] = with_number(lines[0], number), with_number(lines[-1], number)


class _Columns:
    """Each node's fields. Words are numbered by position, and phrases keep theirs if they can."""

    def __init__(self, sentence: Sentence, numbers: dict[str, str], has_lemma: bool) -> None:
        self.sentence, self.has_lemma = sentence, has_lemma
        self.prefix = f"{sentence.id}_"
        self.numbers = {token.id: str(n) for n, token in enumerate(sentence.tokens, 1)}
        self._number_phrases(numbers)
        self.secondary: dict[str, list[str]] = {}
        self.edges_written = 0
        for edge in sentence.secondary_edges:
            if edge.child in self.numbers and (parent := self._number(edge.parent)):
                self.secondary.setdefault(edge.child, []).extend([edge.label, parent])
                self.edges_written += 1
        # A row has room for an edge from a missing parent, if it has no real one.
        loose = {n.id for n in sentence.nodes() if n.parent is None} if sentence.stray_edges else ()
        self.missing_parents = {
            edge.child: number
            for edge in sentence.stray_edges
            if edge.child in loose and (number := self._number(edge.parent))
        }

    def fields(self, node: Node) -> list[str]:
        numbers, id_ = self.numbers, node.id
        parent = numbers[node.parent] if node.parent else self.missing_parents.get(id_, "0")
        if isinstance(node, Token):
            morph = morphology.written(node)
            fields = [node.form, node.lemma or NO_VALUE, node.tag, morph, node.label, parent]
        else:
            fields = [numbers[id_], NO_VALUE, node.category, NO_VALUE, node.label, parent]
        if not self.has_lemma:
            del fields[1]
        return fields + self.secondary[id_] if id_ in self.secondary else fields

    def notes(self, node: Node) -> dict[str, str]:
        if isinstance(node, Token):
            noted = {} if self.has_lemma or node.lemma is None else {"lemma": node.lemma}
            if node.attributes and overrides.overrides(node):
                head = self.numbers.get(node.attributes.get(overrides.HEAD, ""))
                noted |= overrides.overrides(overrides.with_override(node, overrides.HEAD, head))
            return noted
        if node.head not in self.numbers:
            return {}
        return {"head-resolving" if node.head_only_resolving else "head": self.numbers[node.head]}

    def count_losses(self, losses: Losses) -> None:
        sentence = self.sentence
        losses["node ids, which became numbers"] += sum(
            [self.prefix + number != node for node, number in self.numbers.items()]
        )
        losses["edges of broken graphs"] += len(sentence.stray_edges) - len(self.missing_parents)
        losses["secondary edges"] += len(sentence.secondary_edges) - self.edges_written

    def _number_phrases(self, fixed: dict[str, str]) -> None:
        sentence, taken, unnumbered = self.sentence, set(fixed.values()), []
        for phrase in sentence.phrases:
            own = phrase.id.removeprefix(self.prefix)
            if phrase.id in fixed or (own in _PHRASE_NUMBERS and own not in taken):
                self.numbers[phrase.id] = fixed.get(phrase.id, own)
                taken.add(self.numbers[phrase.id])
            else:
                unnumbered.append(phrase.id)
        if not unnumbered:
            return
        edges = (*sentence.stray_edges, *sentence.secondary_edges)
        taken.update(edge.parent.removeprefix(self.prefix) for edge in edges)
        free = (str(n) for n in count(FIRST_PHRASE) if str(n) not in taken)
        self.numbers.update(zip(unnumbered, free, strict=False))

    def _number(self, node_id: str) -> str | None:
        """Also of a missing node, if its number names no other."""
        if node_id in self.numbers:
            return self.numbers[node_id]
        own = node_id.removeprefix(self.prefix)
        return own if own.isascii() and own.isdigit() and own not in self.numbers.values() else None


def _changed_line(
    line: str,
    row: Row,
    node: Node,
    was: list[str],
    fields: list[str],
    noted: dict[str, str],
    losses: Losses,
) -> str:
    """Keeps the spelling of the other fields, the space between them, and the comment."""
    body = line.rstrip("\r\n")
    columns, comment = split_comment(body)
    fixed = 5 + row.has_lemma
    changed = [
        written if new == old else _writable(new, losses)
        for written, old, new in zip(row.fields[:fixed], was, fields, strict=False)
    ]
    if isinstance(node, Phrase):
        changed[0] = f"#{fields[0]}"
    if fields[fixed:] == was[fixed:]:
        changed += row.fields[fixed:]
    else:
        changed += [_writable(field, losses) for field in fields[fixed:]]
    gaps, at = [], 0
    for written in row.fields:
        start = columns.index(written, at)
        gaps.append(columns[at:start])
        at = start + len(written)
    gaps += [gaps[-1]] * (len(changed) - len(gaps))
    text = "".join(gap + field for gap, field in zip(gaps, changed, strict=False))
    return text + columns[at:] + with_notes(comment, noted) + line[len(body) :]


def _line(node: Node, fields: list[str], noted: dict[str, str], losses: Losses) -> str:
    line = "\t".join(fields)
    if "#" in line or "%%" in line or line.split() != fields:  # quicker than a look at each
        line = "\t".join([_writable(field, losses) for field in fields])
    line = line if isinstance(node, Token) else f"#{line}"
    return line + with_notes("", noted) if noted else line


def _writable(value: str, losses: Losses) -> str:
    if not _UNWRITABLE.search(value):
        return value
    losses["values with spaces or the format's own symbols, which got a _"] += 1
    return _UNWRITABLE.sub("_", value)


def _other_attributes(node: Node) -> int:
    """Features do not count if the morphology's one string holds them."""
    if isinstance(node, Phrase):
        return len(node.attributes)
    held = morphology.written(node).lower().split(".")
    return sum(
        name not in morphology.FEATURES or value.lower() not in held
        for name, value in overrides.other_attributes(node).items()
    )
