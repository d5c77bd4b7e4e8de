"""The outcome of a Run or a Check. It holds its words in every language, so it can be stored and shown in any."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from academy.content.text import Text

Outcome = Literal[
    "success",
    "tool_error",
    "protocol_error",
    "http_error",
    "input_required",
    "no_reply",
    "notification",
    "returned",
    "raised",
    "test_passed",
    "test_failed",
]


# A verdict is stored and shown whole, so it keeps far less than a sandbox may emit.
_MOST_CHARACTERS = 16_000


def clipped(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}…"


@dataclass(frozen=True)
class HttpExchange:
    """What carried an exchange over HTTP."""

    method: str
    url: str
    request_headers: dict[str, str]
    request_body: str
    # 0 if no reply began.
    status: int
    headers: dict[str, str]
    # A reply has a body or, if it is a stream, events: each one's fields, and the seconds since the request as `at`.
    body: str
    events: list[dict[str, Any]]
    # "complete", "hung_up" by the client or "broken" by the server. Empty if the program stopped first.
    ending: str
    # Whether the program made the request, rather than the scenario.
    outgoing: bool


@dataclass(frozen=True)
class Exchange:
    """A request and its reply, a call of the learner's function and its result, or one of their tests."""

    # Empty for a line that the server sent unasked.
    sent: str
    received: str | None
    outcome: Outcome
    # The call in brief, such as `divide(a=1, b=0)`.
    summary: str = ""
    # What a host would pass on to the model.
    model_sees: str = ""
    # Virtual time between the two.
    seconds: float = 0
    http: HttpExchange | None = None

    def to_json(self) -> dict[str, Any]:
        return asdict(self, dict_factory=_stored)


@dataclass(frozen=True)
class Fault:
    """Something wrong with the program itself, such as a syntax error or an endless loop."""

    code: str
    message: Text
    line: int | None = None
    column: int | None = None
    # The whole file, mended, where the mend is certain: curly quotes, non-breaking spaces and old imports.
    repaired: str | None = None


@dataclass(frozen=True)
class ScenarioResult:
    id: str
    title: Text
    # What was expected, and why a model needs that.
    expects: Text
    why: Text
    required: bool
    status: Literal["passed", "failed", "not_run"]
    # Names the way in which it failed. Empty on a pass.
    code: str = ""
    message: Text = field(default_factory=Text)
    # The visible case passed and a hidden variant failed. The message, wire and output are that variant's.
    hidden: bool = False
    wire: tuple[Exchange, ...] = ()
    output: str = ""
    log: str = ""
    # On a pass, only ever a warning that the server's authorization was not applied.
    fault: Fault | None = None

    @property
    def passed(self) -> bool:
        return self.status == "passed"


@dataclass(frozen=True)
class Verdict:
    # "unavailable" is a fault of ours, and `fault.code` is then "busy" or "unavailable".
    status: Literal["passed", "failed", "unavailable"]
    scenarios: tuple[ScenarioResult, ...] = ()
    fault: Fault | None = None
    # False when the attempt must cost nothing: a fault of ours, a limit of the sandbox, or code that never ran.
    counts: bool = True

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def bonus(self) -> bool:
        """Whether it passed with every stretch goal."""
        stretch = [scenario.passed for scenario in self.scenarios if not scenario.required]
        return self.passed and bool(stretch) and all(stretch)

    @property
    def failures(self) -> tuple[ScenarioResult, ...]:
        return tuple(scenario for scenario in self.scenarios if scenario.required and scenario.status == "failed")

    @property
    def signature(self) -> str:
        """The same for two programs that go wrong in the same way."""
        failures = " ".join(f"{scenario.id}:{scenario.code}" for scenario in self.failures)
        return failures or (self.fault.code if self.fault and not self.passed else "")

    def to_json(self) -> dict[str, Any]:
        return asdict(self, dict_factory=_stored)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Verdict":
        return cls(**_revived(data, scenarios=tuple(map(_scenario, data["scenarios"])), fault=_fault(data["fault"])))


def _stored(members: list[tuple[str, Any]]) -> dict[str, Any]:
    """Most exchanges have no `http`, so it is left out of those."""
    kept = (member for member in members if member != ("http", None))
    return {name: value.to_json() if isinstance(value, Text) else value for name, value in kept}


def _fault(data: dict[str, Any] | None) -> Fault | None:
    return Fault(**_revived(data)) if data else None


def _exchange(data: dict[str, Any]) -> Exchange:
    return Exchange(**_revived(data, http=HttpExchange(**data["http"]) if data.get("http") else None))


def _scenario(data: dict[str, Any]) -> ScenarioResult:
    wire = tuple(map(_exchange, data["wire"]))
    return ScenarioResult(**_revived(data, wire=wire, fault=_fault(data["fault"])))


def _revived(data: dict[str, Any], **records: Any) -> dict[str, Any]:
    texts = {name: Text(**data[name]) for name in ("title", "expects", "why", "message") if name in data}
    return data | texts | records
