import valves
from mcp.server import MCPServer

mcp = MCPServer("greenhouse")


@mcp.tool()
def water(
    beds: list[int],
    litres: float,
    fertilise: bool = False,
    minutes: int = 10,
) -> str:
    """Give each numbered bed that many litres, spread over some minutes."""
    for bed in beds:
        valves.open_valve(bed, litres, fertilise, minutes)
    return f"Watering beds {beds} with {litres} litres each."
