"""Replies to a page's scripts."""

from django.http import HttpRequest, HttpResponse
from django_htmx.middleware import HtmxDetails


class HtmxRequest(HttpRequest):
    """For annotations only: any request, once django-htmx's middleware has seen it."""

    htmx: HtmxDetails


def wants_json(request: HttpRequest) -> bool:
    """Whether a script sent the request, and cannot show a page. For htmx's requests, ask `request.htmx`."""
    return not request.accepts("text/html")


def is_navigating(request: HttpRequest) -> bool:
    """Whether a browser will show the reply as a page, rather than hand it to a script."""
    # Not `request.accepts`: a script accepts anything, and the header may be the part that cannot be parsed.
    return "text/html" in request.headers.get("Accept", "")


def refusal(message: str, *, status: int) -> HttpResponse:
    """A reason in plain text, which the page's script shows as it is."""
    return HttpResponse(message, content_type="text/plain; charset=utf-8", status=status)
