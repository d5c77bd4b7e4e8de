import greenhouse
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel

mcp = MCPServer("greenhouse")


class Reading(BaseModel):
    name: str
    celsius: float
    humidity: int | None


@mcp.tool()
def read_sensor(name: str) -> Reading:
    """Read the temperature and relative humidity of the sensor with this name."""
    if name not in greenhouse.sensors:
        raise ToolError(f"There is no such sensor. Choose one of: {', '.join(greenhouse.sensors)}.")
    row = greenhouse.row(name)
    humidity = int(row["humidity"]) if row["humidity"] else None
    return Reading(name=name, celsius=float(row["celsius"]), humidity=humidity)
