from datetime import date

import archive
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("harbour")


@mcp.tool()
def daily_report(day: str) -> str:
    """Read the harbour's report for one day."""
    try:
        key = date.fromisoformat(day).isoformat()
    except ValueError:
        raise ToolError(f"'{day}' is not a date. Write it as YYYY-MM-DD.") from None
    if key not in archive.reports:
        raise ToolError(f"There is no report for {key}. The latest is for {max(archive.reports)}.")
    return archive.reports[key]
