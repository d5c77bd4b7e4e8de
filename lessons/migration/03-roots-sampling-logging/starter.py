import logging
import os
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import SamplingMessage, TextContent

HERE = Path(__file__).resolve().parent

mcp = MCPServer("tickets")
logger = logging.getLogger("tickets")


@mcp.tool()
async def todays_notices(ctx: Context) -> str:
    """Summarise the harbour's notices for passengers."""
    answer = await ctx.session.list_roots()
    folder = Path(answer.roots[0].uri.path)
    await ctx.info(f"Reading notices from {folder}")

    notices = {}
    for path in sorted(folder.glob("*.txt")):
        text = path.read_text(encoding="utf-8").strip()
        if text:
            notices[path.name] = text
        else:
            await ctx.warning(f"{path.name} is empty, so it was skipped")

    request = TextContent(text=f"Summarise these notices for passengers: {notices}")
    summary = await ctx.session.create_message([SamplingMessage(role="user", content=request)], max_tokens=200)
    return summary.content.text
