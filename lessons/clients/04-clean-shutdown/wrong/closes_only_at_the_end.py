# fails: unplugged
# en: The order is right, but an exception skips the closing loop. An `AsyncExitStack` closes whatever was opened,
#     however the block ends.
# es: El orden es correcto, pero una excepción se salta el bucle de cierre. Un `AsyncExitStack` cierra lo que se
#     haya abierto, termine como termine el bloque.
from contextlib import AsyncExitStack

from mcp import Client, MCPError


async def run_show(servers: dict, cues: list) -> list[str]:
    clients, done = {}, []
    for name, server in servers.items():
        clients[name] = await Client(server).__aenter__()
    for name, cue in cues:
        try:
            result = await clients[name].call_tool("run", {"cue": cue})
        except MCPError:
            break
        done.append(result.content[0].text)
    for client in reversed(clients.values()):
        await client.__aexit__(None, None, None)
    return done
