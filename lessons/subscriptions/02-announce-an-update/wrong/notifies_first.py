# fails: stores-first
# en: A listener that reads at once still gets the old platform. Store the move, and then notify.
# es: Un oyente que lee enseguida recibe todavía el andén anterior. Guarda el cambio y avisa después.
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ResourceNotFoundError, ToolError
from timetable import platforms

mcp = MCPServer("station")


@mcp.resource("train://{train}")
def status(train: str) -> str:
    if train not in platforms:
        raise ResourceNotFoundError(f"There is no train {train}.")
    return f"Platform {platforms[train]}"


@mcp.resource("platform://{number}")
def trains_at(number: int) -> str:
    return ", ".join(train for train, platform in platforms.items() if platform == number)


@mcp.tool()
async def move_train(train: str, platform: int, ctx: Context) -> str:
    """Send a train to another platform."""
    if train not in platforms:
        raise ToolError(f"There is no train {train}. Try one of: {', '.join(platforms)}.")
    old = platforms[train]
    if old != platform:
        for uri in (f"train://{train}", f"platform://{old}", f"platform://{platform}"):
            await ctx.notify_resource_updated(uri)
        platforms[train] = platform
    return f"{train} leaves from platform {platform}."
