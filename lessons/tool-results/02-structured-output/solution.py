import greenhouse
from mcp.server import MCPServer
from pydantic import BaseModel

mcp = MCPServer("greenhouse")


class Reading(BaseModel):
    name: str
    celsius: float
    humidity: int | None


@mcp.tool()
def read_sensor(name: str) -> Reading:
    """Read a sensor's temperature and relative humidity."""
    row = greenhouse.row(name)
    humidity = int(row["humidity"]) if row["humidity"] else None
    return Reading(name=name, celsius=float(row["celsius"]), humidity=humidity)
