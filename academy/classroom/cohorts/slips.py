"""Whole addresses, for links that are printed or passed on."""

from dataclasses import dataclass

from django.http import HttpRequest

from academy.accounts import links
from academy.accounts.models import SignInLink
from academy.site.origin import origin_of


@dataclass(frozen=True)
class Slip:
    link: SignInLink
    url: str


def slip_for(request: HttpRequest, link: SignInLink) -> Slip:
    return Slip(link, origin_of(request) + links.path_of(link))
