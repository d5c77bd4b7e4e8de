# fails: bad-date
# en: The SDK takes a `ValueError` for a crash and hides its text, so the model never reads your advice. Only
#     `ToolError` carries a message.
# es: El SDK trata un `ValueError` como un fallo inesperado y oculta su texto, así que el modelo nunca lee tu
#     consejo. Solo `ToolError` lleva el mensaje.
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
        raise ValueError(f"'{day}' is not a date. Write it as YYYY-MM-DD.") from None
    if key not in archive.reports:
        raise ToolError(f"There is no report for {day}. The latest is for {max(archive.reports)}.")
    return archive.reports[key]
