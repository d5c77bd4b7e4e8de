"""The greenhouse's MCP server. Samples and exercises reach it at https://greenhouse.test/mcp."""

import greenhouse
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ResourceNotFoundError, ToolError

mcp = MCPServer("greenhouse", log_level="WARNING")


@mcp.tool()
def moisture(bed: str) -> int:
    """Read how moist a bed's soil is, in percent."""
    if bed not in greenhouse.beds:
        raise ToolError(f"There is no bed called {bed}.")
    return greenhouse.beds[bed]


@mcp.resource("beds://{bed}")
def bed_report(bed: str) -> str:
    if bed not in greenhouse.beds:
        raise ResourceNotFoundError(f"There is no bed called {bed}.")
    return f"{greenhouse.beds[bed]}% moist"


@mcp.prompt()
def plan_watering() -> str:
    return "Read each bed's moisture, and tell me which beds to water."
