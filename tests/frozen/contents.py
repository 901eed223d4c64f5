"""What an installation holds, as its commands tell."""

import gzip
import hashlib
import json
from collections import Counter
from pathlib import Path

from conversion.corrections.applying import apply_facts
from conversion.corrections.facts import SentenceKey
from conversion.corrections.files import read_corrections_at
from conversion.formats.reading import read_sentences
from tests.installation import DEMO
from treebrowser.operations.backups.archive import Rows, Table, read_frames

NEW_TEXT = "new text"

_EXPORTS = Path(__file__).parent / "exports"


def rows_by_table(backup):
    counts = Counter()
    with backup.open("rb") as source:
        for frame in read_frames(source, backup.name):
            if isinstance(frame, Table):
                table = frame.name
            elif isinstance(frame, Rows):
                counts[table] += len(frame.values)
    return counts


def results_of(installation, corpus):
    """An export counts as an earlier version's, kept in exports/, if it means the same."""
    results = {"stats": json.loads(installation.output("stats", corpus, "--json"))}
    for to in ("conll09", "tigerxml", "corrections"):
        path = installation.cwd / f"exported.{to}"
        installation.run("export", corpus, "--to", to, "-o", path)
        data = path.read_bytes()
        for earlier in _EXPORTS.glob(f"*.{to}.gz") if corpus == "demo" else ():
            if _MEANINGS[to](earlier) == _MEANINGS[to](path):
                data = gzip.decompress(earlier.read_bytes())
        results[to] = hashlib.sha256(data).hexdigest()
    return results


def _effects(path):
    """The sentences that a corrections file fits, and the edits that it makes in the demo."""
    corrections = read_corrections_at([path])
    hashes = {key: [h.value for h in corrections.hashes(key)] for key in corrections.sentences()}
    demo = read_sentences([DEMO])
    return hashes, [apply_facts(corrections.facts(SentenceKey(s.id)), s, s) for s in demo]


_MEANINGS = {"corrections": _effects, "tigerxml": lambda path: list(read_sentences([path]))}
