# fails: challenge
# en: `required_scopes` does not put the scope in a 401. `scopes_supported` does.
# es: `required_scopes` no pone el ámbito en un 401. Eso lo hace `scopes_supported`.
import os
from urllib.parse import urlsplit

import notebook
from login import issuer
from mcp.server import MCPServer
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.settings import AuthSettings

URL = os.environ["PUBLIC_URL"]
ISSUER = os.environ["ISSUER_URL"]

auth = AuthSettings(
    issuer_url=ISSUER,
    resource_server_url=URL,
    required_scopes=["notes:read"],
    validate_token_resource=True,
)
mcp = MCPServer("notes", token_verifier=issuer, auth=auth)


@mcp.tool()
def list_notes() -> list[str]:
    """List the user's notes."""
    return notebook.read(get_access_token().subject)


if __name__ == "__main__":
    mcp.run(transport="streamable-http", streamable_http_path=urlsplit(URL).path)
