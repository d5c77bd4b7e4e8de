"""A company's MCP server, and its authorization server, which knows only the applications that it has approved."""

from academy_issuer import Issuer
from mcp.server import MCPServer
from mcp.server.auth.settings import AuthSettings

issuer = Issuer("https://id.example.test", secret="another-secret-for-exercises-and-nothing-else")
issuer.metadata = {"client_id_metadata_document_supported": None, "registration_endpoint": None}

auth = AuthSettings(
    issuer_url=issuer.url, resource_server_url="https://work.example.test/mcp", validate_token_resource=True
)
mcp = MCPServer("work", token_verifier=issuer, auth=auth, log_level="WARNING")


@mcp.tool()
def list_notes() -> str:
    """List the team's notes."""
    return "Plan the launch"
