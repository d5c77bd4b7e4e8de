"""Where the site is, as others should address it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest

ADDRESS_FILE = "address"
_LOOPBACK = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


def origin_of(request: HttpRequest) -> str:
    """What goes before a path to make an address that is printed, passed on or given to another site."""
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    asked = f"{request.scheme}://{request.get_host()}"
    # A teacher at the server's own keyboard uses an address that would lead a learner to their own computer.
    at_the_server = _is_loopback(asked) and request.META.get("REMOTE_ADDR") in _LOOPBACK
    return served if at_the_server and not _is_loopback(served := site_origin()) else asked


def site_origin() -> str:
    """The same with no request, as for a command: the public address, or else that of the running server."""
    with suppress(OSError):
        if served := settings.PUBLIC_URL or _address_file().read_text(encoding="utf-8"):
            return served
    return "http://127.0.0.1:8000"


@contextmanager
def recorded(served: str) -> Iterator[None]:
    """Tell `site_origin`, in every process, where the server is while it runs."""
    with suppress(OSError):  # A full disk does not stop a site from being read.
        _address_file().write_text(served, encoding="utf-8")
    try:
        yield
    finally:
        _address_file().unlink(missing_ok=True)


def _address_file() -> Path:
    return Path(settings.DATA_DIR, ADDRESS_FILE)


def _is_loopback(origin: str) -> bool:
    return urlsplit(origin).hostname in _LOOPBACK
