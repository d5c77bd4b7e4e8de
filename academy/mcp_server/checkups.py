"""The check-up, as a tool."""

from typing import Annotated, Literal

from django.utils.translation import gettext as _
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field

from academy.checkup import service
from academy.checkup.records import Finding, NotTried, Severity
from academy.grading.service import MAX_SOURCE_BYTES
from academy.learn.playground.checkup import lesson_for
from academy.mcp_server.caller import Language, current_request, in_django, url_of
from academy.mcp_server.reading import require_open_site
from academy.mcp_server.views import caller_key
from academy.sandbox.errors import SandboxBusyError, SandboxUnavailableError

_MOST_FINDINGS = 30
_EXCHANGE_CHARACTERS = 500


class ShownFinding(BaseModel):
    code: str
    severity: Severity
    tool: str
    line: int | None
    message: str
    sent: str
    received: str
    lesson_id: str | None = Field(description="The lesson that teaches the fix, for read_lesson.")
    url: str | None


class CheckUp(BaseModel):
    status: Literal["passed", "failed", "not_tried"]
    summary: str
    findings: list[ShownFinding] = Field(description=f"Errors first, and at most {_MOST_FINDINGS}.")
    not_tried: list[NotTried] = Field(description="What the sandbox could not run. These are not faults.")


@in_django
def check_up(
    source: Annotated[str, Field(max_length=MAX_SOURCE_BYTES, description="The server's whole Python file, as text.")],
    language: Language = "",
) -> CheckUp:
    """Find what a model would trip on in any Python MCP server: false successes, masked crashes, missing descriptions.

    The server runs in a sandbox with no network, and each tool is called with valid, missing, wrong and extreme
    arguments. Nothing is stored. To grade a lesson's exercise, use check_exercise instead.
    """
    require_open_site()
    if not service.may_check_up(caller_key(current_request())):
        raise ToolError(_("That was too many in one minute. Nothing was lost: wait a moment and try again."))
    try:
        report = service.check_up(source)
    except (SandboxBusyError, SandboxUnavailableError):
        raise ToolError(_("The server is busy. Nothing was lost: try again in a few seconds.")) from None
    findings = list(map(_shown, report.findings[:_MOST_FINDINGS]))
    return CheckUp(status=report.status, summary=report.summary, findings=findings, not_tried=report.not_tried)


def _shown(finding: Finding) -> ShownFinding:
    lesson, exchange = lesson_for(current_request(), finding), finding.exchange
    return ShownFinding(
        code=finding.code,
        severity=finding.severity,
        tool=finding.tool,
        line=finding.line,
        message=finding.message,
        sent=exchange.summary[:_EXCHANGE_CHARACTERS] if exchange else "",
        received=(exchange.received or "")[:_EXCHANGE_CHARACTERS] if exchange else "",
        lesson_id=lesson.id if lesson else None,
        url=url_of(lesson) if lesson else None,
    )
