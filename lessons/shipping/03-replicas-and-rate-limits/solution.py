import counters
import depot
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

mcp = MCPServer("parcels", version="1.0.0")


@mcp.tool()
def track(code: str) -> str:
    """Say where the parcel with this code is, such as PK-1."""
    if code not in depot.parcels:
        raise ToolError(f"There is no parcel {code}.")
    return depot.parcels[code]["status"]


@mcp.custom_route("/health", methods=["GET"])
async def health(request: Request) -> Response:
    return JSONResponse({"ok": True})


async def refusal(request: Request) -> Response | None:
    """The response for a caller who is over the limit, or None to let the request in."""
    if request.url.path == "/health":
        return None
    address = request.headers["X-Forwarded-For"].split(",")[-1].strip()
    count, wait = await counters.hit(address, 60)
    if count > 5:
        return Response(status_code=429, headers={"Retry-After": str(wait)})
    return None


def limited(inner):
    async def app(scope, receive, send):
        response = await refusal(Request(scope)) if scope["type"] == "http" else None
        await (response or inner)(scope, receive, send)

    return app


security = TransportSecuritySettings(allowed_hosts=["parcels.example.test"])
app = limited(mcp.streamable_http_app(transport_security=security, stateless_http=True))
