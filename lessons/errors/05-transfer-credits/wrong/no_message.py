# fails: unknown-recipient
# en: The code serves a program, but the model and the user need a sentence too. Put a `message` in `error`.
# es: El código le sirve a un programa, pero el modelo y el usuario necesitan una frase. Pon un `message` en `error`.
import json
import math
from typing import Any

import crew
from mcp.server import MCPServer
from mcp.types import CallToolResult, TextContent

mcp = MCPServer("crew-credits")


def reply(body: dict[str, Any], *, is_error: bool = False) -> CallToolResult:
    text = TextContent(type="text", text=json.dumps(body))
    return CallToolResult(content=[text], structured_content=body, is_error=is_error)


def failure(code: str, message: str, **data: Any) -> CallToolResult:
    return reply({"ok": False, "error": {"code": code, **data}}, is_error=True)


@mcp.tool()
def transfer_credits(from_alias: str, to_alias: str, amount: float) -> CallToolResult:
    """Move credits from one crew member to another."""
    if from_alias not in crew.balances:
        return failure("from_not_found", f"Nobody is called {from_alias}. Check the sender's alias.")
    if to_alias not in crew.balances:
        return failure("to_not_found", f"Nobody is called {to_alias}. Check the recipient's alias.")
    if from_alias == to_alias:
        return failure("same_account", "The sender and the recipient must differ.")
    if not math.isfinite(amount) or amount <= 0:
        return failure("invalid_amount", "The amount must be a number above zero.")
    balance = crew.balances[from_alias]
    if amount > balance:
        return failure("insufficient_funds", f"{from_alias} has only {balance} credits.", balance=balance)

    crew.balances[from_alias] -= amount
    crew.balances[to_alias] += amount
    return reply({"ok": True, "transfer_id": crew.new_transfer_id()})
