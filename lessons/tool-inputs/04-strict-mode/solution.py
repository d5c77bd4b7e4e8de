import valves
from mcp.server import MCPServer
from pydantic import StrictBool, StrictFloat, StrictInt

mcp = MCPServer("greenhouse")


@mcp.tool()
def water(
    beds: list[StrictInt],
    litres: StrictFloat,
    fertilise: StrictBool = False,
    minutes: int = 10,
) -> str:
    """Give each numbered bed that many litres, spread over some minutes."""
    for bed in beds:
        valves.open_valve(bed, litres, fertilise, minutes)
    return f"Watering beds {beds} with {litres} litres each."
