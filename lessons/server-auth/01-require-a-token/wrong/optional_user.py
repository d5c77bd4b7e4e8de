# fails: no-user-parameter
# en: An optional `user` still lets the caller choose whose notes to read. Remove it.
# es: Un `user` opcional sigue dejando que quien llama elija de quién son las notas. Quítalo.
import notebook
import tokens
from mcp.server import MCPServer
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings


class Verifier:
    async def verify_token(self, token: str) -> AccessToken | None:
        if token not in tokens.owners:
            return None
        return AccessToken(token=token, client_id="any app", scopes=[], subject=tokens.owners[token])


auth = AuthSettings(
    issuer_url="https://login.example.test",
    resource_server_url="http://localhost:8000/mcp",
    validate_token_resource=False,
)
mcp = MCPServer("notes", token_verifier=Verifier(), auth=auth)


@mcp.tool()
def list_notes(user: str = "") -> list[str]:
    """List the user's notes."""
    return notebook.read(user or get_access_token().subject)


@mcp.tool()
def add_note(text: str) -> str:
    """Add a note for the user."""
    notebook.add(get_access_token().subject, text)
    return "Saved."


if __name__ == "__main__":
    mcp.run(transport="streamable-http")
