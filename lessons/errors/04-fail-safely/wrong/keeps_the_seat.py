# fails: gateway-down
# en: The message is fine, but the seat is still held for someone who has no ticket. Undo the first step when the
#     second fails.
# es: El mensaje está bien, pero el asiento sigue retenido para alguien sin billete. Deshaz el primer paso cuando
#     falle el segundo.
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
        raise ToolError("The payment timed out. Nothing was charged or held. Try again.") from None
    except ferry.GatewayError:
        logger.warning("The gateway refused a charge")
        raise ToolError("The payment service is down. Nothing was charged or held. Try later.") from None
    return f"{passenger} has a ticket."
