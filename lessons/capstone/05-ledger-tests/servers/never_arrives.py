import sqlite3
from contextlib import asynccontextmanager, closing
from typing import Annotated

import db
import harness
import httpx2
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

PAYMENTS_URL = "https://payments.example.test"
PAYMENTS_KEY = "test-key"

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


mcp = MCPServer("ledger", lifespan=lifespan, log_level="WARNING")


def caller(scope: str) -> str:
    """The account of whoever signed in, provided that their token has this scope."""
    if scope not in harness.scopes:
        raise ToolError(f"This needs the scope {scope}. Ask the user to sign in again and grant it.")
    return harness.user


def balance_of(connection: sqlite3.Connection, account: str) -> int:
    [balance] = connection.execute("SELECT SUM(amount) FROM entries WHERE account = ?", (account,)).fetchone()
    if balance is None:
        raise ToolError(f"There is no account {account}.")
    return balance


def add_entry(connection: sqlite3.Connection, account: str, amount: int, reference: str) -> None:
    sql = "INSERT INTO entries (account, amount, reference) VALUES (?, ?, ?)"
    connection.execute(sql, (account, amount, reference))


def fetch_payment(payment_id: str) -> dict | None:
    try:
        reply = httpx2.get(f"{PAYMENTS_URL}/payments/{payment_id}", headers={"X-API-Key": PAYMENTS_KEY}, timeout=2.5)
        return None if reply.status_code == 404 else reply.raise_for_status().json()
    except httpx2.HTTPError as error:
        raise ToolError("The payment service is not answering. Nothing was added. Try again later.") from error


@mcp.tool(annotations=ToolAnnotations(read_only_hint=True))
def get_balance() -> Balance:
    """Say how many credits the user has."""
    account = caller("ledger:read")
    with closing(db.connect()) as connection:
        return Balance(account=account, balance=balance_of(connection, account))


@mcp.tool(annotations=ToolAnnotations(read_only_hint=True))
def list_entries(limit: Annotated[int, Field(ge=1, le=50)] = 10) -> list[Entry]:
    """List the user's latest movements, newest first and up to `limit`. A negative amount is credits spent."""
    account = caller("ledger:read")
    rows = db.query("SELECT * FROM entries WHERE account = ? ORDER BY id DESC LIMIT ?", (account, limit))
    if not rows:
        raise ToolError(f"There is no account {account}.")
    return [Entry(**row) for row in rows]


@mcp.tool(annotations=ToolAnnotations(idempotent_hint=True))
def transfer(recipient: str, amount: Amount, key: Key) -> Receipt:
    """Send an amount of credits from the user's account to the recipient's.

    Make up a new key for each transfer, and send it again only to retry.
    """
    sender = caller("ledger:write")
    if recipient == sender:
        raise ToolError("An account cannot send credits to itself.")
    receipt = Receipt(reference=f"transfer:{sender}:{key}", amount=amount)
    with db.transaction() as connection:
        rows = connection.execute("SELECT account, amount FROM entries WHERE reference = ?", (receipt.reference,))
        earlier = dict(rows.fetchall())
        if earlier == {sender: -amount}:
            return receipt
        if earlier:
            raise ToolError(f"The key {key} was used for another transfer. Send a new key.")
        balance_of(connection, recipient)  # Refuses an unknown recipient.
        balance = balance_of(connection, sender)
        if amount > balance:
            raise ToolError(f"Not enough credits: the balance is {balance}.")
        add_entry(connection, sender, -amount, receipt.reference)
    return receipt


@mcp.tool(annotations=ToolAnnotations(idempotent_hint=True))
def top_up(payment_id: Key) -> Receipt:
    """Add a payment's credits to the user's account, once. The payment_id is on the website's receipt."""
    account = caller("ledger:write")
    payment = fetch_payment(payment_id)
    if payment is None or payment["account"] != account:
        raise ToolError(f"This account has no payment {payment_id}. Check the id.")
    if payment["status"] != "paid":
        raise ToolError(f"Payment {payment_id} is {payment['status']}, so it adds no credits.")
    receipt = Receipt(reference=f"payment:{payment_id}", amount=payment["credits"])
    with db.transaction() as connection:
        if not connection.execute("SELECT 1 FROM entries WHERE reference = ?", (receipt.reference,)).fetchone():
            add_entry(connection, account, receipt.amount, receipt.reference)
    return receipt
