"""Sentence ids that occur more than once. Such sentences stay separate, and the user is told."""

from collections.abc import Iterable

from conversion.files.scratch import scratch_database

MOST_LISTED = 5


def repeats_notice(total: int, examples: Iterable[str]) -> str:
    return (
        f"Sentence ids that repeat: {total:,}, such as {', '.join(examples)}. "
        "Their sentences are kept apart."
    )


class RepeatedIds:
    """Keeps the ids in a temporary table, so that memory does not grow with the corpus."""

    def __init__(self) -> None:
        self._table = scratch_database(self, "CREATE TABLE sentence (id)")
        self.total = 0

    def add(self, ids: Iterable[str]) -> None:
        self.total += self._table.executemany("INSERT INTO sentence VALUES (?)", zip(ids)).rowcount

    def notices(self) -> list[str]:
        query = """SELECT id, count(*) OVER () FROM sentence
                   GROUP BY id HAVING count(*) > 1 ORDER BY id LIMIT ?"""
        rows = self._table.execute(query, [MOST_LISTED]).fetchall()
        return [repeats_notice(rows[0][1], [row[0] for row in rows])] if rows else []
