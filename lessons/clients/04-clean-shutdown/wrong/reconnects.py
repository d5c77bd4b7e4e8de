# fails: whole-show
# en: A connection for each cue closes cleanly, but restarts a server every time. Open each one once, before the
#     first cue.
# es: Una conexión por cada orden se cierra bien, pero reinicia un servidor cada vez. Abre cada una una sola vez, antes
#     de la primera orden.
from contextlib import AsyncExitStack

from mcp import Client, MCPError


async def run_show(servers: dict, cues: list) -> list[str]:
    done = []
    for name, cue in cues:
        async with Client(servers[name]) as client:
            try:
                result = await client.call_tool("run", {"cue": cue})
            except MCPError:
                break
            done.append(result.content[0].text)
    return done
