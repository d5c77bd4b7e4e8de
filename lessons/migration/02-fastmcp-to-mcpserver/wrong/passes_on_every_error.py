# fails: database
# en: This passes on the database's own message, with its password. Let the SDK mask that exception.
# es: Esto reenvía el mensaje de la base de datos, con su contraseña. Deja que el SDK enmascare esa excepción.
from typing import Annotated

import ferry
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

mcp = MCPServer("tickets", instructions="Check the free seats before you book.")


@mcp.tool()
def free_seats(crossing: str) -> int:
    """Count the free seats on one of today's crossings, such as 08:00."""
    if crossing not in ferry.seats:
        raise ToolError(f"There is no crossing at {crossing}. Try {', '.join(ferry.seats)}.")
    return ferry.seats[crossing]


@mcp.tool()
async def book(crossing: str, seats: Annotated[int, Field(ge=1)], ctx: Context) -> str:
    """Book seats on one of today's crossings. Returns the booking's id."""
    free = free_seats(crossing)
    if seats > free:
        raise ToolError(f"Only {free} seats are free.")
    try:
        booking_id = ferry.save_booking(crossing, seats)
    except ValueError as error:
        raise ToolError(str(error)) from error
    await ctx.report_progress(1, 1)
    return booking_id


if __name__ == "__main__":
    mcp.run(transport="streamable-http", port=9000)
