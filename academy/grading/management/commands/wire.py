"""`academy wire`: JSON-RPC lines or HTTP requests in, the sandboxed server's replies out."""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from academy.content.encodings import encoding_of
from academy.grading.faults import authorization_fault, fault_in, inspect_source
from academy.grading.jsonish import as_object, parse
from academy.grading.management.terminal import printable, read_source
from academy.grading.wire import pair_up, replies_by_step
from academy.sandbox.errors import SandboxUnavailableError
from academy.sandbox.jobs import Fetch, HttpOptions, Job, Plan, Seed, Send
from academy.sandbox.limits import DEFAULT_LIMITS, Limits
from academy.sandbox.pool import Pool
from academy.sandbox.runtime import ensure_runtime
from academy.sandbox.transcripts import Transcript

# On the virtual clock, so a slow tool costs nothing.
WAIT_SECONDS = 3600
# How long a stream that has no end is listened to. The SDK's first ping comes later.
LISTEN_SECONDS = 10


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
        parser.add_argument(
            "--http",
            action="store_true",
            help='Serve FILE over HTTP. Each line in is {"method", "path", "headers", "body"}, and each line out is '
            '{"status", "headers", "body"}. Bodies are text.',
        )

    def handle(self, *, file: Path, support: list[Path], no_wait: bool, http: bool = False, **options: Any) -> None:
        source = read_source(file)
        if fault := inspect_source(source):
            raise CommandError(fault.message.to("en"))
        modules = _own_name(file, source) | {path.name: read_source(path) for path in support}
        lines = _read_lines(options.get("stdin") or sys.stdin)
        wait = 0 if no_wait else WAIT_SECONDS
        steps = _fetches(lines, wait) if http else self._sends(lines, wait)
        # An empty Seed does nothing but wait for the last reply.
        plan = Plan("wire", (*steps, Seed({}, wait=WAIT_SECONDS)))
        transcript = self._run(Job(source, (plan,), "http" if http else "server", modules), _limits_for(lines))
        for event in transcript.events:
            if event.kind in ("output", "log"):
                self._note(printable(event.text))
        for line in self._responses(transcript) if http else self._replies(transcript):
            self._write_reply(line)
        if warning := authorization_fault(transcript):
            self._note(warning.message.to("en"))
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

    def _sends(self, lines: list[str], wait: float) -> list[Send]:
        for number, line in enumerate(lines, 1):
            if line.strip() and not isinstance(parse(line), dict):
                self._note(f"Line {number} is not one JSON object. It is sent as it is, and may get no reply.")
        return [Send(line, wait) for line in lines]

    def _replies(self, transcript: Transcript) -> Iterator[str]:
        for step, text in replies_by_step(transcript.events):
            # A server with authorization is reached over HTTP, where a refusal is not a JSON-RPC message.
            if text.startswith("HTTP "):
                self._note(
                    printable(f"Line {(step or 0) + 1} got {text}\nTo send headers, such as a token, use --http.")
                )
            else:
                yield text

    def _responses(self, transcript: Transcript) -> Iterator[str]:
        """One for each request, in their order."""
        for pair in pair_up(transcript.events):
            if pair.sent and (call := pair.http) and not call.outgoing:
                if call.ending != "complete":
                    self._note(printable(f"The reply to {call.line} had not ended after {call.seconds:g} s."))
                response = {"status": call.status or None, "headers": call.headers, "body": call.body}
                yield json.dumps(response)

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


def _own_name(file: Path, source: str) -> dict[str, str]:
    """In the sandbox FILE is server.py. This module lets `uvicorn.run("main:app")` find it by the name it has here."""
    if file.stem == "server" or not file.stem.isidentifier() or not re.search(rf"""["']{file.stem}:\w""", source):
        return {}
    return {f"{file.stem}.py": "import sys\nsys.modules[__name__] = sys.modules['__main__']\n"}


def _fetches(lines: list[str], wait: float) -> list[Fetch]:
    fetches = []
    for number, line in enumerate(lines, 1):
        try:
            fetches += [_fetch(parse(line), wait)] if line.strip() else []
        except ValueError as error:
            raise CommandError(f"Line {number}: {printable(str(error))} Nothing was sent.", returncode=2) from None
    return fetches


def _fetch(request: Any, wait: float) -> Fetch:
    if not isinstance(request, dict):
        raise ValueError('It is not one JSON object, such as {"method": "GET", "path": "/health"}.')
    if unknown := sorted(request.keys() - {"method", "path", "headers", "body"}):
        raise ValueError(f"It has an unknown member, `{unknown[0]}`. Use: method, path, headers, body.")
    method, path, headers, body = (request.get(name) for name in ("method", "path", "headers", "body"))
    if not (isinstance(method, str) and method.isascii() and method.isalpha()):
        raise ValueError('`method` must be a word, such as "POST".')
    if not (isinstance(path, str) and path.startswith("/")):
        raise ValueError('`path` must begin with a slash, such as "/mcp".')
    if not isinstance(headers, dict | None) or not all(isinstance(each, str) for each in as_object(headers).values()):
        raise ValueError("`headers` must be an object whose values are text.")
    if not isinstance(body, str | None):
        raise ValueError("`body` must be text. Write JSON as a string, with its quotes escaped.")
    if re.search("[\ud800-\udfff]", json.dumps(request, ensure_ascii=False)):
        raise ValueError("It holds something that is not text. Save the input as UTF-8.")
    headers = {name.lower(): value for name, value in as_object(headers).items()}
    opens_stream = method.upper() == "GET" and "text/event-stream" in headers.get("accept", "")
    is_endless = opens_stream or as_object(parse(body or "")).get("method") == "subscriptions/listen"
    options = HttpOptions(path, headers, disconnect_after=LISTEN_SECONDS if is_endless else WAIT_SECONDS)
    return Fetch(method.upper(), options, body or "", wait=wait)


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
