# fails: bad-flag
# en: `| None` lets `null` through, and `fertilise` must be `true` or `false`. The default alone makes it optional.
# es: `| None` deja pasar `null`, y `fertilise` debe ser `true` o `false`. Para que sea opcional basta el `= False`.
import valves
from mcp.server import MCPServer
from pydantic import StrictBool, StrictFloat, StrictInt

mcp = MCPServer("greenhouse")


@mcp.tool()
def water(
    beds: list[StrictInt],
    litres: StrictFloat,
    fertilise: StrictBool | None = False,
    minutes: int = 10,
) -> str:
    """Give each numbered bed that many litres, spread over some minutes."""
    for bed in beds:
        valves.open_valve(bed, litres, fertilise, minutes)
    return f"Watering beds {beds} with {litres} litres each."
