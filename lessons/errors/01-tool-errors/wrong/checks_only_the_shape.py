# fails: bad-date
# en: `2026-02-30` has the shape of a date, but no such day exists. Let `date.fromisoformat` decide.
# es: `2026-02-30` tiene forma de fecha, pero ese día no existe. Deja que decida `date.fromisoformat`.
import re

import archive
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("harbour")


@mcp.tool()
def daily_report(day: str) -> str:
    """Read the harbour's report for one day."""
    if not re.fullmatch(r"\d{4}-\d{2}-\d{2}", day):
        raise ToolError(f"'{day}' is not a date. Write it as YYYY-MM-DD.")
    if day not in archive.reports:
        raise ToolError(f"There is no report for {day}. The latest is for {max(archive.reports)}.")
    return archive.reports[day]
