# fails: repeats
# en: A report that repeats the last one changes nothing, so there is nothing to announce.
# es: Un informe que repite el anterior no cambia nada, así que no hay nada que anunciar.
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
            await bus.publish(ToolsListChanged())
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


mcp = MCPServer("station", lifespan=lifespan, subscriptions=bus)


@mcp.tool()
def opening_hours() -> str:
    """Say when the ticket office is open."""
    return "From 6:00 to 22:00"


def buy_ticket(train: str) -> str:
    """Buy a ticket for a train."""
    return f"Here is your ticket for {train}."
