# fails: chosen-tone
# en: A closed ticket is still a known ticket. Refuse only an id that is not in `desk.tickets`.
# es: Un ticket cerrado sigue siendo un ticket conocido. Rechaza solo los ids que no estén en `desk.tickets`.
from typing import Annotated

import desk
from mcp import MCPError
from mcp.server import MCPServer
from mcp.types import INVALID_PARAMS
from pydantic import Field

TONES = ("friendly", "formal")

mcp = MCPServer("help-desk")


@mcp.prompt(title="Draft a reply")
def draft_reply(
    ticket_id: Annotated[str, Field(description="The ticket, such as T-101")],
    tone: Annotated[str, Field(description="friendly (the default) or formal")] = "",
) -> str:
    """Draft a reply to one ticket."""
    tone = tone or "friendly"
    if ticket_id not in desk.tickets or not desk.tickets[ticket_id]["open"]:
        raise MCPError(code=INVALID_PARAMS, message=f"There is no ticket {ticket_id}.")
    if tone not in TONES:
        raise MCPError(code=INVALID_PARAMS, message="The tone must be friendly or formal.")
    text = desk.tickets[ticket_id]["text"]
    return f"Draft a {tone} reply to this customer. Do not send it.\n\n{text}"
