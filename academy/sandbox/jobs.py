"""What a sandbox is asked to do. A job holds no expected values, so it is safe to hand to a browser."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from academy.sandbox.guest.roles import Role


@dataclass(frozen=True)
class HttpOptions:
    """How a step's request differs from the usual one."""

    # Empty for the MCP endpoint.
    path: str = ""
    # Laid over the usual headers. None leaves one out.
    headers: Mapping[str, Any] = field(default_factory=dict)
    # A bearer token, or the claims of one for the plan's issuer to sign.
    token: str | Mapping[str, Any] | None = None
    # Close the connection after this many virtual seconds.
    disconnect_after: float | None = None


@dataclass(frozen=True)
class Answer:
    """The response to whatever the server asked in its reply to an earlier step."""

    step: int
    response: Mapping[str, Any]


@dataclass(frozen=True)
class Send:
    """Send one line to the server: on its standard input, or as a POST with the headers that MCP requires."""

    text: str
    # The step starts once earlier requests are answered, or after this many virtual seconds.
    wait: float = 30
    kind: Literal["send"] = "send"
    http: HttpOptions | None = None
    # The text is then the request to send again with the answer, or empty to answer a request of the server's own.
    answer: Answer | None = None


@dataclass(frozen=True)
class Fetch:
    """Make a plain HTTP request, with at most one of the three kinds of body. For the http role."""

    method: str
    http: HttpOptions
    content: str = ""
    json: Any = None
    form: Mapping[str, Any] | None = None
    wait: float = 30
    kind: Literal["fetch"] = "fetch"


@dataclass(frozen=True)
class Invoke:
    """Call a function of the learner's file, awaiting it if it is async. For the client and script roles.

    Arguments are JSON. `{"$ref": "shop.mcp"}` stands for that object of a support module, and
    `{"$client": "shop.mcp"}` for the SDK's `Client`, already connected to that server.
    """

    function: str
    args: tuple[Any, ...] = ()
    kwargs: Mapping[str, Any] = field(default_factory=dict)
    kind: Literal["invoke"] = "invoke"


@dataclass(frozen=True)
class Seed:
    """Set attributes of support modules, such as `crew.balances`. A dict, list or set is refilled in place."""

    values: Mapping[str, Any]
    wait: float = 30
    kind: Literal["seed"] = "seed"


@dataclass(frozen=True)
class Probe:
    """Report an attribute of a support module, such as `crew.balances`, as JSON."""

    name: str
    wait: float = 30
    kind: Literal["probe"] = "probe"


@dataclass(frozen=True)
class Pause:
    """Let virtual time pass, whatever is still unanswered, so that background work can go on."""

    seconds: float
    kind: Literal["pause"] = "pause"


@dataclass(frozen=True)
class Observe:
    """Mark the moment up to which a scenario reads the transcript. Spans are recorded only if one is the subject."""

    subject: str
    wait: float = 30
    kind: Literal["observe"] = "observe"


Step = Send | Fetch | Invoke | Seed | Probe | Pause | Observe


@dataclass(frozen=True)
class Keep:
    """A value to take from the reply to a step. A later step that holds its placeholder is skipped if there is none."""

    step: int
    # Keys and indexes joined by dots, from a part of the reply: `result.nextCursor`.
    path: str
    # A regular expression. If there is one, the value is its first group, or else all that it matches.
    match: str = ""


@dataclass(frozen=True)
class Plan:
    """One run of the learner's file, with fresh modules and files."""

    id: str
    steps: tuple[Step, ...] = ()
    # Applied as a Seed is, but before the learner's file is loaded.
    seed: Mapping[str, Any] = field(default_factory=dict)
    # Laid over the job's support files. In the tests role, this is where `server.py` comes from.
    files: Mapping[str, str] = field(default_factory=dict)
    # These two make a run repeatable: a seed for `random`, `secrets` and `uuid`, and the Unix time at which it starts.
    entropy: int | None = None
    epoch: float | None = None
    environment: Mapping[str, str] = field(default_factory=dict)
    # The dotted name of what answers for each host, laid over those in the file `academy_hosts.toml`.
    hosts: Mapping[str, str] = field(default_factory=dict)
    # The MCP endpoint, in the http role. Empty for /mcp on localhost, at whichever port the server takes.
    url: str = ""
    # By placeholder.
    kept: Mapping[str, Keep] = field(default_factory=dict)
    # How many of the first steps only rebuild earlier state. They are not recorded, and so use up no output.
    replayed: int = 0
    # Whether, in the server role, a server that asks for HTTP gets it even though it has no authorization.
    own_transport: bool = False


@dataclass(frozen=True)
class Job:
    source: str
    plans: tuple[Plan, ...]
    role: Role = "server"
    support: Mapping[str, str] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)
