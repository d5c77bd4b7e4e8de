# fails: schema
# en: `dict[str, Any]` sends the data but promises no fields. Use a model, a `TypedDict` or a dataclass.
# es: `dict[str, Any]` envía los datos, pero no promete ningún campo. Usa un modelo, un `TypedDict` o una dataclass.
from typing import Any

import greenhouse
from mcp.server import MCPServer
from pydantic import BaseModel

mcp = MCPServer("greenhouse")


class Reading(BaseModel):
    name: str
    celsius: float
    humidity: int | None


@mcp.tool()
def read_sensor(name: str) -> dict[str, Any]:
    """Read a sensor's temperature and relative humidity."""
    row = greenhouse.row(name)
    humidity = int(row["humidity"]) if row["humidity"] else None
    return Reading(name=name, celsius=float(row["celsius"]), humidity=humidity).model_dump()
