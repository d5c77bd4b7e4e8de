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
    count = 0
    for box in boxes:
        pages = pages_in(box)
        for index, page in enumerate(pages):
            await ctx.report_progress(index, len(pages))
            await scan_page(page)
            count += 1
    return f"Pages scanned: {count}"
