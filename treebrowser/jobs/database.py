"""What Django does not do for us in the database, on either kind of it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from django.db import connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model
from filelock import FileLock, Timeout

# A row of a PostgreSQL index has at most 2,704 bytes. Values that are there to be shown and
# counted are cut to this length, of which two fit.
INDEXED_CHARACTERS = 300

_WRITING = "BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE"
_SECONDS_AT_THE_TURNSTILE = 2
_BEGIN_READING = {
    "sqlite": "BEGIN DEFERRED",  # `atomic` would begin IMMEDIATE, which takes the write lock
    "postgresql": "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
}


@contextmanager
def snapshot() -> Iterator[None]:
    """All queries inside see the same state, and keep no writer waiting. Only for reading."""
    if not transaction.get_autocommit():  # inside a transaction, or another `snapshot`
        yield
        return
    transaction.set_autocommit(False)
    try:
        with connection.cursor() as cursor:
            cursor.execute(_BEGIN_READING[connection.vendor])
        yield
    finally:
        transaction.rollback()
        transaction.set_autocommit(True)


def in_snapshot() -> bool:
    return not transaction.get_autocommit() and not connection.in_atomic_block


def insert_rows(model: type[Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Plain values, in the order of `columns`. This is several times as quick as `bulk_create`."""
    quote = connection.ops.quote_name
    names, slots = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        statement = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({slots})"
        cursor.executemany(statement, rows)


def insert_each(model: type[Model], rows: Sequence[Mapping[str, Any]]) -> None:
    """Plain values by column. Those that a row leaves out get the model's defaults."""
    if rows:
        named = set[str]().union(*rows)
        defaults = {
            field.attname: field.get_default()
            for field in model._meta.local_concrete_fields
            if field.attname in named or not (field.null or field.primary_key)
        }
        insert_rows(model, list(defaults), [[*{**defaults, **row}.values()] for row in rows])


def update_each(model: type[Model], rows: Mapping[int, Mapping[str, Any]]) -> None:
    """Sets plain values by key and column. Django's ways spend most of their time writing SQL."""
    alike = defaultdict(list)
    for key, columns in rows.items():
        alike[*columns].append([*columns.values(), key])
    quote = connection.ops.quote_name
    with connection.cursor() as cursor:
        for names, values in alike.items():
            assignments = ", ".join(f"{quote(name)} = %s" for name in names)
            table = quote(model._meta.db_table)
            cursor.executemany(f"UPDATE {table} SET {assignments} WHERE id = %s", values)


def analyze(*models: type[Model]) -> None:
    """After many new rows: PostgreSQL would plan without them until it looks by itself."""
    if connection.vendor == "postgresql":
        tables = ", ".join(connection.ops.quote_name(model._meta.db_table) for model in models)
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {tables}")


def vacuum_sooner(*models: type[Model]) -> None:
    """Counting slows as rows change, and by default PostgreSQL waits until a fifth of them have."""
    if connection.vendor == "postgresql":
        shares = "autovacuum_vacuum_scale_factor = 0.01, autovacuum_analyze_scale_factor = 0.01"
        connection.check_constraints()  # no table can be altered while its checks are deferred
        with connection.cursor() as cursor:
            for model in models:
                table = connection.ops.quote_name(model._meta.db_table)
                cursor.execute(f"ALTER TABLE {table} SET ({shares})")


def take_turns(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """Lets SQLite's writers queue, which by themselves they do not.

    One that waits only tries again now and then, and would never find a gap between the short
    transactions of long work. So it waits in a turnstile, which that work has to pass too.
    """
    if connection.vendor == "sqlite" and _through_turnstile not in connection.execute_wrappers:
        connection.execute_wrappers.append(_through_turnstile)


def _through_turnstile(execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
    database = arguments[-1]["connection"]
    if database.connection.in_transaction or not sql.startswith(_WRITING):
        return execute(sql, *arguments)
    turnstile = FileLock(f"{database.settings_dict['NAME']}.turnstile")
    # Whoever stands in it may have been stopped. SQLite's own lock is what keeps the data safe.
    with suppress(Timeout, OSError):
        turnstile.acquire(_SECONDS_AT_THE_TURNSTILE, poll_interval=0.002)
    try:
        return execute(sql, *arguments)
    finally:
        turnstile.release()
