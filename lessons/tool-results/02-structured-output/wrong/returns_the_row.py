# fails: full-reading
# en: The schema trims `structuredContent`, but the text is made from the row that you returned, key and all. Return
#     a `Reading`.
# es: El esquema recorta `structuredContent`, pero el texto sale de la fila que devolviste, con la clave incluida.
#     Devuelve un `Reading`.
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
    return {**row, "humidity": humidity}
