import desk
from mcp.server import MCPServer

mcp = MCPServer("help-desk")


@mcp.prompt(title="Morning triage")
def triage() -> str:
    """Sort the open tickets by urgency."""
    request = "Sort these tickets by urgency, with money problems first. Do not answer anyone yet.\n"
    for ticket_id, ticket in desk.tickets.items():
        if ticket["open"]:
            request += f"\n- {ticket_id}: {ticket['subject']}"
    return request
