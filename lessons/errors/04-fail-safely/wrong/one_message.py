# fails: carries-on
# en: One message for both failures hides the only thing that the model must decide: whether to retry now or later.
# es: Un mismo mensaje para los dos fallos oculta lo único que el modelo tiene que decidir: si reintenta ahora o más
#     tarde.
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
        await ferry.release_seat(passenger)
        raise ToolError("Payment failed.") from None
    except ferry.GatewayError:
        logger.warning("The gateway refused a charge")
        await ferry.release_seat(passenger)
        raise ToolError("Payment failed.") from None
    return f"{passenger} has a ticket."
