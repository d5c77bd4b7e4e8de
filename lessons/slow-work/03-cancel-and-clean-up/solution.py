import anyio
import dome
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("observatory")


@mcp.tool()
async def observe(target: str, frames: int) -> str:
    """Reserve the telescope and photograph a target. `frames` is how many photographs to take."""
    booking = await dome.reserve()
    try:
        for _ in range(frames):
            await dome.expose(booking, target)
    except dome.CloudError:
        raise ToolError("Clouds stopped the observation. Try later.") from None
    finally:
        with anyio.move_on_after(2, shield=True):
            await dome.release(booking)
    return f"Frames of {target}: {frames}"
