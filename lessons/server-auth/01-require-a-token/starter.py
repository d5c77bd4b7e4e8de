import notebook
import tokens
from mcp.server import MCPServer
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings

auth = AuthSettings(
    issuer_url="https://login.example.test",
    resource_server_url="http://localhost:8000/mcp",
    validate_token_resource=False,
)
mcp = MCPServer("notes")


@mcp.tool()
def list_notes(user: str) -> list[str]:
    """List the user's notes."""
    return notebook.read(user)


@mcp.tool()
def add_note(user: str, text: str) -> str:
    """Add a note for the user."""
    notebook.add(user, text)
    return "Saved."


if __name__ == "__main__":
    mcp.run(transport="streamable-http")
