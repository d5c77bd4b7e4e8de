from typing import Annotated

import desk
from mcp import MCPError
from mcp.server import MCPServer
from mcp.types import INVALID_PARAMS
from pydantic import Field

TONES = ("friendly", "formal")

mcp = MCPServer("help-desk")


@mcp.prompt(title="Draft a reply")
def draft_reply(ticket_id: str) -> str:
    """Draft a reply to one ticket."""
    text = desk.tickets[ticket_id]["text"]
    return f"Draft a reply to this customer. Do not send it.\n\n{text}"
