"""Which of the sentences that corrections name have been met in a corpus."""

from collections import Counter
from collections.abc import Iterator

import msgspec

from conversion.corrections.facts import JOIN, SPLIT, SentenceKey
from conversion.corrections.files import Corrections
from conversion.files.scratch import scratch_database

_SCHEMA = """
    CREATE TABLE absent (id, occurrence, facts, unhashed_files, PRIMARY KEY (id, occurrence));
    CREATE TABLE expected (id, occurrence, PRIMARY KEY (id, occurrence)) WITHOUT ROWID;
    CREATE TABLE met (id PRIMARY KEY, times);
"""


class Attendance:
    def __init__(self, corrections: Corrections) -> None:
        self._tables = tables = scratch_database(self, _SCHEMA)
        split_off: list[SentenceKey] = []
        for key in corrections.sentences():
            facts, files = corrections.facts(key), sorted(corrections.unhashed_files(key))
            row = (*key, len(facts), msgspec.msgpack.encode(files))
            tables.execute("INSERT INTO absent VALUES (?, ?, ?, ?)", row)
            joined = [fact.values[0] for fact in facts if fact.kind == JOIN]
            tables.executemany("INSERT OR IGNORE INTO expected VALUES (?, ?)", [key, *joined])
            split_off += [fact.values[1] for fact in facts if fact.kind == SPLIT]
        tables.executemany("DELETE FROM expected WHERE id = ? AND occurrence = ?", split_off)
        counters = tables.execute("INSERT INTO met SELECT DISTINCT id, 0 FROM expected")
        self.expected = counters.rowcount  # how many ids
        self.new_ids = [key.id for key in split_off]

    def expected_ids(self) -> Iterator[str]:
        """Those that the facts name. `meet` may be spared all others."""
        return (id_ for (id_,) in self._tables.execute("SELECT DISTINCT id FROM expected"))

    def meet(self, sentence_id: str) -> SentenceKey | None:
        """Takes each imported sentence's id in order. Returns its key, if the facts name it."""
        execute = self._tables.execute
        if not execute("UPDATE met SET times = times + 1 WHERE id = ?", [sentence_id]).rowcount:
            return None
        query = """SELECT id, times FROM met JOIN expected USING (id)
                   WHERE id = ? AND occurrence = times"""
        row = execute(query, [sentence_id]).fetchone()
        return SentenceKey(*row) if row else None

    def repeated(self) -> Iterator[tuple[str, int]]:
        """The ids that were met more than once, and how often."""
        return self._tables.execute("SELECT id, times FROM met WHERE times > 1")

    def mark_present(self, *keys: SentenceKey) -> None:
        self._tables.executemany("DELETE FROM absent WHERE id = ? AND occurrence = ?", keys)

    def absent_facts(self) -> int:
        return int(self._tables.execute("SELECT total(facts) FROM absent").fetchone()[0])

    def absent_by_file(self) -> Counter[str]:
        """How many absent sentences each file corrects without giving their hash."""
        absent = Counter[str]()
        query = "SELECT unhashed_files, count(*) FROM absent GROUP BY unhashed_files"
        for files, count in self._tables.execute(query):
            absent.update(dict.fromkeys(msgspec.msgpack.decode(files), count))
        return absent
