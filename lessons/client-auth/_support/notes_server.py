"""The notes server at https://notes.example.test/mcp. Reading needs notes:read, and writing also notes:write."""

from login import issuer
from mcp.server import MCPServer
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.settings import AuthSettings
from mcp.server.mcpserver.exceptions import ToolError
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response

notes = {"ada": ["Buy stamps"], "bo": ["Fix the gate"]}

auth = AuthSettings(
    issuer_url=issuer.url,
    resource_server_url="https://notes.example.test/mcp",
    required_scopes=["notes:read"],
    scopes_supported=["notes:read"],
    validate_token_resource=True,
)
mcp = MCPServer("notes", token_verifier=issuer, auth=auth, log_level="WARNING")


@mcp.tool()
def list_notes() -> str:
    """List the user's notes."""
    return "; ".join(notes.get(get_access_token().subject, []))


@mcp.tool()
def add_note(text: str) -> str:
    """Add a note for the user."""
    token = get_access_token()
    if "notes:write" not in token.scopes:
        raise ToolError("This needs the scope notes:write.")
    notes.setdefault(token.subject, []).append(text)
    return "Saved."


def ask_for_scope(inner):
    async def check(connection, receive, send):
        answer = inner
        if connection["type"] == "http":
            request = Request(connection)
            is_writing = request.headers.get("Mcp-Name") == "add_note"
            if is_writing and request.user.is_authenticated and "notes:write" not in request.auth.scopes:
                challenge = 'Bearer error="insufficient_scope", scope="notes:write"'
                answer = Response(status_code=403, headers={"WWW-Authenticate": challenge})
        await answer(connection, receive, send)

    return check


running = None


async def app(connection, receive, send):
    global running
    # The SDK's app starts only once, and a script may call asyncio.run() several times.
    if connection["type"] == "lifespan":
        running = mcp.streamable_http_app(host="notes.example.test")
        running.user_middleware.append(Middleware(ask_for_scope))
    await running(connection, receive, send)
