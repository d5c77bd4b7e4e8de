# fails: tickets
# en: A host need not send a context, and then `context` is `None`. Check before you read its `arguments`.
# es: Un host no tiene por qué enviar contexto, y entonces `context` es `None`. Compruébalo antes de leer su
#     `arguments`.
import desk
from mcp import MCPError
from mcp.server import MCPServer
from mcp.types import INVALID_PARAMS, Completion, PromptReference

mcp = MCPServer("help-desk")


@mcp.prompt(title="Follow up")
def follow_up(customer: str, ticket_id: str) -> str:
    """Ask a customer whether their problem is solved."""
    ticket = desk.tickets.get(ticket_id)
    if ticket is None or ticket["customer"] != customer:
        raise MCPError(code=INVALID_PARAMS, message=f"{customer} has no ticket {ticket_id}.")
    return f"Draft a note that asks {customer} whether this is solved: {ticket['text']}"


@mcp.completion()
async def suggest(ref, argument, context):
    if not isinstance(ref, PromptReference) or ref.name != "follow_up":
        return None
    filled = context.arguments if argument.name == "ticket_id" else {}
    customer = filled.get("customer")
    values = []
    if argument.name == "customer":
        values = {ticket["customer"] for ticket in desk.tickets.values()}
    if argument.name == "ticket_id":
        values = [key for key, ticket in desk.tickets.items() if not customer or ticket["customer"] == customer]
    typed = argument.value.lower()
    return Completion(values=sorted(value for value in values if value.lower().startswith(typed)))
