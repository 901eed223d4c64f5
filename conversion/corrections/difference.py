"""The difference between two versions of a sentence, stated as facts and carried out as edits."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from conversion.corrections.applying import FactRefusedError, apply_facts, morph_edit
from conversion.corrections.facts import Fact
from conversion.edits import Outcome, SetMorph
from conversion.trees import morphology
from conversion.trees.difference import OVERRIDES, SEVERAL_ROOTS, differences
from conversion.trees.hierarchy import surviving
from conversion.trees.sentence import NO_VALUE, Node, Phrase, Sentence, Token, symbol


def facts_between(original: Sentence, current: Sentence) -> list[Fact]:
    """In the published syntax wherever that can say it. A word appears only if it was changed."""
    if original == current:
        return []
    trees = _Comparison(original, current)
    facts = [*trees.broken_graph(), *trees.structure(), *trees.values(), *trees.secondary_edges()]
    if SEVERAL_ROOTS in trees.differences:
        facts.append(_fact("allow_roots" if current.roots_allowed else "one_root"))
    return sorted(facts, key=lambda fact: fact.rank)


def edits_towards(start: Sentence, wanted: Sentence) -> Outcome:
    """Edits that come as close to `wanted` as edits can. Raises FactRefusedError."""
    return apply_facts(facts_between(start, wanted), start, start)


def is_expressible(original: Sentence, current: Sentence) -> bool:
    """True of whatever edits made. A tree from another upstream version may not be."""
    try:
        reached = edits_towards(original, current).sentence
    except FactRefusedError:
        return False
    # Phrases may be listed in another order, if one was removed and then made again.
    same_words = (reached.id, reached.tokens) == (current.id, current.tokens)
    return same_words and not differences(reached, current)


class _Comparison:
    def __init__(self, original: Sentence, current: Sentence) -> None:
        self.original, self.current = original, current
        self.old = {node.id: node for node in original.nodes()}
        self.new = {node.id: node for node in current.nodes()}
        self.differences = differences(original, current)
        self.gone = {key: node.parent for key, node in self.old.items() if key not in self.new}
        self.new_root = next((p.id for p in current.phrases if self._became_root(p)), None)

    def broken_graph(self) -> Iterator[Fact]:
        before, after = (
            Counter((edge.child, edge.parent) for edge in sentence.stray_edges)
            for sentence in (self.original, self.current)
        )
        for ends in before - after:
            if self.gone.keys().isdisjoint(ends):
                yield _fact("drop_edge", *ends, after[ends])
        for node in self.original.renamed:
            if node in self.new and node not in self.current.renamed:
                yield _fact("keep_new_id", node)

    def structure(self) -> Iterator[Fact]:
        placed = {None, *self.old}
        for phrase in self.current.phrases:
            if phrase.id not in self.old:
                # Under a later new phrase it is attached afterwards, which keeps their order.
                parent = phrase.parent if phrase.parent in placed else None
                yield _fact(
                    "node", phrase.id, parent, None, None, phrase.label, phrase.category, None
                )
                if parent != phrase.parent:
                    yield _fact("correct_attachment", phrase.id, phrase.parent)
                placed.add(phrase.id)
        after = None
        for token in self.current.tokens:
            if token.id not in self.old:
                place = token.parent, token.label
                yield _fact("insert_word", token.id, after, token.form, token.tag, *place)
            after = token.id
        for old in self.old.values():
            if old.id in self.gone:
                yield _fact("delete_word" if isinstance(old, Token) else "unnecessary_node", old.id)
            elif old.id == self.new_root:
                yield _fact("new_root", old.id)
            elif (parent := self.new[old.id].parent) != surviving(old.parent, self.gone):
                yield _fact("correct_attachment", old.id, parent)

    def values(self) -> Iterator[Fact]:
        # The fact that creates a node gives it only some of its values.
        created = [_as_created(node) for key, node in self.new.items() if key not in self.old]
        tokens = tuple(node for node in created if isinstance(node, Token))
        bare = Sentence("", tokens, tuple(node for node in created if isinstance(node, Phrase)))
        changed = defaultdict(list)
        for key, name in [*self.differences, *(differences(bare, self.current) if created else ())]:
            changed[key].append(name)
        for key, node in self.new.items():
            for name in changed[key]:
                yield from self._value(node, name)

    def secondary_edges(self) -> Iterator[Fact]:
        before, after = (_labels_by_ends(tree) for tree in (self.original, self.current))
        for ends in sorted({*before, *after}):
            old, new = before[ends], after[ends]
            if old == new or not self.gone.keys().isdisjoint(ends):
                continue
            if not new:
                yield _fact("unnecessary_secedge", *ends)
            elif not old - new:
                yield from (_fact("secondary", *ends, label) for label in new - old)
            elif new.total() == 1:
                yield _fact("correct_secedge_label", *ends, *new)
            else:
                yield _fact("secedge_labels", *ends, tuple(new))

    def _value(self, node: Node, name: str) -> Iterator[Fact]:
        match name, node:
            case "tag" | "category", _:
                yield _fact("correct_poscat", node.id, symbol(node))
            case "label", _ if node.id != self.new_root:
                yield _fact("correct_edge_label", node.id, node.label)
            case "form", Token(form=form):
                yield _fact("correct_surf", node.id, form)
            case "lemma", Token(lemma=lemma):
                yield _fact("correct_lemma", node.id, lemma or NO_VALUE)
            case "morphology", Token() as token:
                yield self._morphology(token)
            case "manual head", Phrase() as phrase if not self._lost_its_head(phrase):
                kind = "manual_head_no_ell" if phrase.head_only_resolving else "manual_head"
                yield _fact(kind, phrase.id, phrase.head)
            case _ if kind := OVERRIDES.get(name, ""):  # the fact is named as the attribute is
                yield _fact(kind, node.id, node.attributes.get(kind))

    def _morphology(self, token: Token) -> Fact:
        features, written = morphology.features(token), morphology.written_features(token)
        exactly = SetMorph(token.id, token.morph, written)
        if morph_edit(self.original, token.id, features) == [exactly]:
            return _fact("correct_morph", token.id, tuple(features.items()))
        return _fact("exact_morph", token.id, token.morph, tuple(written.items()))

    def _lost_its_head(self, phrase: Phrase) -> bool:
        """Removing the word says that already."""
        old = self.old.get(phrase.id)
        return phrase.head is None and isinstance(old, Phrase) and old.head in self.gone

    def _became_root(self, phrase: Phrase) -> bool:
        old = self.old.get(phrase.id)
        is_root = phrase.parent is None and phrase.label == NO_VALUE
        return (
            is_root
            and old is not None
            and old.parent is not None
            and (old.label != NO_VALUE or surviving(old.parent, self.gone) is not None)
        )


def _as_created(node: Node) -> Node:
    """A new node as the fact that creates it leaves it."""
    if isinstance(node, Token):
        return Token(node.id, node.form, node.tag, node.parent, node.label)
    return Phrase(node.id, node.category, node.parent, node.label)


def _labels_by_ends(sentence: Sentence) -> defaultdict[tuple[str, str], Counter[str]]:
    labels: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for edge in sentence.secondary_edges:
        labels[edge.child, edge.parent][edge.label] += 1
    return labels


def _fact(kind: str, *values: object) -> Fact:
    return Fact(kind, values)
