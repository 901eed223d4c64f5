"""Long work writes hidden rows and shows them by one update. One clean-up removes the rest."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar

from django.apps import apps
from django.db import DatabaseError, transaction
from django.db.models import CASCADE, Exists, OuterRef, QuerySet
from django.utils.module_loading import autodiscover_modules

from treebrowser.jobs.models import Job, Publishable, current_job_key
from treebrowser.jobs.progress import CancelledError

Row = TypeVar("Row", bound=Publishable)

_ROWS_PER_TRANSACTION = 500
_TASKS: list[tuple[Callable[[], QuerySet[Any]], Callable[[Any], object]]] = []


@contextmanager
def drafting(row: Row) -> Iterator[Row]:
    """Saves the row as a draft, and removes it again if the work fails before it is published."""
    row.save()
    try:
        yield row
    except BaseException:
        with suppress(DatabaseError):  # then the clean-up does it
            delete_in_turns(type(row).with_drafts.filter(pk=row.pk, published=False))
        raise


@transaction.atomic
def publish(row: Publishable, **values: Any) -> None:
    """Shows the draft, and gives it these values."""
    confirm_job()
    if not type(row).with_drafts.filter(pk=row.pk).update(published=True, **values):
        raise CancelledError
    row.refresh_from_db()


def confirm_job(*, irrevocably: bool = False) -> None:
    """Raises if this job was cancelled or taken for dead, so that its drafts may be gone.

    Neither can happen from here to the end of the transaction.
    """
    if key := current_job_key():
        wanted = Job.objects.running().filter(pk=key, cancel_requested=None)
        if not wanted.update(**{"irrevocable": True} if irrevocably else {"id": key}):
            raise CancelledError


def discard(rows: QuerySet[Any]) -> None:
    """Hides them at once, and leaves them to the clean-up."""
    rows.update(published=False, writer=None)


def add_to_clean_up(find: Callable[[], QuerySet[Row]], action: Callable[[Row], object]) -> None:
    """For an app's `clean_up` module: what to do with each row found, once its writer has ended."""
    _TASKS.append((find, action))


def leftovers() -> Iterator[Callable[[], object]]:
    """What there is to do. The tasks of apps come first, since they may discard rows."""
    autodiscover_modules("clean_up")
    at_work = Exists(Job.objects.active().filter(pk=OuterRef("writer")))
    for find, action in _TASKS:
        yield from (partial(action, row) for row in find().exclude(at_work))
    for model in apps.get_models():
        if issubclass(model, Publishable):
            drafts = model.with_drafts.filter(published=False).exclude(at_work)
            if drafts.exists():
                yield partial(delete_in_turns, drafts)


def clean_up() -> None:
    """Safe at any time, also beside another clean-up."""
    for task in leftovers():
        task()


def delete_in_turns(rows: QuerySet[Any]) -> None:
    """With all that belongs to them, in transactions so short that no edit waits."""
    model = rows.model
    size = getattr(model, "rows_per_transaction", _ROWS_PER_TRANSACTION)
    while keys := list(rows.order_by().values_list("pk", flat=True)[:size]):
        for link in model._meta.get_fields(include_hidden=True):
            if link.auto_created and not link.concrete and link.on_delete is CASCADE:
                parts = link.related_model._base_manager
                delete_in_turns(parts.filter(**{f"{link.field.name}__in": keys}))
        model._base_manager.filter(pk__in=keys).only("pk").delete()
