from typing import Annotated

import ferry
from mcp import McpError
from mcp.server.fastmcp import FastMCP
from mcp.types import INVALID_PARAMS, ErrorData
from pydantic import Field

mcp = FastMCP("tickets", "Check the free seats before you book.", port=9000)


@mcp.tool()
def free_seats(crossing: str) -> int:
    """Count the free seats on one of today's crossings, such as 08:00."""
    if crossing not in ferry.seats:
        raise ValueError(f"There is no crossing at {crossing}. Try {', '.join(ferry.seats)}.")
    return ferry.seats[crossing]


@mcp.tool()
async def book(crossing: str, seats: Annotated[int, Field(ge=1)]) -> str:
    """Book seats on one of today's crossings. Returns the booking's id."""
    ctx = mcp.get_context()
    free = free_seats(crossing)
    if seats > free:
        raise McpError(ErrorData(code=INVALID_PARAMS, message=f"Only {free} seats are free."))
    booking_id = ferry.save_booking(crossing, seats)
    await ctx.report_progress(1, 1)
    return booking_id


if __name__ == "__main__":
    mcp.run(transport="streamable-http")
