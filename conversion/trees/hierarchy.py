"""Who is below whom in a sentence. Nothing here recurses, so depth cannot overflow the stack."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from conversion.trees.sentence import Node, Phrase, Sentence, Token


class Hierarchy:
    """The sentence as a forest. A cycle is cut above one of its phrases, listed in `cut`."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.phrases = {phrase.id: phrase for phrase in sentence.phrases}
        self.cut: list[Phrase] = []
        # By first token; the key None lists the roots, unattached punctuation among them.
        self.children = self._children_by_first_token()
        self.bottom_up = self._post_order()
        if len(self.bottom_up) < len(self.phrases):
            self._place_unreached()
            self.bottom_up = self._post_order()

    def parent(self, node: Node) -> Phrase | None:
        if node.parent is None or (self.cut and node in self.cut):
            return None
        return self.phrases[node.parent]

    def ancestors(self, node: Node) -> Iterator[Phrase]:
        """From the parent up to the root."""
        phrases, cut = self.phrases, self.cut
        while node.parent is not None and not (cut and node in cut):
            node = phrases[node.parent]
            yield node

    def root(self, node: Node) -> Node:
        return [node, *self.ancestors(node)][-1]

    @cached_property
    def nodes(self) -> dict[str, Node]:
        return {node.id: node for node in self.sentence.nodes()}

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        """For each node, the sorted indexes of the tokens that it covers."""
        covered = {token.id: [index] for index, token in enumerate(self.sentence.tokens)}
        for phrase in self.bottom_up:
            below = self.children[phrase.id]
            covered[phrase.id] = sorted([index for child in below for index in covered[child.id]])
        return covered

    def tokens(self, node: Node) -> list[Token]:
        return [self.sentence.tokens[index] for index in self.positions[node.id]]

    def describe(self, node: Node) -> str:
        """How messages name a node: “Haus”, or NP “das alte … am Fluss”."""
        forms = [token.form for token in self.tokens(node)]
        words = " ".join(forms if len(forms) <= 5 else [*forms[:2], "…", *forms[-2:]])
        if isinstance(node, Token):
            return f"“{words}”"
        return f"{node.category} “{words}”" if forms else f"{node.category} {node.id}"

    def _children_by_first_token(self) -> dict[str | None, list[Node]]:
        phrases = self.phrases
        children: dict[str | None, list[Node]] = {None: []}
        for key in phrases:
            children[key] = []
        node: Node
        for node in self.sentence.tokens:
            # A phrase joins its parent when the first token below it arrives.
            while not (sisters := children[parent := node.parent]) and parent is not None:
                sisters.append(node)
                node = phrases[parent]
            sisters.append(node)
        return children

    def _post_order(self) -> list[Phrase]:
        order: list[Phrase] = []
        stack, below = [], self.children[None]
        while True:
            for node in below:
                if type(node) is Phrase:
                    stack.append(node)
            if not stack:
                return order[::-1]
            order.append(phrase := stack.pop())
            below = self.children[phrase.id]

    def _place_unreached(self) -> None:
        """Attach the phrases that cover no token, then open each cycle."""
        for phrase in [phrase for phrase in self.phrases.values() if not self.children[phrase.id]]:
            self.children[phrase.parent].append(phrase)
        walk_of: dict[str, str] = {}
        for start, phrase in self.phrases.items():
            while phrase.id not in walk_of and phrase.parent is not None:
                walk_of[phrase.id] = start
                phrase = self.phrases[phrase.parent]
            if walk_of.get(phrase.id) == start:
                self.cut.append(phrase)
                self.children[phrase.parent].remove(phrase)
                self.children[None].append(phrase)


def surviving(parent: str | None, gone: Mapping[str, str | None]) -> str | None:
    """Where its children go. `gone` has each removed node's parent; they may form a cycle."""
    for _ in range(len(gone) + 1):
        if parent is None or parent not in gone:
            return parent
        parent = gone[parent]
    return None
