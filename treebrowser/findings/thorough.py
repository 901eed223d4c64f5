"""Offering the thorough audit to a corpus that has none, or whose encoder is gone."""

import math

from conversion.learning import installation
from conversion.plurals import counted
from treebrowser.corpora.models import Corpus
from treebrowser.findings.models import Audit
from treebrowser.jobs.models import Job

_SENTENCES_TRAINED_ON = 6_500


def offer(corpus: Corpus, audit: Audit | None, running: Job | None) -> dict[str, object]:
    """The context of findings/thorough.html."""
    if running and running.arguments.get("thorough"):
        return {}
    if audit and audit.thorough and installation.local_encoder():  # a backup holds no encoder
        return {}
    return {"offer": cost_of(corpus), "installed": installation.is_installed()}


def cost_of(corpus: Corpus) -> str:
    """What a first thorough audit costs, or why there can be none."""
    if not installation.is_installed():
        return f"It cannot run on this server: {installation.HOW_TO_INSTALL}"
    sentences = corpus.gold_count()
    seconds = 30 + 0.04 * min(sentences, _SENTENCES_TRAINED_ON) + 0.012 * sentences
    return cost_in_words(seconds)


def cost_in_words(seconds: float) -> str:
    """Of any work that needs the encoder."""
    minutes = math.ceil(seconds / 60)
    offer = f"It takes about {counted(minutes, 'minute')} on two cores"
    if download := installation.download_needed():
        if installation.local_encoder():
            offer += f". This server has already downloaded what it needs, {download}"
        else:
            offer += f", and this server downloads {download} from Hugging Face once"
    return f"{offer}. No text leaves the server."
