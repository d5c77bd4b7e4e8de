# fails: whole-show
# en: Connect to every server in the dict, even one that has no cue.
# es: Conéctate a todos los servidores del diccionario, aunque alguno no tenga ninguna orden.
from contextlib import AsyncExitStack

from mcp import Client, MCPError


async def run_show(servers: dict, cues: list) -> list[str]:
    clients, done = {}, []
    async with AsyncExitStack() as stack:
        for name, server in servers.items():
            if name in dict(cues):
                clients[name] = await stack.enter_async_context(Client(server))
        for name, cue in cues:
            try:
                result = await clients[name].call_tool("run", {"cue": cue})
            except MCPError:
                break
            done.append(result.content[0].text)
    return done
