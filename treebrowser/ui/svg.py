"""A drawing as part of a page."""

from typing import Any
from xml.etree.ElementTree import tostring

from django.utils.safestring import SafeString, mark_safe

from conversion.drawing.svg import printable


def markup(drawing: Any) -> SafeString:
    """Safe, as svgwrite escapes all text and attributes."""
    return mark_safe(printable(tostring(drawing.get_xml(), "unicode")))
