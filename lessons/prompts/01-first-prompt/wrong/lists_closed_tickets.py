# fails: open-tickets
# en: Closed tickets are in the message too, so the model will plan work that is already done. Test `ticket["open"]`.
# es: El mensaje incluye también los tickets cerrados, así que el modelo planificará trabajo ya hecho. Comprueba
#     `ticket["open"]`.
import desk
from mcp.server import MCPServer

mcp = MCPServer("help-desk")


@mcp.prompt(title="Morning triage")
def triage() -> str:
    """Sort the open tickets by urgency."""
    request = "Sort these tickets by urgency, with money problems first. Do not answer anyone yet.\n"
    for ticket_id, ticket in desk.tickets.items():
        if ticket:
            request += f"\n- {ticket_id}: {ticket['subject']}"
    return request
