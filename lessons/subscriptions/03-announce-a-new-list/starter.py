from contextlib import asynccontextmanager

import anyio
import office
from mcp.server import MCPServer
from mcp.server.subscriptions import InMemorySubscriptionBus, ToolsListChanged

bus = InMemorySubscriptionBus()


async def watch_the_office():
    async for is_open in office.reports():
        if is_open:
            mcp.add_tool(buy_ticket)


@asynccontextmanager
async def lifespan(server):
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(watch_the_office)
        yield
        tasks.cancel_scope.cancel()


mcp = MCPServer("station", lifespan=lifespan)


@mcp.tool()
def opening_hours() -> str:
    """Say when the ticket office is open."""
    return "From 6:00 to 22:00"


def buy_ticket(train: str) -> str:
    """Buy a ticket for a train."""
    return f"Here is your ticket for {train}."
