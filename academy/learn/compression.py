"""Whether a reply may be sent compressed."""

import re

from django.http import HttpRequest

# A quality of zero is a refusal.
_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?:\.0*)?(?![.\d]))")


def accepts_gzip(request: HttpRequest) -> bool:
    return _GZIP.search(request.META.get("HTTP_ACCEPT_ENCODING", "")) is not None
