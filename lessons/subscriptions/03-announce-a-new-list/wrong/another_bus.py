# fails: opens-and-closes
# en: The server made a bus of its own, so nobody hears yours. Pass it as `subscriptions=bus`.
# es: El servidor creó su propio bus, así que nadie oye el tuyo. Pásalo como `subscriptions=bus`.
from contextlib import asynccontextmanager

import anyio
import office
from mcp.server import MCPServer
from mcp.server.subscriptions import InMemorySubscriptionBus, ToolsListChanged

bus = InMemorySubscriptionBus()


async def watch_the_office():
    was_open = False
    async for is_open in office.reports():
        if is_open == was_open:
            continue
        was_open = is_open
        if is_open:
            mcp.add_tool(buy_ticket)
        else:
            mcp.remove_tool("buy_ticket")
        await bus.publish(ToolsListChanged())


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
