"""Running a check-up: list the server's tools, and then call each in a sandbox of its own."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from academy.checkup.arguments import arguments_for
from academy.checkup.findings import PATIENCE_SECONDS, Call, description_findings, judge_call, judge_stop, lacking_here
from academy.checkup.records import Finding, NotTried, Report
from academy.grading.case import Case
from academy.grading.faults import inspect_source, stopping_fault
from academy.grading.jsonish import as_list, as_object, dump
from academy.grading.readings import Reply
from academy.grading.trials import clipped_exchange
from academy.grading.verdict import Exchange
from academy.grading.wire import pair_up, shown
from academy.sandbox.guest.roles import Role
from academy.sandbox.jobs import Job
from academy.sandbox.shared import shared_pool
from academy.sandbox.transcripts import Transcript
from academy.site import ratelimit

CHECK_UPS_PER_MINUTE = 20
MOST_TOOLS = 30
# Each costs a sandbox's whole allowance of CPU time.
_MOST_STOPS = 3
_MOST_PAGES = 10
# A schema can hold a pattern that never ends, so results are validated in the sandbox too.
_VALIDATOR = """
import json, jsonschema

def problem_in(pair):
    try:
        jsonschema.validate(*json.loads(pair))
    except jsonschema.ValidationError as error:
        return f"{error.json_path}: {error.message}"[:200]
"""


def may_check_up(caller: str) -> bool:
    return ratelimit.allow(f"check-up:{caller}", limit=CHECK_UPS_PER_MINUTE, per_seconds=60)


def check_up(source: str, support: Mapping[str, str] | None = None) -> Report:
    """Raises SandboxBusyError and SandboxUnavailableError."""
    return _CheckUp(source, support or {}).run()


def _new_case() -> Case:
    return Case(random=None, messages={}, servers={}, shared={})


def _play(case: Case, source: str, role: Role, support: Mapping[str, str]) -> Transcript:
    [transcript] = shared_pool().run(Job(source, (case.plan("check-up"),), role, support))
    case.read(transcript)
    return transcript


def _exchanges_by_step(transcript: Transcript) -> dict[int | None, Exchange]:
    pairs = [pair for pair in pair_up(transcript.events) if not pair.is_outgoing]
    return {pair.sent.step: clipped_exchange(each) for pair in pairs if pair.sent for each in shown([pair])}


@dataclass
class _CheckUp:
    source: str
    support: Mapping[str, str]
    report: Report = field(default_factory=Report)
    stops: int = 0

    def run(self) -> Report:
        promised: list[tuple[Call, Any]] = []
        for number, tool in enumerate(self._list_tools()):
            if number >= MOST_TOOLS or self.stops >= _MOST_STOPS:
                self.report.add(NotTried("", _("The check-up reached its limit, and did not call the last tools.")))
                break
            calls = [call for call in self._call(tool) if call.reply.outcome == "success"]
            promised += [(call, tool["outputSchema"]) for call in calls if tool.get("outputSchema")]
        self._validate(promised)
        return self.report

    def _list_tools(self) -> list[dict[str, Any]]:
        if fault := inspect_source(self.source):
            self.report.add(NotTried("", fault.message.to(get_language())))
            return []
        case = _new_case()
        replies = case.pages("tools/list", most=_MOST_PAGES).replies
        transcript = _play(case, self.source, "server", self.support)
        if replies[0].outcome != "success":
            self.report.add(self._why_no_list(replies[0], transcript))
            return []
        tools = [as_object(tool) for reply in replies for tool in as_list(reply.result.get("tools"))]
        self.report.tools = [str(tool.get("name"))[:128] for tool in tools[:MOST_TOOLS]]
        if not tools:
            self.report.add(NotTried("", _("The server has no tools. Resources and prompts are not checked.")))
        for tool in tools[:MOST_TOOLS]:
            for finding in description_findings(tool, replace(case.wire[0], http=None)):
                self.report.add(finding)
        return tools

    def _why_no_list(self, reply: Reply, transcript: Transcript) -> Finding | NotTried:
        fault = stopping_fault(transcript, self.source)
        message = fault.message.to(get_language()) if fault else ""
        if reason := lacking_here(transcript.events, self.source, {}):
            # The grader has advice on some missing packages.
            return NotTried("", message if fault and fault.code != "exception" else reason)
        if fault and fault.code != "no_server":
            return Finding("does-not-start", "", message, line=fault.line)
        if reply.status in (401, 403):
            return NotTried("", _("The server asks for a token, and the check-up has none. Try a copy without `auth`."))
        return NotTried("", message or _("The server did not answer `tools/list` with a list of tools."))

    def _call(self, tool: dict[str, Any]) -> Iterator[Call]:
        """Judge each call, and yield those that were answered and showed nothing."""
        case, name = _new_case(), str(tool.get("name"))[:128]
        case.client(capabilities={"elicitation": {"form": {}, "url": {}}})
        tries = arguments_for(tool.get("inputSchema"))
        replies = [case.call(name, each.values, wait=PATIENCE_SECONDS) for each in tries]
        case.request("tools/list", wait=PATIENCE_SECONDS)  # So that the last call is waited for as long.
        transcript = _play(case, self.source, "server", self.support)
        exchanges = _exchanges_by_step(transcript)
        has_stopped = transcript.ending != "finished" or any(event.fatal for event in transcript.events)
        last_step = max((event.step or 0 for event in transcript.events), default=0)
        for each, reply in zip(tries, replies, strict=True):
            events = [event for event in transcript.events if event.step == reply.step]
            call = Call(name, each.kind, each.values, reply, exchanges.get(reply.step), events)
            self.report.calls += 1
            if has_stopped and reply.step >= last_step and reply.outcome == "no_reply":
                self.report.add(judge_stop(call, transcript.ending, self.source))
                self.stops += transcript.ending == "time"
                return
            self.report.add(found := judge_call(call, self.source))
            if found is None:
                yield call

    def _validate(self, promised: list[tuple[Call, Any]]) -> None:
        case = _new_case()
        problems = [case.invoke("problem_in", dump([call.reply.structured, schema])) for call, schema in promised]
        if problems:
            _play(case, _VALIDATOR, "script", {})
        for (call, _schema), problem in zip(promised, problems, strict=True):
            if problem.outcome != "returned":
                self.report.add(NotTried(call.tool, _("Its results could not be compared with its `outputSchema`.")))
            elif problem.value:
                message = _("`structuredContent` does not fit `outputSchema`, so a client may refuse it: `%(problem)s`")
                self.report.add(call.finding("breaks-schema", message % {"problem": problem.value}))
