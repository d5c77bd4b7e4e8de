# fails: bad-bed
# en: That makes the list strict, and its items are still converted. Write `list[StrictInt]`.
# es: Así la lista es estricta, pero sus elementos se siguen convirtiendo. Escribe `list[StrictInt]`.
from typing import Annotated

import valves
from mcp.server import MCPServer
from pydantic import Field, StrictBool, StrictFloat, StrictInt

mcp = MCPServer("greenhouse")


@mcp.tool()
def water(
    beds: Annotated[list[int], Field(strict=True)],
    litres: StrictFloat,
    fertilise: StrictBool = False,
    minutes: int = 10,
) -> str:
    """Give each numbered bed that many litres, spread over some minutes."""
    for bed in beds:
        valves.open_valve(bed, litres, fertilise, minutes)
    return f"Watering beds {beds} with {litres} litres each."
