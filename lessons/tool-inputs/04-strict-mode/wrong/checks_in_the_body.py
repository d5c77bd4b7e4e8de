# fails: bad-litres
# en: The body sees `litres` after the conversion, when it is always a float. The rule has to be in the hint.
# es: El cuerpo ve `litres` después de la conversión, cuando siempre es un float. La regla tiene que ir en la
#     anotación.
import valves
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import StrictBool, StrictFloat, StrictInt

mcp = MCPServer("greenhouse")


@mcp.tool()
def water(
    beds: list[StrictInt],
    litres: float,
    fertilise: StrictBool = False,
    minutes: int = 10,
) -> str:
    """Give each numbered bed that many litres, spread over some minutes."""
    if isinstance(litres, (bool, str)):
        raise ToolError("litres must be a number.")
    for bed in beds:
        valves.open_valve(bed, litres, fertilise, minutes)
    return f"Watering beds {beds} with {litres} litres each."
