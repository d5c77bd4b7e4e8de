# fails: past-the-middleware
# en: On a string, `in` finds any part of the text, so `notes:write-drafts` counts as `notes:write`. Look for the
#     scope in the list `token.scopes`.
# es: En una cadena, `in` encuentra cualquier parte del texto, así que `notes:write-drafts` cuenta como
#     `notes:write`. Busca el ámbito en la lista `token.scopes`.
import notebook
import uvicorn
from login import issuer
from mcp.server import MCPServer
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.settings import AuthSettings
from mcp.server.mcpserver.exceptions import ToolError
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response

auth = AuthSettings(
    issuer_url="https://login.example.test",
    resource_server_url="http://localhost:8000/mcp",
    required_scopes=["notes:read"],
    validate_token_resource=True,
)
mcp = MCPServer("notes", token_verifier=issuer, auth=auth)


@mcp.tool()
def list_notes() -> list[str]:
    """List the user's notes."""
    return notebook.read(get_access_token().subject)


@mcp.tool()
def add_note(text: str) -> str:
    """Add a note for the user."""
    token = get_access_token()
    if "notes:write" not in " ".join(token.scopes):
        raise ToolError("This needs the scope notes:write, which the user has not granted.")
    notebook.add(token.subject, text)
    return "Saved."


def missing_scope(request: Request) -> str | None:
    """The scope that the client should ask for, or None to pass the request on."""
    is_writing = request.headers.get("Mcp-Name") == "add_note"
    if is_writing and request.user.is_authenticated and "notes:write" not in request.auth.scopes:
        return "notes:write"
    return None


def ask_for_scope(app):
    async def check(connection, receive, send):
        answer = app
        if connection["type"] == "http":
            scope = missing_scope(Request(connection))
            if scope:
                challenge = f'Bearer error="insufficient_scope", scope="{scope}"'
                answer = Response(status_code=403, headers={"WWW-Authenticate": challenge})
        await answer(connection, receive, send)

    return check


app = mcp.streamable_http_app()
app.user_middleware.append(Middleware(ask_for_scope))

if __name__ == "__main__":
    uvicorn.run(app, port=8000)
