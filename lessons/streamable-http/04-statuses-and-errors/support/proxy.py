"""A proxy that answers in the greenhouse's place. Some scenarios put it in the way."""

import httpx2

status = 502
content_type = "text/html"
body = "<h1>Bad gateway</h1>"


def answer(request: httpx2.Request) -> httpx2.Response:
    return httpx2.Response(status, headers={"Content-Type": content_type}, content=body)
