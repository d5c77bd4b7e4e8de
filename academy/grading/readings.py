"""What a scenario gets back from its steps. Each is empty until the scenario's `yield`."""

import re
from collections.abc import Sequence
from typing import Any, Literal, Self

from academy.grading.differences import listed, place, quoted
from academy.grading.jsonish import as_list, as_object, dump, first_object, mentions, parse
from academy.grading.kept import Kept, KeptValues
from academy.grading.messages import UnmetError, join, say, unmet
from academy.grading.patterns import MISSING, difference
from academy.grading.verdict import Exchange, Outcome
from academy.grading.wire import Pair, text_of
from academy.sandbox.jobs import Keep
from academy.sandbox.transcripts import Event

Wanted = Literal[
    "success",
    "tool_error",
    "protocol_error",
    "failure",
    "no_reply",
    "returned",
    "raised",
    "http_error",
    "input_required",
]

_TRACEBACK = re.compile(r'Traceback \(most recent call last\)|File \\*"[^"]{1,200}\.py\\*", line \d')
# All that the SDK says of an exception that the tool did not mean to raise.
_MASKED = re.compile(r"Error executing tool [\w.-]+")


def require_match(value: Any, pattern: Any, *, path: str, call: str) -> None:
    _require_match(value, pattern, path, [call])


def _require_match(value: Any, pattern: Any, path: str, calls: Sequence[str], *, is_state: bool = False) -> None:
    """Any of `calls` may be the one at fault, so all are named."""
    if (found := difference(value, pattern, path)) is None:
        return
    if found.found is MISSING:
        code = "absent"
    elif found.path == "status" and found.found:
        code = "wrong-status"
    else:
        code = "wrong-return" if found.path in ("value", "return") else "mismatch"
    # A support module can have any name, such as `items`.
    where = quoted(found.path) if is_state and "." in path else place(found.path)
    shown = "" if found.found is MISSING else dump(found.found)
    after = listed([quoted(call) for call in calls])
    message = say(code, call=calls[-1], calls=after, place=where, found=shown, wanted=found.wanted)
    raise UnmetError(code, join(message, found.pointer), calls[0] if len(calls) == 1 else None)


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
        # Over HTTP: the status, or 0 if none came; the headers, by lower-case name; and the events of a stream.
        self.status = 0
        self.headers: dict[str, str] = {}
        self.events: list[dict[str, Any]] = []
        # The params of each request for input that the server made.
        self.questions: list[dict[str, Any]] = []
        # For the grader: its step, that step as text if it may hold kept values, and the call that it was to answer
        # but that asked nothing.
        self.step = 0
        self.kept = KeptValues()
        self.needs = self.unasked = ""
        # A scenario that declares no capabilities knows nothing of questions, and reads one as any other result.
        self.may_ask = False
        self._http_body: str | None = None

    def keep(self, path: str, *, match: str = "") -> Kept:
        """A value of this reply, such as `result.nextCursor`, for later steps to use."""
        return self.kept.add(Keep(self.step, path, match), self.call)

    def read_pair(self, pair: Pair) -> None:
        self.outcome, self.message, self.seconds = pair.outcome, pair.reply, pair.seconds
        self.text = str(self.error.get("message", "")) or text_of(self.result)
        asked = as_object(self.result.get("inputRequests")).values()
        self.questions = [as_object(as_object(request).get("params")) for request in asked]
        if self.outcome == "input_required" and not self.may_ask:
            self.outcome = "success"
        if call := pair.http:
            self.status, self.headers, self._http_body = call.status, call.headers, call.body
            self.events = [_with_parsed_data(event) for event in call.events]
            self.text = self.text if pair.received else call.body

    def read_question(self, request: dict[str, Any]) -> None:
        self.outcome, self.message, self.text = "input_required", {}, ""
        self.questions = [as_object(request.get("params"))]

    def read_result(self, event: Event, began: float) -> None:
        self.outcome = "returned" if event.kind == "returned" else "raised"
        self.value = parse(event.text) if event.kind == "returned" else None
        self.text = self.value if isinstance(self.value, str) else event.text
        self.seconds = max(0, round(event.at - began, 2))

    def exchange(self) -> Exchange:
        received = {"returned": dump(self.value), "raised": self.text}.get(self.outcome)
        return Exchange(self.call, received, self.outcome, summary=self.call, seconds=self.seconds)

    @property
    def is_skipped(self) -> bool:
        """Whether its step was left out, because an earlier reply lacked what the step needed."""
        try:
            self._require_sent()
        except UnmetError:
            return True
        return False

    @property
    def question(self) -> dict[str, Any] | None:
        return next(iter(self.questions), None)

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
        if self.status and not self.message:
            return parse(self.text)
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
        return self.outcome in ("tool_error", "protocol_error", "http_error", "raised")

    def mentions(self, wanted: str | float) -> bool:
        """Whether the model could read that word or number. The SDK's own prefix is not the learner's wording."""
        own_words = _MASKED.sub("", self.text, count=1)
        return mentions([own_words, self.structured or "", self.error.get("data") or ""], wanted)

    def require(self, wanted: Wanted) -> Self:
        """A `tool_error` needs words of its own, while a `failure` may also be a crash or a protocol error."""
        self._require_sent()
        wish = say(f"wanted-{wanted}")
        if self.crashed and wanted != "failure":
            unmet("got-crash", call=self.call, text=self.text, wanted=wish)
        if not (self.failed if wanted == "failure" else self.outcome == wanted):
            text = self.text or (self.question or {}).get("message") or (dump(self.result) if self.message else "")
            unmet(f"got-{self.outcome}", call=self.call, text=text or self.status, status=self.status, wanted=wish)
        return self.require_no_traceback()

    def require_no_traceback(self) -> Self:
        self._require_sent()
        if _TRACEBACK.search(dump(self.message) + (self._http_body or "")):
            unmet("traceback", call=self.call)
        return self

    def require_match(self, part: str, pattern: Any) -> Self:
        """Compare one of this reply's attributes, such as `text`, `body`, `status` or `question`, with a pattern."""
        self._require_sent()
        if part == "status" and not self.status:
            unmet("got-no_reply", call=self.call)
        if part == "headers" and isinstance(pattern, dict):
            pattern = {name.lower(): value for name, value in pattern.items()}
        path = "http_body" if part == "body" and self.status and not self.message else part
        require_match(getattr(self, part), self.kept.fill(pattern), path=path, call=self.call)
        return self

    def require_mention(self, *wanted: str | float) -> Self:
        for item in map(self._searchable, wanted):
            if not self.mentions(item):
                unmet("not-mentioned", call=self.call, wanted=item, text=self.text)
        return self

    def require_absence(self, *secrets: str) -> Self:
        for secret in map(self._searchable, secrets):
            if mentions([self.message, self.text, self.headers, self._http_body or ""], secret):
                unmet("leaked", call=self.call, secret=secret)
        return self

    def require_within(self, seconds: float) -> Self:
        if self.seconds > seconds:
            unmet("too-slow", call=self.call, seconds=self.seconds, limit=seconds)
        return self

    def _require_sent(self) -> None:
        self.kept.require(self.needs)
        if self.unasked:
            unmet("not-asked", call=self.unasked)

    def _searchable(self, item: str | float) -> str | float:
        filled = self.kept.fill(item)
        return filled if isinstance(filled, str | int | float) else dump(filled)


def _with_parsed_data(event: dict[str, Any]) -> dict[str, Any]:
    data = parse(event.get("data", ""))
    return event if data is None else event | {"data": data}


class Pages:
    """The replies to a list request that was repeated with each `nextCursor`."""

    def __init__(self, replies: list[Reply]) -> None:
        self._replies = replies

    @property
    def replies(self) -> list[Reply]:
        return [reply for reply in self._replies if not reply.is_skipped]

    @property
    def sizes(self) -> list[int]:
        return [len(_items_of(reply)) for reply in self.replies]

    @property
    def items(self) -> list[Any]:
        """Those of all the pages, in order."""
        return [item for reply in self.replies for item in _items_of(reply)]

    def require_end(self) -> Self:
        """Each page must be a success, and the last must have no cursor."""
        for reply in self.replies:
            reply.require("success")
        if self.replies[-1].result.get("nextCursor") is not None:
            unmet("endless-pages", call=self._replies[0].call, count=len(self.replies))
        return self

    def require_match(self, part: Literal["items", "sizes"], pattern: Any) -> Self:
        first = self._replies[0]
        require_match(getattr(self, part), first.kept.fill(pattern), path=part, call=first.call)
        return self


def _items_of(page: Reply) -> list[Any]:
    return next((member for member in page.result.values() if isinstance(member, list)), [])


class State:
    """An attribute of a support module, or something observed, as it was at one point of the scenario."""

    def __init__(self, name: str, after: str) -> None:
        self.name, self.after = name, after
        # The calls that can have changed it since it was last read or seeded. `after` is the latest.
        self.calls: list[str] = []
        self.event: Event | None = None
        self.kept = KeptValues()

    @property
    def value(self) -> Any:
        self.kept.require(self.name)
        if self.event is None:
            unmet("no-probe", name=self.name)
        return parse(self.event.text)

    def require(self, pattern: Any) -> Self:
        """State is compared whole: a key that the pattern lacks is a difference."""
        return self.require_match({"$exactly": pattern})

    def require_match(self, pattern: Any) -> Self:
        """As `require`, but an object may hold more than the pattern names."""
        _require_match(self.value, self.kept.fill(pattern), self.name, self.calls or [self.after], is_state=True)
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
