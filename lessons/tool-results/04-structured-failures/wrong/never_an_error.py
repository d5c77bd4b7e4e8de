# fails: all-fail
# en: A returned model is always a success, even when nothing was sent. Build a `CallToolResult` to set `is_error`.
# es: Devolver un modelo siempre es un éxito, aunque no se enviara nada. Construye un `CallToolResult` para fijar
#     `is_error`.
from typing import Literal

import post
from mcp.server import MCPServer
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


@mcp.tool()
def send_reminders(members: list[str]) -> Report:
    """Remind members that their fee is due.

    The call is an error only if every reminder failed, so always read `failed`.
    Resend only its retryable members, after `retry_after` seconds.
    """
    report = Report(sent=[], failed=[])
    for member in members:
        try:
            post.send(member)
        except post.NoAddressError:
            report.failed.append(Problem(member=member, code="no_address", retryable=False))
        except post.MailboxBusyError as error:
            report.failed.append(Problem(member=member, code="busy", retryable=True, retry_after=error.seconds))
        else:
            report.sent.append(member)
    return report
