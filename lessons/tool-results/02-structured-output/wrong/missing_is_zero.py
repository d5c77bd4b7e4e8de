# fails: no-humidity
# en: A made-up 0 fits the schema and turns the sprinklers on. Send `None` for a value that was not measured.
# es: Un 0 inventado cumple el esquema y enciende los aspersores. Envía `None` cuando el valor no se haya medido.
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
    humidity = int(row["humidity"]) if row["humidity"] else 0
    return Reading(name=name, celsius=float(row["celsius"]), humidity=humidity)
