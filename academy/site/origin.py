"""Where the site is, as others should address it."""

from django.conf import settings
from django.http import HttpRequest


def origin_of(request: HttpRequest) -> str:
    """What goes before a path to make an address that is printed, passed on or given to another site."""
    return settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}"
