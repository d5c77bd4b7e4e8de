# fails: bone-dry
# en: `or None` also swallows a real 0. Test the string for emptiness before you convert it.
# es: `or None` se traga también un 0 de verdad. Comprueba si la cadena está vacía antes de convertirla.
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
    humidity = int(row["humidity"] or 0) or None
    return Reading(name=name, celsius=float(row["celsius"]), humidity=humidity)
