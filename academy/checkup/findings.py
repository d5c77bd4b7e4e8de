"""What a tool's listing, and its reply to one call, show."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.utils.translation import gettext as _

from academy.checkup.arguments import Kind
from academy.checkup.records import Finding, NotTried, Severity
from academy.grading.jsonish import as_list, as_object, dump
from academy.grading.messages import UnmetError
from academy.grading.readings import Reply
from academy.grading.verdict import Exchange, clipped
from academy.sandbox.transcripts import Ending, Event

# On the sandbox's virtual clock. It is how long the TypeScript SDK's client waits by default.
PATIENCE_SECONDS = 60
# About 12,000 tokens.
HUGE_CHARACTERS = 50_000

_MISSING_CAPABILITY = -32021
_SOUNDS_FAILED = re.compile(
    r"\W*(error\b|exception\b|fail(ed|ure)\b|invalid\b|unknown\b|unable to|could ?n[o']t|can ?n?[o']t\b|no such\b|sorry"
    r"|fall[oó]\b|no se (pudo|puede|ha podido))"
    r"|.{0,120}\b(not found|does ?n[o']t exist|is not (a )?valid"
    r"|no existe|no encontrad|no es v[aá]lid|inv[aá]lid[oa])",
    re.I,
)
# What the program would have on its own machine.
_ABSENT_HERE = re.compile(r"ModuleNotFoundError|(sqlite3\.)?OperationalError: (no such table|unable to open)")
_DELIBERATE = ("ToolError", "MCPError")


@dataclass(frozen=True)
class Call:
    tool: str
    kind: Kind
    arguments: dict[str, Any]
    reply: Reply
    exchange: Exchange | None
    # What the sandbox recorded during it.
    events: Sequence[Event]

    def finding(self, code: str, message: str, line: int | None = None, severity: Severity = "error") -> Finding:
        return Finding(code, self.tool, message, self.exchange, line, severity)


def description_findings(tool: dict[str, Any], listing: Exchange) -> Iterator[Finding]:
    name, description = str(tool.get("name")), str(tool.get("description") or "").strip()
    exchange = replace(listing, received=clipped(dump(tool)))
    if not description:
        message = _("A model chooses a tool by its description. Give the function a docstring that says what it does.")
        yield Finding("no-description", name, message, exchange)
    schema = as_object(tool.get("inputSchema"))
    unexplained = [
        f"`{argument}`"
        for argument, member in as_object(schema.get("properties")).items()
        if not _is_described(argument, as_object(member), description, as_object(schema.get("$defs")))
    ]
    if unexplained:
        message = _(
            "A model has only the name and type of %(names)s to go on. Use `Field(description=...)`, or explain each "
            "argument in the docstring."
        ) % {"names": ", ".join(unexplained[:10])}
        yield Finding("no-argument-description", name, message, exchange, severity="warning")


def _is_described(argument: str, schema: dict[str, Any], docstring: str, definitions: dict[str, Any]) -> bool:
    options = [schema, *map(as_object, as_list(schema.get("anyOf")))]
    options += [as_object(definitions.get(str(each.get("$ref")).rpartition("/")[2])) for each in options]
    is_mentioned = re.search(rf"\b{re.escape(argument[:100])}\b", docstring, re.I)
    return bool(is_mentioned) or any(each.get("description") for each in options)


def lacking_here(events: Sequence[Event], source: str, arguments: dict[str, Any]) -> str:
    """What the code needed that the sandbox does not have, in words, or nothing."""
    for event in events:
        if event.kind == "limit" and event.text in ("network", "threads", "process"):
            return _("It needs the network, a thread or another program, and the sandbox has none.")
        if event.kind == "error" and _needs_own_machine(event, source, arguments):
            return _("It needs a package, a file or a setting that the sandbox does not have: `%(error)s`") % {
                "error": event.text[:200]
            }
    return ""


def _needs_own_machine(error: Event, source: str, arguments: dict[str, Any]) -> bool:
    if error.text.startswith("FileNotFoundError"):
        # A file that the call named is the tool's to report.
        return not any(isinstance(value, str) and value[:20] in error.text for value in arguments.values())
    code = "".join(source.split("\n")[error.line - 1 : error.line]) if error.line else ""
    return bool(_ABSENT_HERE.match(error.text) or re.search(r"\b(environ|getenv)\b", code))


def judge_call(call: Call, source: str) -> Finding | NotTried | None:
    reply = call.reply
    if reason := lacking_here(call.events, source, call.arguments):
        return NotTried(call.tool, reason)
    if reply.result.get("resultType") == "input_required" or reply.error.get("code") == _MISSING_CAPABILITY:
        return NotTried(call.tool, _("It asks the user a question. What it does with the answer was not tried."))
    if reply.outcome == "no_reply":
        message = _("No reply came in %(seconds)s seconds. Give the work a deadline, and say so when it passes.")
        return call.finding("no-answer", message % {"seconds": PATIENCE_SECONDS}, severity=_severity(call))
    return _leak(call) or _crash(call) or _false_success(call) or _hugeness(call)


def judge_stop(call: Call, ending: Ending, source: str) -> Finding | NotTried:
    """The program ended, or was stopped, during this call."""
    if reason := lacking_here(call.events, source, call.arguments):
        return NotTried(call.tool, reason)
    line = next((event.line for event in reversed(call.events) if event.line), None)
    if ending in ("output", "memory"):
        message = _("It made more than the sandbox can hold. Limit how much one call can ask for.")
        return call.finding("huge-result", message, line, _severity(call))
    if ending == "time":
        message = _("It kept the processor busy until it was stopped. Look for a loop with no end or no limit.")
        return call.finding("no-answer", message, line, _severity(call))
    return call.finding("no-answer", _("The whole server ended during the call. Raise `ToolError` instead."), line)


def _severity(call: Call) -> Severity:
    """Asked for a million of something, a server may fairly be slow or long."""
    return "warning" if call.kind == "extreme" else "error"


def _leak(call: Call) -> Finding | None:
    try:
        call.reply.require_no_traceback()
    except UnmetError:
        message = _("The reply holds a traceback, which shows your files and may show secrets. Log it instead.")
        return call.finding("leaked-traceback", message)
    return None


def _crash(call: Call) -> Finding | None:
    errors = [event for event in call.events if event.kind == "error" and not event.text.startswith(_DELIBERATE)]
    if not (call.reply.crashed or (call.reply.outcome == "protocol_error" and errors)):
        return None
    error = errors[0] if errors else Event("error", call.reply.text)
    # The SDK validates what the function returned, outside the function.
    if error.text.startswith("ValidationError") and not error.line:
        message = _("What the function returned does not fit its return type, so the SDK sent a bare failure.")
        return call.finding("breaks-schema", message)
    message = _("It raised `%(error)s`, and the model learns only that the call failed. Raise `ToolError` with advice.")
    return call.finding("masked-crash", message % {"error": error.text[:200]}, error.line)


def _false_success(call: Call) -> Finding | None:
    reply, body = call.reply, as_object(call.reply.body)
    says_failed = body.get("error") or body.get("status") == "error" or False in (body.get("ok"), body.get("success"))
    if reply.outcome == "success" and (says_failed or (not body and _SOUNDS_FAILED.match(reply.text))):
        message = _("The reply reads as a failure, but `isError` is false. Raise `ToolError`, or set `is_error=True`.")
        return call.finding("failure-as-success", message)
    return None


def _hugeness(call: Call) -> Finding | None:
    if (size := max(len(call.reply.text), len(dump(call.reply.structured)))) <= HUGE_CHARACTERS:
        return None
    message = _("It has %(size)s characters, which crowd a model's context. Add a limit, pages or a summary.")
    return call.finding("huge-result", message % {"size": size}, severity=_severity(call))
