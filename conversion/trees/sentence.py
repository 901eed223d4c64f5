"""A sentence as an immutable value that holds whatever real files hold, broken graphs included.

Structs are stored as arrays, so a new field goes last and has a default.
"""

from msgspec import Struct

NO_VALUE = "--"
VIRTUAL_ROOT = "VROOT"  # as files name it; in a Sentence it is the parent None
# What treebanks and parsers call a node that only holds a sentence's roots and punctuation.
TOP_NAMES = (VIRTUAL_ROOT, "ROOT", "TOP", "PSEUDO", "VIRTUALROOT", "VIRTUAL_ROOT", "START", "S1")


class Token(Struct, frozen=True, array_like=True, gc=False):
    id: str
    form: str
    tag: str
    parent: str | None = None
    label: str = NO_VALUE
    lemma: str | None = None
    morph: str = NO_VALUE
    attributes: dict[str, str] = {}  # all others that have a value, such as case="Nom"


class Phrase(Struct, frozen=True, array_like=True, gc=False):
    id: str
    category: str
    parent: str | None = None
    label: str = NO_VALUE
    attributes: dict[str, str] = {}
    head: str | None = None  # the word that a person chose as its head
    head_only_resolving: bool = False  # that choice lapses where empty heads are kept

    @property
    def plain_category(self) -> str:
        """Without the class of a named entity, which TüBa-D/Z writes as in NX=PER."""
        return self.category.partition("=")[0]


Node = Token | Phrase


class Edge(Struct, frozen=True, array_like=True, gc=False, order=True):
    parent: str
    child: str
    label: str


class Sentence(Struct, frozen=True, array_like=True, gc=False):
    """Node ids are unique, and a node's parent is a phrase here or None, the virtual root."""

    id: str
    tokens: tuple[Token, ...]
    phrases: tuple[Phrase, ...] = ()
    secondary_edges: tuple[Edge, ...] = ()  # sorted, so that equal graphs are equal values
    stray_edges: tuple[Edge, ...] = ()  # to or from nothing, or from a second parent
    renamed: tuple[str, ...] = ()  # ids made up for nodes whose own was missing or taken
    roots_allowed: bool = False

    @property
    def text(self) -> str:
        return " ".join([token.form for token in self.tokens])

    def nodes(self) -> tuple[Node, ...]:
        return *self.tokens, *self.phrases

    def dangling_edges(self) -> list[Edge]:
        """The secondary edges with an end that is no node."""
        ids = {node.id for node in self.nodes()} if self.secondary_edges else set()
        return [e for e in self.secondary_edges if e.parent not in ids or e.child not in ids]

    def find(self, node_id: str | None) -> Node | None:
        """One look-up. For many, and for children, use a Hierarchy."""
        return next((node for node in self.nodes() if node.id == node_id), None)


def symbol(node: Node) -> str:
    """A token's tag or a phrase's category."""
    return node.tag if isinstance(node, Token) else node.category
