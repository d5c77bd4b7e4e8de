# fails: cancelled
# en: With the frames inside a shield, the telescope keeps working for a client that has left. Shield only the
#     release.
# es: Con las imágenes dentro del ámbito protegido, el telescopio sigue trabajando para un cliente que ya se fue.
#     Protege solo la liberación.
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
        with anyio.CancelScope(shield=True):
            for _ in range(frames):
                await dome.expose(booking, target)
    except dome.CloudError:
        raise ToolError("Clouds stopped the observation. Try later.") from None
    finally:
        with anyio.move_on_after(2, shield=True):
            await dome.release(booking)
    return f"Frames of {target}: {frames}"
