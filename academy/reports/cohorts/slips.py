"""Whole addresses, for links that are printed or passed on."""

from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest

from academy.accounts import links
from academy.accounts.models import SignInLink


@dataclass(frozen=True)
class Slip:
    link: SignInLink
    url: str


def public_address(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def slip_for(request: HttpRequest, link: SignInLink) -> Slip:
    return Slip(link, public_address(request, links.path_of(link)))
