"""A check-up's report, and the lesson that teaches the fix for each kind of finding."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from django.utils.functional import Promise
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from academy.grading.verdict import Exchange

Severity = Literal["error", "warning"]


@dataclass(frozen=True)
class Rule:
    title: Promise | str
    lesson_id: str


RULES: Mapping[str, Rule] = {
    "does-not-start": Rule(_("The server does not start"), "create-a-server"),
    "failure-as-success": Rule(_("A failure is sent as a success"), "tool-errors"),
    "masked-crash": Rule(_("A crash tells the model nothing"), "tool-errors"),
    "leaked-traceback": Rule(_("A traceback reaches the model"), "keep-secrets"),
    "no-description": Rule(_("A tool has no description"), "names-and-descriptions"),
    "no-argument-description": Rule(_("An argument has no description"), "names-and-descriptions"),
    "breaks-schema": Rule(_("A result breaks its own schema"), "structured-output"),
    "huge-result": Rule(_("A result is huge"), "small-results"),
    "no-answer": Rule(_("A call is never answered"), "fail-safely"),
}


@dataclass(frozen=True)
class Finding:
    code: str
    # Empty if it is about the whole server.
    tool: str
    message: str
    exchange: Exchange | None = None
    line: int | None = None
    severity: Severity = "error"

    @property
    def rule(self) -> Rule:
        return RULES[self.code]

    @property
    def exchanges(self) -> tuple[Exchange, ...]:
        """As the wire inspector takes them."""
        return (self.exchange,) if self.exchange else ()


@dataclass(frozen=True)
class NotTried:
    """What the sandbox could not run. It says nothing against the server."""

    tool: str
    reason: str


@dataclass
class Report:
    """It is worded in the language that was active when it was made."""

    tools: list[str] = field(default_factory=list)
    calls: int = 0
    findings: list[Finding] = field(default_factory=list)
    not_tried: list[NotTried] = field(default_factory=list)

    @property
    def status(self) -> Literal["passed", "failed", "not_tried"]:
        if any(finding.severity == "error" for finding in self.findings):
            return "failed"
        return "not_tried" if self.not_tried and not self.tools else "passed"

    @property
    def summary(self) -> str:
        errors = sum(finding.severity == "error" for finding in self.findings)
        counts = {"tools": len(self.tools), "calls": self.calls, "errors": errors}
        words = gettext("Tools: %(tools)s. Calls: %(calls)s. Errors: %(errors)s. Warnings: %(warnings)s.")
        return words % (counts | {"warnings": len(self.findings) - errors})

    def add(self, item: Finding | NotTried | None) -> None:
        """One mistake shows in many calls, and is reported once."""
        if isinstance(item, NotTried) and item not in self.not_tried:
            self.not_tried.append(item)
        elif isinstance(item, Finding) and _key(item) not in map(_key, self.findings):
            self.findings.append(item)
            self.findings.sort(key=lambda finding: finding.severity)


def _key(finding: Finding) -> tuple[Any, ...]:
    return finding.code, finding.tool, finding.line
