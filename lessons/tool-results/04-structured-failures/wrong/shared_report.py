# fails: some-fail
# en: A report made at the top of the file keeps the names from earlier calls. Make a new one inside the function.
# es: Un informe creado al principio del archivo conserva los nombres de las llamadas anteriores. Crea uno nuevo
#     dentro de la función.
from typing import Annotated, Literal

import post
from mcp.server import MCPServer
from mcp.types import CallToolResult, TextContent
from pydantic import BaseModel

mcp = MCPServer("club")


class Problem(BaseModel):
    member: str
    code: Literal["no_address", "busy"]
    retryable: bool
    retry_after: int | None = None


class Report(BaseModel):
    sent: list[str]
    failed: list[Problem]


report = Report(sent=[], failed=[])


@mcp.tool()
def send_reminders(members: list[str]) -> Annotated[CallToolResult, Report]:
    """Remind members that their fee is due.

    The call is an error only if every reminder failed, so always read `failed`.
    Resend only its retryable members, after `retry_after` seconds.
    """
    for member in members:
        try:
            post.send(member)
        except post.NoAddressError:
            report.failed.append(Problem(member=member, code="no_address", retryable=False))
        except post.MailboxBusyError as error:
            report.failed.append(Problem(member=member, code="busy", retryable=True, retry_after=error.seconds))
        else:
            report.sent.append(member)
    return CallToolResult(
        content=[TextContent(type="text", text=report.model_dump_json())],
        structured_content=report.model_dump(mode="json"),
        is_error=bool(report.failed) and not report.sent,
    )
