import shelf
from mcp.server import MCPServer

mcp = MCPServer(
    "seed-library",
    version=shelf.VERSION,
    instructions="Call packets_left before you promise anyone seeds.",
)


@mcp.tool()
def packets_left(plant: str) -> int:
    """Count the packets of seeds that are left for one plant."""
    return shelf.packets.get(plant, 0)
