"""Tables in a temporary file, for bookkeeping that would otherwise grow with a corpus."""

import sqlite3
import weakref


def scratch_database(owner: object, schema: str) -> sqlite3.Connection:
    """It is deleted together with its owner."""
    database = sqlite3.connect("", check_same_thread=False)  # any thread may collect the owner
    weakref.finalize(owner, database.close)
    database.executescript(schema)
    return database
