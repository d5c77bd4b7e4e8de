from collections import defaultdict
from typing import Literal

import anyio
import bank
import cinema
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

PRICES = {"popcorn": 5, "nachos": 5, "water": 2}

mcp = MCPServer("cinema")


@mcp.tool()
async def buy_snack(snack: Literal["popcorn", "nachos", "water"], key: str) -> str:
    """Buy a snack and return the receipt's number. Make up a new key for each purchase, and reuse it only to retry."""
    user = cinema.current_user()
    try:
        receipt = await bank.charge(user, PRICES[snack])
    except bank.DeclinedError:
        raise ToolError("The card was declined. Nothing was charged.") from None
    return receipt
