import jwt
from login import issuer
from mcp.server import MCPServer
from mcp.server.auth.middleware.auth_context import get_access_token
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings

URL = "http://localhost:8000/mcp"
ISSUER = "https://login.example.test"


class Verifier:
    async def verify_token(self, token: str) -> AccessToken | None:
        claims = jwt.decode(token, options={"verify_signature": False})
        return AccessToken(
            token=token,
            client_id=claims.get("client_id", ""),
            subject=claims["sub"],
            scopes=[],
        )


auth = AuthSettings(issuer_url=ISSUER, resource_server_url=URL, validate_token_resource=False)
mcp = MCPServer("notes", token_verifier=Verifier(), auth=auth)


@mcp.tool()
def whoami() -> dict:
    """Say who is signed in, and what they may do."""
    token = get_access_token()
    return {"user": token.subject, "scopes": token.scopes}


if __name__ == "__main__":
    mcp.run(transport="streamable-http")
