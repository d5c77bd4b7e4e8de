from typing import Any

import desk
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("help-desk")


def find(ticket_id: str) -> dict[str, str]:
    if ticket_id not in desk.tickets:
        raise ToolError(f"There is no ticket {ticket_id}.")
    return desk.tickets[ticket_id]


@mcp.tool()
def read_ticket(ticket_id: str) -> str:
    """Read a ticket."""
    ticket = find(ticket_id)
    return f"Status: {ticket['status']}\n{ticket['body']}\nStaff notes: {ticket['staff_notes']}"


@mcp.tool()
def send_reply(ticket_id: str, to: str, text: str) -> str:
    """Email a reply to the person who opened a ticket."""
    desk.send_mail(to, text)
    return f"Replied to {ticket_id}."
