"""The station's server. Scenarios set what happens, and when."""

from contextlib import asynccontextmanager

import anyio
from mcp import MCPError
from mcp.server import MCPServer
from mcp.server.subscriptions import InMemorySubscriptionBus, ResourceUpdated

trains = {"R1": "On time", "R2": "On time"}
# Each is the seconds since the change before it, a train, and its new status.
changes = [[20, "R2", "Platform 1"], [20, "R1", "Platform 4"], [20, "R1", "Departed"]]
# For each stream in turn: the seconds that it lasts, and whether it is then "lost" or "closed".
drops = []
seconds_to_read = 0

# What the server has seen.
reads = []
filters = []
listened_at = []

bus = InMemorySubscriptionBus()


async def run_the_trains():
    for seconds, train, status in changes:
        await anyio.sleep(seconds)
        trains[train] = status
        await bus.publish(ResourceUpdated(uri=f"train://{train}"))


@asynccontextmanager
async def lifespan(server):
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(run_the_trains)
        yield {"opened": anyio.current_time()}
        tasks.cancel_scope.cancel()


async def unreliable_streams(ctx, call_next):
    if ctx.method != "subscriptions/listen":
        return await call_next(ctx)
    filters.append({name: value for name, value in ctx.params["notifications"].items() if value})
    listened_at.append(round(anyio.current_time() - ctx.lifespan_context["opened"], 1))
    seconds, ending = drops.pop(0) if drops else (None, "")
    with anyio.move_on_after(seconds):
        return await call_next(ctx)
    if ending == "lost":
        raise MCPError(-32603, "The stream broke.")
    return {"resultType": "complete", "_meta": {"io.modelcontextprotocol/subscriptionId": ctx.request_id}}


mcp = MCPServer("station", lifespan=lifespan, subscriptions=bus, middleware=[unreliable_streams])


@mcp.resource("train://{train}")
async def status_of(train: str) -> str:
    reads.append(train)
    status = trains[train]
    await anyio.sleep(seconds_to_read)
    return status
