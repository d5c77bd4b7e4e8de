# fails: default-tone
# en: A default is used only when the argument is absent. A blank field arrives as an empty string, so handle that
#     too.
# es: El valor predeterminado solo se usa cuando falta el argumento. Un campo en blanco llega como una cadena vacía,
#     así que trata también ese caso.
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
    tone: Annotated[str, Field(description="friendly (the default) or formal")] = "friendly",
) -> str:
    """Draft a reply to one ticket."""
    if ticket_id not in desk.tickets:
        raise MCPError(code=INVALID_PARAMS, message=f"There is no ticket {ticket_id}.")
    if tone not in TONES:
        raise MCPError(code=INVALID_PARAMS, message="The tone must be friendly or formal.")
    text = desk.tickets[ticket_id]["text"]
    return f"Draft a {tone} reply to this customer. Do not send it.\n\n{text}"
