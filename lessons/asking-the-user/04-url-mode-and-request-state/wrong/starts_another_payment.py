# fails: pays
# en: The user may be paying on the first page right now. Ask again with the same payment.
# es: Puede que el usuario esté pagando ahora mismo en la primera página. Vuelve a preguntar con el mismo pago.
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


def ask_to_pay(show: str, payment: str) -> InputRequiredResult:
    link = ElicitRequestURLParams(message=f"Pay for {show}", url=payments.url(payment))
    return InputRequiredResult(input_requests={"pay": ElicitRequest(params=link)}, request_state=payment)


@mcp.tool()
async def buy(show: Show, ctx: Context) -> str | InputRequiredResult:
    """Buy tickets for a show. The user pays on the theatre's web page."""
    if show not in theatre.shows:
        raise ToolError(f"{show} is not on. The shows are: {', '.join(theatre.shows)}.")
    declared = ctx.client_capabilities and ctx.client_capabilities.elicitation
    if declared is None or declared.url is None:
        raise ToolError("This host cannot open the payment page. The user can pay at the theatre.")
    payment = ctx.request_state
    if payment is None:
        return ask_to_pay(show, payments.start(show))
    if ctx.input_responses["pay"].action != "accept":
        raise ToolError("The user did not open the payment page, so there are no tickets.")
    if not payments.is_paid(payment):
        return ask_to_pay(show, payments.start(show))
    if payment not in payments.printed:
        payments.print_tickets(payment)
    return f"The tickets for {show} are ready."
