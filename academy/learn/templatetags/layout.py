"""What the frame around every page needs."""

import json
from dataclasses import dataclass

from django import template
from django.conf import settings
from django.http import HttpRequest
from django.template import Context
from django.utils.html import escape, format_html
from django.utils.safestring import mark_safe
from django.utils.translation import to_locale

from academy.content.records import Course, Lesson
from academy.learn.addresses import course_url, lesson_url
from academy.site.origin import origin_of

register = template.Library()

_SECTIONS = {"catalog": "courses", "course": "courses", "lesson": "courses"}
_SCRIPT_ESCAPES = {ord("<"): "\\u003C", ord(">"): "\\u003E", ord("&"): "\\u0026"}


@dataclass(frozen=True)
class Translation:
    code: str
    name: str
    path: str
    url: str


@register.simple_tag(takes_context=True)
def translations(context: Context) -> list[Translation]:
    """This page in each language. Addresses differ only in their prefix; a page with none leads to the catalogue."""
    request = context.get("request")
    prefix, _, rest = (request.get_full_path() if request else "/")[1:].partition("/")
    # The answer to a POST may have no address that a link could open.
    if prefix not in dict(settings.LANGUAGES) or (request and request.method == "POST"):
        rest = ""
    path = rest.partition("?")[0]
    return [Translation(code, str(name), f"/{code}/{path}", f"/{code}/{rest}") for code, name in settings.LANGUAGES]


@register.filter
def without_language(path: str) -> str:
    return "/" + path[1:].partition("/")[2]


@register.filter
def open_graph_locale(language: str) -> str:
    """Open Graph wants a territory with the language."""
    return {"en": "en_US", "es": "es_ES"}.get(language) or to_locale(language)


@register.filter
def section(request: HttpRequest | str) -> str:
    """Which entry of the main navigation the page belongs to."""
    name = getattr(getattr(request, "resolver_match", None), "url_name", None) or ""
    return _SECTIONS.get(name, name)


@register.filter(is_safe=True)
def page_title(title: str) -> str:
    title, name = title.strip(), escape(settings.SITE_NAME)
    return title if name in title else " · ".join(filter(None, [title, name]))


@register.filter
def url(target: Course | Lesson) -> str:
    return course_url(target) if isinstance(target, Course) else lesson_url(target)


@register.filter
def origin(request: HttpRequest) -> str:
    return origin_of(request)


@register.filter
def json_ld(data: object) -> str:
    text = json.dumps(data, ensure_ascii=False).translate(_SCRIPT_ESCAPES)
    return format_html('<script type="application/ld+json">{}</script>', mark_safe(text))
