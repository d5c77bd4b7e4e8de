from contextlib import AsyncExitStack

from mcp import Client, MCPError


async def run_show(servers: dict, cues: list) -> list[str]:
    clients, done = {}, []
    for name, server in servers.items():
        clients[name] = await Client(server).__aenter__()
    for name, cue in cues:
        result = await clients[name].call_tool("run", {"cue": cue})
        done.append(result.content[0].text)
    for client in clients.values():
        await client.__aexit__(None, None, None)
    return done
