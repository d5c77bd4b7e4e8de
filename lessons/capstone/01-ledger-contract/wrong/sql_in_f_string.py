# fails: quotes
# en: A quote in the name ends the SQL string. Pass the name as the value of a `?` placeholder.
# es: Una comilla en el nombre cierra la cadena de SQL. Pasa el nombre como valor de un marcador `?`.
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
    rows = db.query(f"SELECT * FROM entries WHERE account = '{account}' ORDER BY id DESC LIMIT {limit}")
    if not rows:
        raise ToolError(f"There is no account {account}.")
    return [Entry(**row) for row in rows]
