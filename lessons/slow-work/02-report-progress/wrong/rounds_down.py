# fails: large-job
# en: Rounded down, the step is 1 for up to 39 pages, which is too many reports. Round it up.
# es: Si redondeas hacia abajo, el paso vale 1 hasta con 39 páginas, y son demasiados avisos. Redondea hacia arriba.
import math

import archive
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("archive")


def pages_in(box: str) -> list[str]:
    if box not in archive.page_counts:
        raise ToolError(f"No such box. Choose from: {', '.join(archive.page_counts)}.")
    return archive.pages_in(box)


async def scan_page(page: str) -> None:
    try:
        await archive.scan(page)
    except archive.JamError:
        raise ToolError(f"The scanner jammed on {page}.") from None


@mcp.tool()
async def scan_boxes(boxes: list[str], ctx: Context) -> str:
    """Scan every page in these boxes."""
    pages = [page for box in boxes for page in pages_in(box)]
    total = len(pages)
    step = max(1, math.floor(total / 20))
    for done, page in enumerate(pages, start=1):
        await scan_page(page)
        if done % step == 0 or done == total:
            await ctx.report_progress(done, total, f"Scanned {page}")
    return f"Pages scanned: {total}"
