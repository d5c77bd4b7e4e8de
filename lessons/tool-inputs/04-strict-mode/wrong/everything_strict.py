# fails: harmless-strings
# en: `minutes` did not need it: "15" can only mean 15, and refusing it costs the model a retry. Leave it as `int`.
# es: `minutes` no lo necesitaba: "15" solo puede significar 15, y rechazarlo le cuesta un reintento al modelo.
#     Déjalo como `int`.
import valves
from mcp.server import MCPServer
from pydantic import StrictBool, StrictFloat, StrictInt

mcp = MCPServer("greenhouse")


@mcp.tool()
def water(
    beds: list[StrictInt],
    litres: StrictFloat,
    fertilise: StrictBool = False,
    minutes: StrictInt = 10,
) -> str:
    """Give each numbered bed that many litres, spread over some minutes."""
    for bed in beds:
        valves.open_valve(bed, litres, fertilise, minutes)
    return f"Watering beds {beds} with {litres} litres each."
