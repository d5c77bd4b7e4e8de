# fails: missing-report
# en: A returned string is a success, whatever it says: `isError` stays false. Raise `ToolError` with the same
#     words.
# es: Una cadena devuelta es un éxito, diga lo que diga: `isError` sigue en falso. Lanza `ToolError` con esas mismas
#     palabras.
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
        return f"Error: no report for {day}. The latest is for {max(archive.reports)}."
    return archive.reports[key]
