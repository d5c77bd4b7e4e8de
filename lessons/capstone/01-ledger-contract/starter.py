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


@mcp.tool()
def get_balance(account: str) -> Balance:
    """Say how many credits an account has."""
    return Balance(account=account, balance=0)


@mcp.tool()
def list_entries(account: str, limit: int) -> list[Entry]:
    """List an account's latest movements, newest first and up to `limit`. A negative amount is credits spent."""
    return []
