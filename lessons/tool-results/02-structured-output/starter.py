import greenhouse
from mcp.server import MCPServer

mcp = MCPServer("greenhouse")


@mcp.tool()
def read_sensor(name: str) -> str:
    """Read a sensor's temperature and relative humidity."""
    row = greenhouse.row(name)
    return f"{name} is at {row['celsius']} C and {row['humidity']}% humidity."
