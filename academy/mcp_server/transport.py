"""Hands one Django request to the SDK's Streamable HTTP app, in process.

So /mcp keeps the site's limits on bodies, its allowed hosts, its logs and its fair share of the sandbox, on any node.
"""

import httpx2
from asgiref.sync import async_to_sync
from django.http import HttpRequest, HttpResponse
from mcp.server.transport_security import TransportSecuritySettings

from academy.mcp_server.caller import calling
from academy.mcp_server.server import server
from academy.site.origin import origin_of

_PASSED_HEADERS = ("accept", "content-type", "origin", "mcp-")


def answer(request: HttpRequest) -> HttpResponse:
    with calling(request):
        reply = async_to_sync(_exchange)(request)
    return HttpResponse(reply.content, status=reply.status_code, content_type=reply.headers.get("Content-Type"))


async def _exchange(request: HttpRequest) -> httpx2.Response:
    host = request.get_host()
    # Django has checked the host. The SDK refuses a page of another site, as the specification requires.
    origins = [origin_of(request), f"{request.scheme}://{host}"]
    security = TransportSecuritySettings(allowed_hosts=[host], allowed_origins=origins)
    # An app can start only once, and costs little to make.
    app = server.streamable_http_app(stateless_http=True, json_response=True, transport_security=security)
    passed = {name: value for name, value in request.headers.items() if name.lower().startswith(_PASSED_HEADERS)}
    headers = httpx2.Headers(passed | {"Host": host}, encoding="latin-1")
    async with app.router.lifespan_context(app):
        sent = httpx2.Request("POST", "http://academy/mcp", headers=headers, content=request.body)
        reply = await httpx2.ASGITransport(app).handle_async_request(sent)
        await reply.aread()
        return reply
