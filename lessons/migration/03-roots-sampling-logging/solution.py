import logging
import os
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

HERE = Path(__file__).resolve().parent

mcp = MCPServer("tickets")
logger = logging.getLogger("tickets")


@mcp.tool()
def todays_notices() -> dict[str, Any]:
    """Get the harbour's notices, to summarise for the passenger. Mention any that were skipped as empty."""
    folder = Path(os.environ.get("FERRY_NOTICES", HERE / "notices"))
    if not folder.is_dir():
        raise ToolError("The notices cannot be read. Whoever runs this server must set FERRY_NOTICES to a folder.")
    logger.info("Reading notices from %s", folder)

    notices = {}
    skipped = []
    for path in sorted(folder.glob("*.txt")):
        text = path.read_text(encoding="utf-8").strip()
        if text:
            notices[path.name] = text
        else:
            skipped.append(path.name)
    return {"notices": notices, "skipped": skipped}
