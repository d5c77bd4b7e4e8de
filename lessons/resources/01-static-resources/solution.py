import dome
from mcp.server import MCPServer

mcp = MCPServer("observatory")


@mcp.resource("dome://rules", title="House rules")
def rules() -> str:
    """What visitors may and may not do in the dome."""
    return dome.rules()


@mcp.resource("dome://roof", title="Roof")
def roof() -> str:
    """Whether the roof is open right now."""
    return dome.roof()


@mcp.resource("dome://notices", title="Notice board")
def notices() -> str:
    """Tonight's notices for observers, one on each line."""
    return "\n".join(dome.notices())
