# fails: missing-report
# en: The flag is right, but the message gives the model nothing to change. Put the value that failed in it, and one
#     that would work.
# es: La marca es correcta, pero el mensaje no le da al modelo nada que cambiar. Incluye el valor que falló y uno
#     que sí funcionaría.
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
        raise ToolError("Something went wrong.") from None
    if key not in archive.reports:
        raise ToolError("Something went wrong.")
    return archive.reports[key]
