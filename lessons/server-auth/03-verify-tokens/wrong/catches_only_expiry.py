# fails: not-authentic
# en: The other failures escape and become a 500. `jwt.InvalidTokenError` covers all of them.
# es: Los demás fallos se escapan y acaban en un 500. `jwt.InvalidTokenError` los abarca todos.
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
        try:
            claims = jwt.decode(
                token,
                issuer.secret,
                algorithms=["HS256"],
                issuer=ISSUER,
                audience=URL,
                options={"require": ["exp", "sub"]},
            )
        except jwt.ExpiredSignatureError:
            return None
        return AccessToken(
            token=token,
            client_id=claims.get("client_id", ""),
            subject=claims["sub"],
            scopes=claims.get("scope", "").split(),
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
