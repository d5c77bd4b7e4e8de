# fails: two-passengers
# en: While this call waited, another call held a seat. Release the seat by name, with `ferry.release_seat`.
# es: Mientras esta llamada esperaba, otra retuvo un asiento. Libera el tuyo por nombre, con `ferry.release_seat`.
import logging

import anyio
import ferry
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("ferry")
logger = logging.getLogger("ferry")


@mcp.tool()
async def buy_ticket(passenger: str) -> str:
    """Hold a seat and charge the passenger for it."""
    await ferry.hold_seat(passenger)
    try:
        with anyio.fail_after(3):
            await ferry.charge(passenger)
    except TimeoutError:
        ferry.held.pop()
        raise ToolError("The payment timed out. Nothing was charged or held. Try again.") from None
    except ferry.GatewayError:
        logger.warning("The gateway refused a charge")
        ferry.held.pop()
        raise ToolError("The payment service is down. Nothing was charged or held. Try later.") from None
    return f"{passenger} has a ticket."
