from typing import Annotated

import ferry
from mcp.server import MCPServer
from mcp.server.mcpserver import Context, Elicit, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel

mcp = MCPServer("tickets")


class Answer(BaseModel):
    confirm: bool


def can_show_forms(ctx: Context) -> bool:
    capabilities = ctx.client_capabilities
    elicitation = capabilities.elicitation if capabilities else None
    return elicitation is not None and (elicitation.form is not None or elicitation.url is None)


@mcp.tool()
async def cancel_booking(booking_id: str, ctx: Context) -> str:
    """Cancel a booking, such as B-1, once the passenger has confirmed."""
    if booking_id not in ferry.bookings:
        raise ToolError(f"There is no booking {booking_id}.")
    answer = await ctx.elicit(f"Cancel {booking_id}?", Answer)
    if answer.action != "accept" or not answer.data.confirm:
        raise ToolError(f"The passenger did not confirm, so {booking_id} stays.")
    ferry.cancel(booking_id)
    return f"Cancelled {booking_id}."


if __name__ == "__main__":
    mcp.run(transport="streamable-http", stateless_http=True, json_response=True)
