import greenhouse
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("greenhouse")


@mcp.tool()
def read_sensor(name: str) -> str:
    """Read the temperature and relative humidity of the sensor with this name."""
    if name not in greenhouse.sensors:
        raise ToolError(f"There is no such sensor. Choose one of: {', '.join(greenhouse.sensors)}.")
    row = greenhouse.row(name)
    return f"{name} is at {row['celsius']} C and {row['humidity']}% humidity."
