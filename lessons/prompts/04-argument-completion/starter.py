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
    return None
