"""Which time zone a learner's days are counted in."""

from functools import cache
from urllib.parse import unquote
from zoneinfo import available_timezones

from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext as _

# Written by static/js/account/time-zone.js.
_COOKIE = "time_zone"


@cache
def time_zone_names() -> frozenset[str]:
    # "localtime" is whatever this machine is set to, and another node may not have it.
    return frozenset(available_timezones() - {"localtime", "Factory"})


def validate_time_zone(name: str) -> None:
    if name not in time_zone_names():
        raise ValidationError(_("Choose a time zone such as Europe/Madrid."), code="invalid")


def browser_time_zone(request: HttpRequest) -> str | None:
    name = unquote(request.COOKIES.get(_COOKIE, ""))
    return name if name and name in time_zone_names() else None
