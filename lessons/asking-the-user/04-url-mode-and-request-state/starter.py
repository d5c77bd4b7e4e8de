from typing import Annotated

import payments
import theatre
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ElicitRequest, ElicitRequestURLParams, InputRequiredResult
from pydantic import Field

mcp = MCPServer("box-office")
Show = Annotated[str, Field(description="The show's title, such as Hamlet.")]


@mcp.tool()
async def buy(show: Show, ctx: Context) -> str | InputRequiredResult:
    """Buy tickets for a show. The user pays on the theatre's web page."""
    if show not in theatre.shows:
        raise ToolError(f"{show} is not on. The shows are: {', '.join(theatre.shows)}.")
    payment = ctx.request_state
    if payment is None:
        payment = payments.start(show)
        link = ElicitRequestURLParams(message=f"Pay for {show}", url=payments.url(payment))
        return InputRequiredResult(input_requests={"pay": ElicitRequest(params=link)}, request_state=payment)
    payments.print_tickets(payment)
    return f"The tickets for {show} are ready."
