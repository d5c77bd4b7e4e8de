"""The network address that rate limits count against."""

import ipaddress

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """The address that the outermost trusted proxy saw. What a client puts in X-Forwarded-For itself is ignored."""
    proxies: int = settings.TRUSTED_PROXIES
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    candidates = [forwarded[-proxies]] if 0 < proxies <= len(forwarded) else []
    for candidate in [*candidates, request.META.get("REMOTE_ADDR", "")]:
        try:
            address = ipaddress.ip_address(_without_port(candidate.strip()))
        except ValueError:
            continue
        if isinstance(address, ipaddress.IPv4Address):
            return str(address)
        # One IPv6 subscriber holds a whole /64.
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False).network_address)
    return "0.0.0.0"


def _without_port(address: str) -> str:
    if address.startswith("["):
        return address[1:].partition("]")[0]
    return address.partition(":")[0] if address.count(":") == 1 else address
