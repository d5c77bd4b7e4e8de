# fails: release-hangs
# en: Nothing can interrupt this shield, so a release that hangs takes the call with it. Give it 2 seconds.
# es: Nada puede interrumpir este ámbito protegido, así que una liberación colgada arrastra a la llamada. Dale 2
#     segundos.
import anyio
import dome
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("observatory")


@mcp.tool()
async def observe(target: str, frames: int) -> str:
    """Reserve the telescope and photograph a target."""
    booking = await dome.reserve()
    try:
        for _ in range(frames):
            await dome.expose(booking, target)
    except dome.CloudError:
        raise ToolError("Clouds stopped the observation. Try later.") from None
    finally:
        with anyio.CancelScope(shield=True):
            await dome.release(booking)
    return f"Frames of {target}: {frames}"
