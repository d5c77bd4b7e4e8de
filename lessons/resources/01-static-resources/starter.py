import dome
from mcp.server import MCPServer

mcp = MCPServer("observatory")
ROOF = dome.roof()


@mcp.tool()
def get_rules() -> str:
    """What visitors may and may not do in the dome."""
    return dome.rules()


@mcp.resource("dome://roof")
def roof() -> str:
    return ROOF


@mcp.resource("dome://notices")
def notices() -> str:
    return "\n".join(dome.take_notices())
