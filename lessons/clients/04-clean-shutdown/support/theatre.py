"""The theatre's servers. Each writes in `events` when a connection opens or closes, and when it is called."""

from contextlib import asynccontextmanager

from mcp import MCPError
from mcp.server import MCPServer

events = []

# Each scenario sets these.
unplugged = []
jammed = []
remark = ""


def build(name):
    @asynccontextmanager
    async def lifespan(server):
        if name in unplugged:
            raise ConnectionError(f"{name} is unplugged")
        events.append(f"open {name}")
        try:
            yield
        finally:
            events.append(f"close {name}")

    server = MCPServer(name, lifespan=lifespan)

    @server.tool()
    async def run(cue: str) -> str:
        """Carry out a cue."""
        events.append(f"run {name} {cue}")
        if cue in jammed:
            raise MCPError(-32603, f"{name} is jammed")
        return f"{name}: {cue}{remark}"

    return server


lights, sound, curtain, smoke = (build(name) for name in ("lights", "sound", "curtain", "smoke"))
