# fails: jammed
# en: Outside the `async with`, the `MCPError` is inside an `ExceptionGroup`, so `except MCPError` misses it. Catch it
#     around the call.
# es: Fuera del `async with`, el `MCPError` va dentro de un `ExceptionGroup`, así que `except MCPError` no lo ve.
#     Captúralo alrededor de la llamada.
from contextlib import AsyncExitStack

from mcp import Client, MCPError


async def run_show(servers: dict, cues: list) -> list[str]:
    clients, done = {}, []
    try:
        async with AsyncExitStack() as stack:
            for name, server in servers.items():
                clients[name] = await stack.enter_async_context(Client(server))
            for name, cue in cues:
                result = await clients[name].call_tool("run", {"cue": cue})
                done.append(result.content[0].text)
    except MCPError:
        pass
    return done
