import sqlite3
from contextlib import asynccontextmanager, closing
from typing import Annotated

import db
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

Amount = Annotated[int, Field(strict=True, ge=1)]
Key = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]


class Balance(BaseModel):
    account: str
    balance: int


class Entry(BaseModel):
    amount: int
    reference: str


class Receipt(BaseModel):
    reference: str
    amount: int


@asynccontextmanager
async def lifespan(server: MCPServer):
    db.create()
    yield


mcp = MCPServer("ledger", lifespan=lifespan)


def balance_of(connection: sqlite3.Connection, account: str) -> int:
    [balance] = connection.execute("SELECT SUM(amount) FROM entries WHERE account = ?", (account,)).fetchone()
    if balance is None:
        raise ToolError(f"There is no account {account}.")
    return balance


def add_entry(connection: sqlite3.Connection, account: str, amount: int, reference: str) -> None:
    sql = "INSERT INTO entries (account, amount, reference) VALUES (?, ?, ?)"
    connection.execute(sql, (account, amount, reference))


@mcp.tool(annotations=ToolAnnotations(read_only_hint=True))
def get_balance(account: str) -> Balance:
    """Say how many credits an account has."""
    with closing(db.connect()) as connection:
        return Balance(account=account, balance=balance_of(connection, account))


@mcp.tool(annotations=ToolAnnotations(read_only_hint=True))
def list_entries(account: str, limit: Annotated[int, Field(ge=1, le=50)] = 10) -> list[Entry]:
    """List an account's latest movements, newest first and up to `limit`. A negative amount is credits spent."""
    rows = db.query("SELECT * FROM entries WHERE account = ? ORDER BY id DESC LIMIT ?", (account, limit))
    if not rows:
        raise ToolError(f"There is no account {account}.")
    return [Entry(**row) for row in rows]


@mcp.tool(annotations=ToolAnnotations(idempotent_hint=True))
def transfer(sender: str, recipient: str, amount: Amount, key: Key) -> Receipt:
    """Send an amount of credits from the sender's account to the recipient's.

    Make up a new key for each transfer, and send it again only to retry.
    """
    raise ToolError("Transfers are not written yet.")
