# fails: no-queue
# en: Every purchase waits for every other. Keep a lock for each user and key.
# es: Cada compra espera a todas las demás. Ten un cerrojo por cada usuario y clave.
from collections import defaultdict
from typing import Literal

import anyio
import bank
import cinema
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

PRICES = {"popcorn": 5, "nachos": 5, "water": 2}

purchases = {}
locks = defaultdict(anyio.Lock)

mcp = MCPServer("cinema")


@mcp.tool()
async def buy_snack(snack: Literal["popcorn", "nachos", "water"], key: str) -> str:
    """Buy a snack and return the receipt's number. Make up a new key for each purchase, and reuse it only to retry."""
    user = cinema.current_user()
    async with locks["all"]:
        if (user, key) in purchases:
            bought, receipt = purchases[user, key]
            if bought != snack:
                raise ToolError(f"The key {key} was used to buy {bought}. Send a new key.")
            return receipt
        try:
            receipt = await bank.charge(user, PRICES[snack])
        except bank.DeclinedError:
            raise ToolError("The card was declined. Nothing was charged.") from None
        purchases[user, key] = (snack, receipt)
        return receipt
