"""What a user chooses about training. Nothing here needs NumPy."""

from typing import Literal

from msgspec import Struct

from conversion.plurals import counted

MAX_ROUNDS = 6
MAX_SEED = 2**31 - 1
BEST = 50
"""How many analyses are reranked, and how many the oracle chooses from."""


class Settings(Struct, frozen=True):
    """The rounds, the preterminals and the edge labels concern the PCFG alone."""

    method: Literal["crf", "pcfg"] = "crf"
    seed: int = 1
    rounds: int = 4
    preterminals: Literal["fields", "tags"] = "fields"
    edge_labels: bool = False
    encoder: bool = False  # a tagger is trained over it

    def __str__(self) -> str:
        seed = f"{'tags by the encoder, ' * self.encoder}seed {self.seed}"
        if self.method == "crf":
            return f"CRF, {seed}"
        rounds = counted(self.rounds, "round")
        labels = ", edge labels" if self.edge_labels else ""
        return f"Latent PCFG, {rounds}, {self.preterminals} as preterminals{labels}, {seed}"
