"""`academy checkup`: findings on any server, for a terminal or a CI job."""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from textwrap import shorten
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from academy.checkup.neighbours import modules_beside
from academy.checkup.records import Finding, Report
from academy.checkup.service import check_up
from academy.content.languages import known_languages, offered_languages
from academy.grading.management.terminal import printable, read_source
from academy.sandbox.errors import SandboxUnavailableError
from academy.site.origin import site_origin

EXIT_CODES = {"passed": 0, "failed": 1, "not_tried": 2}
_LINE_CHARACTERS = 400


class Command(BaseCommand):
    help = (
        "Run FILE as an MCP server in the sandbox, call its tools, and report what a model would trip on. "
        "Exit 1 if there is an error, 2 if the server could not be tried."
    )
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--json", action="store_true", dest="as_json", help="Print the report as JSON.")
        parser.add_argument("--strict", action="store_true", help="Exit 1 on a warning too.")
        parser.add_argument(
            "--support",
            metavar="PATH",
            type=Path,
            action="append",
            default=[],
            help="A file that FILE reads. Modules beside it are found without this. May be repeated.",
        )
        parser.add_argument(
            "--language", choices=known_languages(), default=offered_languages()[0], help="The report's language."
        )

    def handle(self, *, file: Path, support: list[Path], as_json: bool, strict: bool, **options: Any) -> None:
        with translation.override(options["language"]):
            try:
                report = _report(file, support)
            except CommandError as error:
                if as_json:
                    self.stdout.write(json.dumps(_as_json(Report()) | {"status": "not_tried", "error": str(error)}))
                raise
            lines = [json.dumps(_as_json(report), indent=2)] if as_json else map(printable, _as_lines(report, file))
            self.stdout.write("\n".join(lines))
        if status := EXIT_CODES["failed" if strict and report.findings else report.status]:
            sys.exit(status)


def _report(file: Path, support: list[Path]) -> Report:
    source = read_source(file)
    try:
        return check_up(source, modules_beside(file, source) | {path.name: read_source(path) for path in support})
    except SandboxUnavailableError as error:
        raise CommandError(f"The sandbox is unavailable: {error}", returncode=2) from None


def _lesson_url(finding: Finding) -> str:
    return site_origin() + reverse("lesson_link", args=[finding.rule.lesson_id])


def _as_json(report: Report) -> dict[str, Any]:
    findings = [
        {
            "code": finding.code,
            "severity": finding.severity,
            "tool": finding.tool,
            "line": finding.line,
            "message": finding.message,
            "exchange": finding.exchange and {"sent": finding.exchange.sent, "received": finding.exchange.received},
            "lesson": finding.rule.lesson_id,
            "url": _lesson_url(finding),
        }
        for finding in report.findings
    ]
    return {
        "status": report.status,
        "tools": report.tools,
        "calls": report.calls,
        "findings": findings,
        "not_tried": list(map(asdict, report.not_tried)),
        "error": None,
    }


def _as_lines(report: Report, file: Path) -> Iterator[str]:
    for finding in report.findings:
        place = f"{file}:{finding.line}" if finding.line else file
        yield f"{place}: {finding.severity}: {finding.tool or file.name}: {finding.rule.title} [{finding.code}]"
        yield f"    {finding.message}"
        if exchange := finding.exchange:
            yield f"    -> {exchange.summary[:_LINE_CHARACTERS]}"
            yield f"    <- {shorten(exchange.model_sees or exchange.received or '', _LINE_CHARACTERS)}"
        yield f"    {_lesson_url(finding)}"
    for each in report.not_tried:
        yield f"{file}: {_('not tried')}: {each.tool or file.name}: {each.reason}"
    yield report.summary
