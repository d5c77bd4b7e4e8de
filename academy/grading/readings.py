"""What a scenario gets back from its steps. Each is empty until the scenario's `yield`."""

import re
from collections.abc import Sequence
from typing import Any, Literal, Self

from academy.grading.jsonish import as_list, as_object, dump, first_object, mentions, parse
from academy.grading.messages import say, unmet
from academy.grading.patterns import MISSING, difference
from academy.grading.verdict import Exchange, Outcome
from academy.grading.wire import Pair, text_of
from academy.sandbox.transcripts import Event

Wanted = Literal["success", "tool_error", "protocol_error", "failure", "no_reply", "returned", "raised"]

_TRACEBACK = re.compile(r'Traceback \(most recent call last\)|File \\*"[^"]{1,200}\.py\\*", line \d')
# All that the SDK says of an exception that the tool did not mean to raise.
_MASKED = re.compile(r"Error executing tool [\w.-]+")


def require_match(value: Any, pattern: Any, *, path: str, call: str) -> None:
    if found := difference(value, pattern, path):
        if found.found is MISSING:
            unmet("absent", call=call, path=found.path, wanted=found.wanted)
        if found.path == _PATHS["value"]:
            unmet("wrong-return", call=call, found=dump(found.found), wanted=found.wanted)
        unmet("mismatch", call=call, path=found.path, found=dump(found.found), wanted=found.wanted)


class Reply:
    """The answer to a request, or the result of one of the learner's functions."""

    def __init__(self, call: str, *, tool: str | None = None) -> None:
        self.call = call
        # The tool that must exist for this reply to mean anything.
        self.tool = tool
        self.id: Any = None
        self.outcome: Outcome = "no_reply"
        self.message: dict[str, Any] = {}
        self.value: Any = None
        self.text = ""
        self.seconds = 0.0

    def read_pair(self, pair: Pair) -> None:
        self.outcome, self.message, self.seconds = pair.outcome, pair.reply, pair.seconds
        self.text = str(self.error.get("message", "")) or text_of(self.result)

    def read_result(self, event: Event, began: float) -> None:
        self.outcome = "returned" if event.kind == "returned" else "raised"
        self.value = parse(event.text) if event.kind == "returned" else None
        self.text = self.value if isinstance(self.value, str) else event.text
        self.seconds = max(0, round(event.at - began, 2))

    def exchange(self) -> Exchange:
        received = {"returned": dump(self.value), "raised": self.text}.get(self.outcome)
        return Exchange(self.call, received, self.outcome, summary=self.call, seconds=self.seconds)

    @property
    def result(self) -> dict[str, Any]:
        return as_object(self.message.get("result"))

    @property
    def error(self) -> dict[str, Any]:
        return as_object(self.message.get("error"))

    @property
    def structured(self) -> Any:
        return self.result.get("structuredContent")

    @property
    def body(self) -> Any:
        """The structured content without the SDK's lone `result` around it, or else the text's first JSON object."""
        body = self.structured
        if isinstance(body, dict) and list(body) == ["result"]:
            body = body["result"]
        if isinstance(body, str):
            return first_object(body) or body
        return first_object(self.text) if body is None else body

    @property
    def tools(self) -> dict[str, Any]:
        """The result of `tools/list`, by name."""
        return {str(as_object(tool).get("name")): tool for tool in as_list(self.result.get("tools"))}

    @property
    def crashed(self) -> bool:
        return self.outcome == "tool_error" and bool(_MASKED.fullmatch(self.text))

    @property
    def failed(self) -> bool:
        return self.outcome in ("tool_error", "protocol_error", "raised")

    def mentions(self, wanted: str | float) -> bool:
        """Whether the model could read that word or number. The SDK's own prefix is not the learner's wording."""
        own_words = _MASKED.sub("", self.text, count=1)
        return mentions([own_words, self.structured or "", self.error.get("data") or ""], wanted)

    def require(self, wanted: Wanted) -> Self:
        """A `tool_error` needs words of its own, while a `failure` may also be a crash or a protocol error."""
        wish = say(f"wanted-{wanted}")
        if self.crashed and wanted != "failure":
            unmet("got-crash", call=self.call, text=self.text, wanted=wish)
        if not (self.failed if wanted == "failure" else self.outcome == wanted):
            unmet(f"got-{self.outcome}", call=self.call, text=self.text or dump(self.result), wanted=wish)
        if _TRACEBACK.search(dump(self.message)):
            unmet("traceback", call=self.call)
        return self

    def require_match(self, part: str, pattern: Any) -> Self:
        """Compare `text`, `body`, `structured`, `result`, `error`, `tools` or `value` with a pattern."""
        require_match(getattr(self, part), pattern, path=_PATHS.get(part, part), call=self.call)
        return self

    def require_mention(self, *wanted: str | float) -> Self:
        for item in wanted:
            if not self.mentions(item):
                unmet("not-mentioned", call=self.call, wanted=item, text=self.text)
        return self

    def require_absence(self, *secrets: str) -> Self:
        for secret in secrets:
            if mentions([self.message, self.text], secret):
                unmet("leaked", call=self.call, secret=secret)
        return self

    def require_within(self, seconds: float) -> Self:
        if self.seconds > seconds:
            unmet("too-slow", call=self.call, seconds=self.seconds, limit=seconds)
        return self


_PATHS = {"structured": "structuredContent", "value": "return"}


class State:
    """An attribute of a support module, as it was at one point of the scenario."""

    def __init__(self, name: str, after: str) -> None:
        self.name, self.after = name, after
        self.event: Event | None = None

    @property
    def value(self) -> Any:
        if self.event is None:
            unmet("no-probe", name=self.name)
        return parse(self.event.text)

    def require(self, pattern: Any) -> Self:
        """State is compared whole: a key that the pattern lacks is a difference."""
        require_match(self.value, {"$exactly": pattern}, path=self.name, call=self.after)
        return self


class Suite:
    """The learner's tests, as they went against one server."""

    def __init__(self, untrusted: set[str]) -> None:
        self.tests: list[dict[str, Any]] = []
        # Shared by a whole Check: tests that fail a correct server prove nothing by failing a broken one.
        self._untrusted = untrusted

    def read(self, events: Sequence[Event]) -> None:
        results = [as_object(parse(event.text)) for event in events if event.kind == "test"]
        self.tests = [test for test in results if test.get("outcome") in ("passed", "failed", "error")]

    @property
    def failures(self) -> dict[str, str]:
        failed = (test for test in self.tests if test["outcome"] != "passed")
        return {str(test.get("name")): str(test.get("message", "")) for test in failed}

    def exchanges(self) -> list[Exchange]:
        names, failures = [str(test.get("name")) for test in self.tests], self.failures
        return [
            Exchange(name, failures.get(name, "passed"), "test_failed" if name in failures else "test_passed", name)
            for name in names
        ]

    def require_pass(self) -> None:
        if not self.tests:
            unmet("no-tests")
        self._untrusted.update(self.failures)
        for name, message in self.failures.items():
            unmet("test-rejects-good", test=name, message=message)

    def require_catch(self) -> None:
        if not self.tests:
            unmet("no-tests")
        if not self.failures.keys() - self._untrusted:
            unmet("tests-miss-fault")
