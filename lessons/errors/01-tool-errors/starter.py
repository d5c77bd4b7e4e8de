from datetime import date

import archive
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("harbour")


@mcp.tool()
def daily_report(day: str) -> str:
    """Read the harbour's report for one day."""
    key = date.fromisoformat(day).isoformat()
    if key not in archive.reports:
        return "Error: not found"
    return archive.reports[key]
