"""Available in every template."""

from contextlib import suppress
from functools import cache
from typing import Any

import msgspec
from django import template
from django.apps import apps
from django.contrib.auth.models import User
from django.utils.safestring import SafeString, mark_safe

from conversion.plurals import counted

register = template.Library()
register.filter(counted)


@register.simple_tag(takes_context=True)
def slot(context: template.Context, name: str) -> SafeString:
    """A place in a page that other apps fill, each with its template `slots/NAME.html`."""
    with context.push():
        return mark_safe("".join(found.render(context).strip() for found in _fillings(name)))


@cache
def _fillings(name: str) -> list[template.Template]:
    engine, found = template.Engine.get_default(), []
    for app in apps.get_app_configs():
        with suppress(template.TemplateDoesNotExist):
            found.append(engine.get_template(f"{app.label}/slots/{name}.html"))
    return found


@register.filter
def may(request: Any, role: str) -> bool:
    """{% if request|may:"annotator" %}"""
    return bool(request.role >= type(request.role)[role.upper()])


@register.filter
def who(user: User | None) -> str:
    return user.get_username() if user else "the command line"


@register.filter
def as_json(value: Any) -> str:
    """For a data attribute. The template escapes it."""
    return msgspec.json.encode(value, enc_hook=str.__str__).decode()  # the hook takes SafeStrings
