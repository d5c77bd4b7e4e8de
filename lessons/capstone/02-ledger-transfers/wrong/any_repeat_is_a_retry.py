# fails: reused-key
# en: The caller gets a receipt for a transfer that never happened. Compare the earlier entries with the ones that
#     this call would write.
# es: Quien llama recibe el recibo de una transferencia que nunca se hizo. Compara los asientos anteriores con los
#     que escribiría esta llamada.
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
    if recipient == sender:
        raise ToolError("An account cannot send credits to itself.")
    receipt = Receipt(reference=f"transfer:{sender}:{key}", amount=amount)
    with db.transaction() as connection:
        rows = connection.execute("SELECT account, amount FROM entries WHERE reference = ?", (receipt.reference,))
        earlier = dict(rows.fetchall())
        if earlier:
            return receipt
        if earlier:
            raise ToolError(f"The key {key} was used for another transfer. Send a new key.")
        balance_of(connection, recipient)  # Refuses an unknown recipient.
        balance = balance_of(connection, sender)
        if amount > balance:
            raise ToolError(f"Not enough credits: the balance is {balance}.")
        add_entry(connection, sender, -amount, receipt.reference)
        add_entry(connection, recipient, amount, receipt.reference)
    return receipt
