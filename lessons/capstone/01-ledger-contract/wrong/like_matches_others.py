# fails: unknown
# en: `LIKE` treats `_` and `%` in the value as wildcards, even with a placeholder, so one name can match other
#     people's accounts. Use `=`.
# es: `LIKE` trata `_` y `%` como comodines, incluso con un marcador de posición, así que un nombre puede coincidir
#     con cuentas de otras personas. Usa `=`.
from contextlib import asynccontextmanager
from typing import Annotated

import db
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field


class Balance(BaseModel):
    account: str
    balance: int


class Entry(BaseModel):
    amount: int
    reference: str


@asynccontextmanager
async def lifespan(server: MCPServer):
    db.create()
    yield


mcp = MCPServer("ledger", lifespan=lifespan)


@mcp.tool(annotations=ToolAnnotations(read_only_hint=True))
def get_balance(account: str) -> Balance:
    """Say how many credits an account has."""
    [row] = db.query("SELECT SUM(amount) AS balance FROM entries WHERE account = ?", (account,))
    if row["balance"] is None:
        raise ToolError(f"There is no account {account}.")
    return Balance(account=account, balance=row["balance"])


@mcp.tool(annotations=ToolAnnotations(read_only_hint=True))
def list_entries(account: str, limit: Annotated[int, Field(ge=1, le=50)] = 10) -> list[Entry]:
    """List an account's latest movements, newest first and up to `limit`. A negative amount is credits spent."""
    rows = db.query("SELECT * FROM entries WHERE account LIKE ? ORDER BY id DESC LIMIT ?", (account, limit))
    if not rows:
        raise ToolError(f"There is no account {account}.")
    return [Entry(**row) for row in rows]
