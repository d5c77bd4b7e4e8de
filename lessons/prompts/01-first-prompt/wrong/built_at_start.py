# fails: current
# en: The tickets were copied when the server started, so the message never changes. Read `desk.tickets` inside the
#     function.
# es: Los tickets se copiaron al iniciar el servidor, así que el mensaje nunca cambia. Lee `desk.tickets` dentro de la
#     función.
import desk
from mcp.server import MCPServer

mcp = MCPServer("help-desk")
TICKETS = dict(desk.tickets)


@mcp.prompt(title="Morning triage")
def triage() -> str:
    """Sort the open tickets by urgency."""
    request = "Sort these tickets by urgency, with money problems first. Do not answer anyone yet.\n"
    for ticket_id, ticket in TICKETS.items():
        if ticket["open"]:
            request += f"\n- {ticket_id}: {ticket['subject']}"
    return request
