"""What the frame around every page needs."""

from dataclasses import dataclass

from django import template
from django.conf import settings
from django.template import Context

register = template.Library()


@dataclass(frozen=True)
class Translation:
    code: str
    name: str
    url: str


@register.simple_tag(takes_context=True)
def translations(context: Context) -> list[Translation]:
    """This page in each language. Addresses differ only in their prefix; a page with none leads to the catalogue."""
    request = context.get("request")
    prefix, _, rest = (request.get_full_path() if request else "/")[1:].partition("/")
    if prefix not in dict(settings.LANGUAGES):
        rest = ""
    return [Translation(code, str(name), f"/{code}/{rest}") for code, name in settings.LANGUAGES]


@register.filter(is_safe=True)
def page_title(title: str) -> str:
    title = title.strip()
    return title if "MCP Academy" in title else " · ".join(filter(None, [title, "MCP Academy"]))
