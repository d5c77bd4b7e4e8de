# fails: other-snack
# en: Popcorn and nachos cost the same. Compare the snack, and not its price.
# es: Las palomitas y los nachos cuestan lo mismo. Compara el producto, no su precio.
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
    async with locks[user, key]:
        if (user, key) in purchases:
            bought, receipt = purchases[user, key]
            if PRICES[bought] != PRICES[snack]:
                raise ToolError(f"The key {key} was used to buy {bought}. Send a new key.")
            return receipt
        try:
            receipt = await bank.charge(user, PRICES[snack])
        except bank.DeclinedError:
            raise ToolError("The card was declined. Nothing was charged.") from None
        purchases[user, key] = (snack, receipt)
        return receipt
