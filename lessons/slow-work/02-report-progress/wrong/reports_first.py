# fails: jam
# en: The report goes out before the scan, so it counts a page that may still jam. Report afterwards.
# es: El aviso sale antes del escaneo, así que cuenta una página que aún puede atascarse. Informa después.
import math

import archive
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("archive")


async def scan_page(page: str) -> None:
    try:
        await archive.scan(page)
    except archive.JamError:
        raise ToolError(f"The scanner jammed on {page}.") from None


@mcp.tool()
async def scan_boxes(boxes: list[str], ctx: Context) -> str:
    """Scan every page in these boxes."""
    pages = [page for box in boxes for page in archive.pages_in(box)]
    total = len(pages)
    step = math.ceil(total / 20)
    for done, page in enumerate(pages, start=1):
        if done % step == 0 or done == total:
            await ctx.report_progress(done, total, f"Scanned {page}")
        await scan_page(page)
    return f"Pages scanned: {total}"
