# fails: redacts
# en: An empty value still says something, such as that a door has no code. Decide by the argument's name alone.
# es: Un valor vacío también revela algo, como que una puerta no tiene código. Decide solo por el nombre del
#     argumento.
import audit
import depot
from login import issuer
from mcp.server import MCPServer
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.settings import AuthSettings
from mcp.server.mcpserver.exceptions import ToolError

SAFE = {"parcel", "express"}


async def keep_trail(ctx, call_next):
    if ctx.method != "tools/call":
        return await call_next(ctx)
    params = ctx.params or {}
    sent = params.get("arguments")
    if not isinstance(sent, dict):
        sent = {}
    arguments = {name: value if name in SAFE or not value else "[redacted]" for name, value in sent.items()}
    token = get_access_token()
    number = audit.begin(token.subject, token.client_id, params.get("name"), arguments)
    try:
        result = await call_next(ctx)
    except Exception:
        audit.finish(number, "protocol_error")
        raise
    audit.finish(number, "tool_error" if result.get("isError") else "ok")
    return result


auth = AuthSettings(
    issuer_url=issuer.url, resource_server_url="http://localhost:8000/mcp", validate_token_resource=True
)
mcp = MCPServer("parcels", token_verifier=issuer, auth=auth, middleware=[keep_trail])


@mcp.tool()
def redirect(parcel: str, address: str, express: bool = False) -> str:
    """Send a parcel, such as P-100, to a different address."""
    if parcel not in depot.addresses:
        raise ToolError("No parcel has that number.")
    depot.addresses[parcel] = address
    return "Redirected by express delivery." if express else "Redirected."


@mcp.tool()
def list_parcels() -> list[str]:
    """List the numbers of the parcels that are on their way."""
    return list(depot.addresses)


if __name__ == "__main__":
    mcp.run(transport="streamable-http")
