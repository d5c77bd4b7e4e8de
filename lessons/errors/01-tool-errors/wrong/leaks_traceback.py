# fails: bad-date
# en: A traceback is for your log. It shows the model your files and buries the one sentence that it needs.
# es: La traza es para tu registro. Al modelo le enseña tus archivos y le esconde la única frase que necesita.
import traceback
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
        raise ToolError(f"Write {day} as YYYY-MM-DD. {traceback.format_exc()}") from None
    if key not in archive.reports:
        raise ToolError(f"There is no report for {day}. The latest is for {max(archive.reports)}.")
    return archive.reports[key]
