"""Restoring a backup into an empty installation, wholly or not at all."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from django.apps.registry import Apps
from django.db import DataError, IntegrityError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, Model

from conversion.errors import InputError
from conversion.progress import Progress
from treebrowser.corpora import schema
from treebrowser.jobs.database import analyze, insert_rows
from treebrowser.jobs.publishing import clean_up
from treebrowser.operations.backups.archive import Frame, Header, Rows, Table, damaged, read_frames
from treebrowser.operations.backups.tables import models_by_table, set_last_key
from treebrowser.operations.contents import contents, is_empty

# The values of these go from MessagePack to both databases as they are.
_PLAIN_TYPES = ("AutoField", "IntegerField", "CharField", "TextField", "BinaryField")


def restore_backup(path: Path, progress: Progress) -> None:
    """An older backup is loaded into the tables of its day, which are then upgraded."""
    with path.open("rb") as source:
        frames = read_frames(source, str(path))
        header = next(frames, None)
        if not isinstance(header, Header):
            raise damaged(str(path))
        schema.refuse_unknown(header.migrations, MigrationLoader(None), str(path))
        schema.ensure_database(progress)
        with schema.setting_up(), schema.schema_transaction():
            _refuse_to_overwrite()
            apps = _go_back_to(set(header.migrations))
            progress.start("Restoring", path.stat().st_size)
            try:
                _load(_followed(frames, source.tell, progress), apps)
            except (LookupError, TypeError, ValueError, IntegrityError, DataError) as error:
                for _ in frames:  # damage to the file is the likelier cause, and shows at its end
                    pass
                raise InputError(f"the database refuses its rows: {error}", str(path)) from error
            schema.migrate()
            analyze()
            clean_up()  # work may have been under way


def _refuse_to_overwrite() -> None:
    if not is_empty():
        raise InputError(
            f"this installation holds {contents()}, and a restore never overwrites data. "
            "Set TREEBROWSER_HOME to a new folder, or DATABASE_URL to an empty database, "
            "and restore before the first `serve`."
        )


def _go_back_to(migrations: set[schema.Migration]) -> Apps:
    """Unapplies the migrations that came later, and returns the models as they then are."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    replacing = executor.loader.replacements  # such as of an app that has been renamed
    migrations = migrations | {key for key, m in replacing.items() if migrations >= {*m.replaces}}
    everything = executor.migration_plan(graph.leaf_nodes(), clean_start=True)
    later = [(m, True) for m, _ in reversed(everything) if (m.app_label, m.name) not in migrations]
    if later:
        executor.migrate([], later)
    return executor.loader.project_state(sorted(migrations & set(graph.nodes))).apps


def _followed(
    frames: Iterator[Frame], position: Callable[[], int], progress: Progress
) -> Iterator[Frame]:
    done = 0
    for frame in frames:
        progress.advance(position() - done)
        done = position()
        yield frame


def _load(frames: Iterator[Frame], apps: Apps) -> None:
    models, last_keys = models_by_table(apps), {}
    with connection.cursor() as cursor:
        for name in models:  # a new database has permissions, for one, under keys of its own
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(name)}")
    for frame in frames:
        if isinstance(frame, Table):
            table, model = frame, models[frame.name]
            last_keys[model] = table.last_key
        elif isinstance(frame, Rows):
            _insert(model, table.columns, frame.values)
    connection.check_constraints()
    for model, key in last_keys.items():  # at the end, since PostgreSQL cannot roll this back
        if key:
            set_last_key(model, key)


def _insert(model: type[Model], columns: list[str], rows: list[list[Any]]) -> None:
    """Not through the model, which is slower and would stamp its auto_now fields anew."""
    fields = {field.column: field for field in model._meta.local_concrete_fields}
    for index, column in enumerate(columns):
        if convert := _converter(fields[column]):
            for row in rows:
                row[index] = convert(row[index])
    insert_rows(model, columns, rows)


def _converter(field: "Field[Any, Any]") -> Callable[[Any], Any] | None:
    if getattr(field, "target_field", field).get_internal_type().endswith(_PLAIN_TYPES):
        return None
    prepare = partial(field.get_db_prep_save, connection=connection)
    return lambda value: prepare(field.to_python(value))
