"""The payment service, as in production: it answers only over HTTPS."""

import httpx2
import payments


def api(request: httpx2.Request) -> httpx2.Response:
    if request.url.scheme != "https":
        raise httpx2.ConnectError("Connection refused")
    return payments.api(request)
