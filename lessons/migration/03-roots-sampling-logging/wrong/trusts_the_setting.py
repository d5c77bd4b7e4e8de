# fails: no-folder
# en: `glob` finds nothing in a path that is not a folder, so a wrong setting looks like a day without notices. Test
#     `folder.is_dir()`.
# es: `glob` no encuentra nada en una ruta que no es una carpeta, así que un ajuste incorrecto parece un día sin
#     avisos. Comprueba `folder.is_dir()`.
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
