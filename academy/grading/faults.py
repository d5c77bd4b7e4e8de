"""What is wrong with a program itself, whatever the scenario, in plain words."""

import math
import re
from dataclasses import replace

from academy.content.text import Text
from academy.grading.messages import say
from academy.grading.porting import ported
from academy.grading.verdict import Fault
from academy.sandbox.transcripts import Event, Transcript

MAX_SOURCE_BYTES = 64 * 1024
UNREADABLE = frozenset({"syntax", "curly-quote", "invisible-character"})
_LIMITS = ("threads", "network", "process", "input")
# Code that never ran, or that needs what only the sandbox lacks, costs the learner nothing.
FREE_FAULTS = UNREADABLE.union(_LIMITS)

_UNWRITABLE = re.compile("[\0\ud800-\udfff]")
_OUT_OF_REACH = ("stdio", "port")
_SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")
_EXPLAINED = {
    "SystemExit": "exit",
    "RecursionError": "recursion",
    "MemoryError": "memory",
    "FileNotFoundError": "no-file",
}
# The first that matches an exception's text names its explanation.
_KNOWN_ERRORS = {
    "fastmcp": re.compile(r"ModuleNotFoundError: No module named 'fastmcp'"),
    "other-http-client": re.compile(r"ModuleNotFoundError: No module named '(httpx|requests|aiohttp)'"),
    "old-import": re.compile(
        r"(ImportError|ModuleNotFoundError).*(FastMCP|fastmcp|MCPServer|ToolError|McpError)", re.S
    ),
    "no-lifespan": re.compile(r"RuntimeError: Task group is not initialized"),
}
# Raised on purpose, and delivered to the client as they are.
_DELIBERATE = ("ToolError", "MCPError", "ResourceError", "ResourceNotFoundError")

# Punctuation that phones and web pages put into code, where it looks right and is not.
_STRAIGHT = str.maketrans("“”„‘’", '"""\'\'')
_SPACES = "\u00a0\u2002\u2003\u2007\u2009\u202f\u3000"
_ZERO_WIDTH = "\u200b\u200c\u200d\u2060\ufeff"
_PLAIN = str.maketrans(_SPACES, " " * len(_SPACES), _ZERO_WIDTH)
# Comments and real strings are matched only to be passed over: any character is welcome there.
_TOKEN = re.compile(
    r"""\#[^\n]*|"{3}.*?(?:"{3}|\Z)|'{3}.*?(?:'{3}|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"""
    rf"""|(?P<quoted>[“”„][^“”"\n]*[“”"]?|[‘’][^‘’'\n]*[‘’']?)|(?P<invisible>[{_SPACES}{_ZERO_WIDTH}])""",
    re.S,
)


def inspect_source(source: str) -> Fault | None:
    """Find what can be refused unread. Even parsing is left to the sandbox, whose Python is newer than ours."""
    if (size := len(source.encode(errors="replace"))) > MAX_SOURCE_BYTES:
        return Fault("too-large", say("too-large", size=math.ceil(size / 1024), limit=MAX_SOURCE_BYTES // 1024))
    if not source.strip():
        return Fault("empty", say("empty"))
    if found := _UNWRITABLE.search(source):
        line = source.count("\n", 0, found.start()) + 1
        return Fault("bad-character", say("bad-character", line=line, character=f"U+{ord(found[0]):04X}"), line)
    return None


def fault_in(transcript: Transcript, source: str = "") -> Fault | None:
    """The likeliest cause of trouble in a run. Given the source, it can offer to mend punctuation and old imports."""
    return (
        stopping_fault(transcript, source)
        or _limit_fault(transcript)
        or _with_port(_masked_fault(transcript), source)
        or authorization_fault(transcript)
    )


def authorization_fault(transcript: Transcript) -> Fault | None:
    """A warning that a server with authorization was reached on stdio or in memory, where no token is checked."""
    return _limit_fault(transcript, ("authorization",))


def stopping_fault(transcript: Transcript, source: str = "") -> Fault | None:
    """Why the program ended before it should have, if it did."""
    fatal = next((event for event in transcript.events if event.kind == "error" and event.fatal), None)
    if transcript.ending not in ("finished", "no_server"):
        # A memory bomb that the SDK caught is on record as an exception, though not as a fatal one.
        kinds = ("place", "error") if transcript.ending == "memory" else ("place",)
        clues = (event for event in reversed(transcript.events) if event.kind in kinds)
        return _located(transcript.ending, fatal or next(clues, Event("error")))
    if fatal and fatal.text.startswith(_SYNTAX_ERRORS) and fatal.step is None and fatal.line:
        return punctuation_fault(source, fatal.line) or _syntax_fault(fatal)
    if fatal:
        return _limit_fault(transcript) or _with_port(_exception_fault(fatal, "exception"), source)
    if transcript.ending == "no_server":
        return _limit_fault(transcript, _OUT_OF_REACH) or Fault("no_server", say("no_server"))
    return None


def punctuation_fault(source: str, line: int) -> Fault | None:
    """Explain a syntax error on that line, if such a character is its cause."""
    for token in _TOKEN.finditer(source):
        if token.lastgroup and source.count("\n", 0, token.start()) + 1 == line:
            point = f"U+{ord(token[0][0]):04X}"
            quoted = token.lastgroup == "quoted"
            code = "curly-quote" if quoted else "invisible-character"
            message = say(code, line=line, character=f"{token[0][0]} ({point})" if quoted else point)
            column = token.start() - source.rfind("\n", 0, token.start())
            return Fault(code, message, line, column, repaired=_TOKEN.sub(_mend, source))
    return None


def _mend(token: re.Match[str]) -> str:
    text = token[0]
    if token.lastgroup == "quoted":
        return text[0].translate(_STRAIGHT) + text[1:-1] + text[1:][-1:].translate(_STRAIGHT)
    return text.translate(_PLAIN) if token.lastgroup else text


def _syntax_fault(event: Event) -> Fault:
    # Python adds the file and line, which the message already gives.
    return _located("syntax", replace(event, text=re.sub(r" \([\w.]+, line \d+\)$", "", event.text)))


def _limit_fault(transcript: Transcript, limits: tuple[str, ...] = _LIMITS) -> Fault | None:
    met = next((event for event in transcript.events if event.kind == "limit" and event.text in limits), None)
    return _located(met.text, met) if met else None


def _masked_fault(transcript: Transcript) -> Fault | None:
    for event in transcript.events:
        is_explained = event.line or _KNOWN_ERRORS["no-lifespan"].match(event.text)
        if event.kind == "error" and is_explained and not event.text.startswith(_DELIBERATE):
            return _exception_fault(event, "masked-exception")
    return None


def _exception_fault(event: Event, otherwise: str) -> Fault:
    if known := next((code for code, pattern in _KNOWN_ERRORS.items() if pattern.match(event.text)), None):
        return _located(known, event)
    return _located(_EXPLAINED.get(event.text.partition(":")[0], otherwise), event)


def _with_port(fault: Fault | None, source: str) -> Fault | None:
    """Offer the file brought up to date, if the fault is an import of what this SDK has replaced."""
    if fault and fault.code in ("fastmcp", "other-http-client", "old-import"):
        return replace(fault, repaired=ported(source))
    return fault


def _located(code: str, event: Event) -> Fault:
    where = say("on-line", line=event.line) if event.line else Text()
    return Fault(code, say(code, where=where, line=event.line, error=event.text), event.line)
