import anyio
import ferry
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("ferry")


@mcp.tool()
async def buy_ticket(passenger: str) -> str:
    """Hold a seat and charge the passenger for it."""
    await ferry.hold_seat(passenger)
    try:
        await ferry.charge(passenger)
    except ferry.GatewayError as error:
        raise ToolError(f"Payment failed: {error}") from error
    return f"{passenger} has a ticket."
