"""`academy wire`: JSON-RPC lines in, the sandboxed server's replies out."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from academy.content.encodings import encoding_of
from academy.grading.faults import fault_in, inspect_source
from academy.grading.jsonish import parse
from academy.grading.management.terminal import printable, read_source
from academy.sandbox.errors import SandboxUnavailableError
from academy.sandbox.jobs import Job, Plan, Seed, Send
from academy.sandbox.limits import DEFAULT_LIMITS, Limits
from academy.sandbox.pool import Pool
from academy.sandbox.runtime import ensure_runtime
from academy.sandbox.transcripts import Transcript

# On the virtual clock, so a slow tool costs nothing.
WAIT_SECONDS = 3600


class Command(BaseCommand):
    help = (
        "Run FILE as an MCP server in the sandbox, send it the lines of standard input, and print each reply as a "
        "line. Its prints and log go to standard error. Exit 1 if it failed, 2 if it could not be run."
    )
    requires_system_checks = []
    stealth_options = ("stdin",)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument(
            "--support",
            metavar="MODULE",
            type=Path,
            action="append",
            default=[],
            help="A file that FILE imports. May be repeated.",
        )
        parser.add_argument(
            "--no-wait",
            action="store_true",
            help="Send each line without waiting for earlier replies, to try concurrency and cancellation.",
        )

    def handle(self, *, file: Path, support: list[Path], no_wait: bool, **options: Any) -> None:
        source = read_source(file)
        if fault := inspect_source(source):
            raise CommandError(fault.message.to("en"))
        modules = {path.name: read_source(path) for path in support}
        lines = _read_lines(options.get("stdin") or sys.stdin)
        for number, line in enumerate(lines, 1):
            if line.strip() and not isinstance(parse(line), dict):
                self._note(f"Line {number} is not one JSON object. It is sent as it is, and may get no reply.")
        sends = [Send(line, wait=0 if no_wait else WAIT_SECONDS) for line in lines]
        # An empty Seed does nothing but wait for the last reply.
        plan = Plan("wire", (*sends, Seed({}, wait=WAIT_SECONDS)))
        transcript = self._run(Job(source, (plan,), support=modules), _limits_for(lines))
        self._print(transcript)
        has_failed = transcript.ending != "finished" or any(event.fatal for event in transcript.events)
        if has_failed:
            fault = fault_in(transcript, source)
            raise CommandError(printable(fault.message.to("en")) if fault else f"The run ended: {transcript.ending}.")

    def _run(self, job: Job, limits: Limits) -> Transcript:
        try:
            with Pool(ensure_runtime(settings.CACHE_DIR, self._note), size=1, limits=limits) as pool:
                return pool.run(job)[0]
        except SandboxUnavailableError as error:
            raise CommandError(str(error), returncode=2) from error

    def _print(self, transcript: Transcript) -> None:
        for event in transcript.events:
            if event.kind == "received":
                self._write_reply(event.text)
            elif event.kind in ("output", "log"):
                self._note(printable(event.text))

    def _write_reply(self, line: str) -> None:
        # The wire is UTF-8 whatever the terminal's encoding. The SDK escapes control characters, so any are forged.
        line = "".join(character for character in line if character >= " ")
        if buffer := getattr(self.stdout, "buffer", None):
            buffer.write(f"{line}\n".encode())
            buffer.flush()
        else:
            self.stdout.write(line)

    def _note(self, text: str) -> None:
        self.stderr.write(text, style_func=str)


def _read_lines(stdin: TextIO) -> list[str]:
    """Read bytes where there are any, so that a line which is not UTF-8 reaches the server as it is."""
    text = _decode(stdin.buffer.read()) if hasattr(stdin, "buffer") else stdin.read()
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").split("\n")
    return lines if lines[-1] else lines[:-1]


def _decode(data: bytes) -> str:
    return data.decode(encoding_of(data, legacy=()), errors="surrogateescape")


def _limits_for(lines: list[str]) -> Limits:
    """The usual limits suit a scenario of a few calls. Long input gets room in proportion."""
    seconds = DEFAULT_LIMITS.plan_cpu_seconds + 0.01 * len(lines)
    text = DEFAULT_LIMITS.plan_text + 4 * sum(map(len, lines)) + 10_000 * len(lines)
    return replace(
        DEFAULT_LIMITS,
        plan_cpu_seconds=seconds,
        job_cpu_seconds=seconds,
        wall_seconds=DEFAULT_LIMITS.wall_seconds + seconds,
        plan_text=text,
        job_text=text,
        plan_events=DEFAULT_LIMITS.plan_events + 10 * len(lines),
    )
