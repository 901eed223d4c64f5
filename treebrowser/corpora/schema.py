"""Making sure that the database exists and has today's tables."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from filelock import FileLock

from conversion.errors import InputError
from conversion.progress import SILENT, Progress
from treebrowser.corpora.models import Attempt, StoredFailure, StoredSentence
from treebrowser.jobs.database import vacuum_sooner
from treebrowser.jobs.faults import DISK_FULL, explain

Migration = tuple[str, str]  # its app and its name

_ADVISORY_LOCK = 0x74726565  # any number that all our processes agree on


def ensure_database(progress: Progress = SILENT) -> None:
    """Creates or upgrades it, wholly or not at all."""
    with setting_up():
        executor = MigrationExecutor(connection)
        applied = executor.loader.applied_migrations
        refuse_unknown(applied, executor.loader, "the database")
        if not (pending := executor.migration_plan(executor.loader.graph.leaf_nodes())):
            return
        if applied and connection.vendor == "sqlite":
            progress.note(f"Upgrading the database. Its old state is kept in {_save_copy()}")
        with schema_transaction():
            if not applied:  # going through all the migrations would take seconds
                _create_tables()
                for migration, _ in pending:
                    executor.record_migration(migration)  # type: ignore[call-arg, arg-type]
            migrate()
            vacuum_sooner(StoredSentence, Attempt, StoredFailure)


@contextmanager
def setting_up() -> Iterator[None]:
    """Connects, and keeps every other process that is starting waiting."""
    if connection.vendor == "sqlite":
        with _reported():
            if not _sqlite_file().exists():
                _sqlite_file().touch(mode=0o600)  # it holds hashed passwords and sessions
        with FileLock(f"{_sqlite_file()}.lock"):
            with _reported():
                connection.ensure_connection()
            yield
        return
    with _reported():
        connection.ensure_connection()
    if (encoding := connection.connection.info.parameter_status("server_encoding")) != "UTF8":
        raise InputError(
            f"the database's encoding is {encoding}, which cannot hold every text. "
            "Make one with: createdb --encoding UTF8 --template template0",
            "DATABASE_URL",
        )
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_ADVISORY_LOCK])


@contextmanager
def schema_transaction() -> Iterator[None]:
    """One transaction for many migrations. SQLite allows that only with foreign keys off."""
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


def migrate() -> None:
    with _keys_stay_used():
        call_command("migrate", verbosity=0, skip_checks=True)


def refuse_unknown(migrations: Iterable[Migration], loader: MigrationLoader, what: str) -> None:
    squashed = {old for migration in loader.replacements.values() for old in migration.replaces}
    if unknown := sorted(set(migrations) - set(loader.disk_migrations) - squashed):
        raise InputError(
            f"{what} comes from a newer version of treebrowser, and this one could damage it. "
            f"Upgrade treebrowser. (It has the migration {'.'.join(unknown[0])}.)"
        )


def _create_tables() -> None:
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)


@contextmanager
def _keys_stay_used() -> Iterator[None]:
    """SQLite alters a table by copying it, and so forgets the keys of rows that were deleted."""
    counters = []
    if connection.vendor == "sqlite" and connection.introspection.table_names():
        with connection.cursor() as cursor:
            counters = cursor.execute("SELECT seq, name FROM sqlite_sequence").fetchall()
    yield
    with connection.cursor() as cursor:
        for counter in counters:
            cursor.execute("UPDATE sqlite_sequence SET seq = max(seq, %s) WHERE name = %s", counter)


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except (DatabaseError, OSError) as error:
        if explain(error) == DISK_FULL:
            raise
        place = str(_sqlite_file()) if connection.vendor == "sqlite" else "DATABASE_URL"
        cause = getattr(error, "strerror", None) or " ".join(str(error).split())
        raise InputError(f"cannot open the database: {cause}", place) from None


def _sqlite_file() -> Path:
    return Path(connection.settings_dict["NAME"])


def _save_copy() -> Path:
    original = _sqlite_file()
    copy = original.with_stem(f"{original.stem}-before-{timezone.now():%Y%m%d-%H%M%S}")
    draft = original.with_suffix(".part")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    try:
        with connection.wrap_database_errors, closing(sqlite3.connect(draft)) as target:
            connection.connection.backup(target)
        return draft.replace(copy)
    finally:
        draft.unlink(missing_ok=True)
