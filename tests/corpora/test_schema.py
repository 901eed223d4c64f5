"""Upgrading a database, and refusing one that is too new."""

import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from tests.installation import POSTGRES, new_postgres_database
from treebrowser.corpora import schema


def copies():
    database = Path(connection.settings_dict["NAME"])
    return list(database.parent.glob(f"{database.stem}-before-*"))


def pending():
    executor = MigrationExecutor(connection)
    return [str(m) for m, _ in executor.migration_plan(executor.loader.graph.leaf_nodes())]


@pytest.fixture
def older(transactional_db, demo):
    """A database from before the last two migrations."""
    MigrationExecutor(connection).migrate([("editor", None), ("sessions", None)])
    yield pending()
    schema.migrate()
    for copy in copies():
        copy.unlink()


DESCRIBE_TABLES = """
from django.contrib.auth.models import Permission
from django.db import connection
look, cursor = connection.introspection, connection.cursor()
for table in sorted(look.table_names()):
    columns = look.get_table_description(cursor, table)
    columns = columns[table.startswith("auth_") :]  # Django's own give some keys another width
    print(table, sorted((c.name, c.type_code, c.null_ok, c.default) for c in columns))
    constraints = look.get_constraints(cursor, table).values()
    # PostgreSQL lists a table's settings for vacuuming as options of its constraints.
    print(sorted(str(sorted((c | {"options": None}).items())) for c in constraints))
print(sorted(Permission.objects.values_list("codename", flat=True)))
"""


def test_a_new_database_has_the_tables_that_the_migrations_lead_to(installation, new_installation):
    migrated, new = (
        each.output("shell", "--no-imports", "-c", DESCRIBE_TABLES).splitlines()
        for each in (installation, new_installation())
    )
    assert new == migrated
    assert any(line.startswith("corpora_attempt") for line in new)


def test_an_upgrade_keeps_a_copy_of_a_sqlite_database(installation, older):
    upgraded = installation.run("stats", "demo")
    assert (upgraded.returncode, pending()) == (0, [])
    assert installation.run("stats", "demo").stderr == ""
    if not POSTGRES:
        (copy,) = copies()
        assert str(copy) in upgraded.stderr
        with closing(sqlite3.connect(copy)) as old:
            assert old.execute("SELECT count(*) FROM corpora_storedsentence").fetchone() == (80,)
            assert not old.execute("SELECT * FROM django_migrations WHERE app='editor'").fetchall()


def test_an_upgrade_that_fails_halfway_changes_nothing(older):
    def fail_late(execute, sql, *rest):
        if sql.startswith('CREATE TABLE "django_session"'):
            raise OSError("the second migration fails")
        return execute(sql, *rest)

    with connection.execute_wrapper(fail_late), pytest.raises(OSError, match="second migration"):
        schema.ensure_database()
    assert pending() == older
    assert "editor_claim" not in connection.introspection.table_names()


@pytest.mark.parametrize("command", [["stats", "demo"], ["serve", "--port", "0"], ["migrate"]])
def test_an_older_program_refuses_a_newer_database(installation, command):
    recorder = MigrationRecorder(connection)
    recorder.record_applied("corpora", "0099_later")
    try:
        refused = installation.run(*command)
    finally:
        recorder.record_unapplied("corpora", "0099_later")
    assert refused.returncode == 2
    assert "the database comes from a newer version of treebrowser" in refused.stderr


@pytest.mark.database
@pytest.mark.skipif(not POSTGRES, reason="SQLite is always in Unicode")
def test_a_database_that_cannot_hold_every_text_is_refused(cli):
    with new_postgres_database("ENCODING LATIN1 TEMPLATE template0") as url:
        refused = cli("stats", "demo", DATABASE_URL=url)
    assert (refused.returncode, "encoding is LATIN1" in refused.stderr) == (2, True)


@pytest.mark.skipif(not POSTGRES, reason="only PostgreSQL vacuums by itself")
def test_postgresql_vacuums_the_sentences_after_few_changes(new_installation):
    restored = new_installation()
    restored.output("restore", Path(__file__).parents[1] / "frozen/0.1.0/backup")

    with psycopg.connect(restored.database_url) as database:
        query = "SELECT reloptions FROM pg_class WHERE relname = 'corpora_storedsentence'"
        (options,) = database.execute(query).fetchone()
    assert "autovacuum_vacuum_scale_factor=0.01" in options


@pytest.mark.skipif(not POSTGRES, reason="only PostgreSQL vacuums by itself")
def test_an_upgrade_that_changes_rows_has_them_vacuumed_sooner(transactional_db, demo):
    MigrationExecutor(connection).migrate([("corpora", "0001_initial")])
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE corpora_attempt RESET (autovacuum_vacuum_scale_factor)")
        schema.ensure_database()
        cursor.execute("SELECT reloptions FROM pg_class WHERE relname = 'corpora_attempt'")
        assert "autovacuum_vacuum_scale_factor=0.01" in cursor.fetchone()[0]
