"""Django's `format_html` and `format_html_join` without their support for lazy results.

That support is most of their cost, and a report calls them thousands of times. They escape exactly as Django's do.
"""

from collections.abc import Iterable
from html import escape

from django.utils.safestring import SafeString


def markup(template: str, *values: object) -> SafeString:
    """`template` is trusted. Each value is escaped, unless it is a SafeString."""
    return SafeString(template.format(*map(_escaped, values)))


def markup_each(template: str, rows: Iterable[Iterable[object]], separator: str = "") -> SafeString:
    """`markup` for each row of values. `separator` is trusted too."""
    return SafeString(separator.join([template.format(*map(_escaped, row)) for row in rows]))


def _escaped(value: object) -> object:
    return value if isinstance(value, (SafeString, int)) else escape(str(value))
