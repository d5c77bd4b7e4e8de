"""What a sandbox is asked to do. A job holds no expected values, so it is safe to hand to a browser."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from academy.sandbox.guest.roles import Role


@dataclass(frozen=True)
class Send:
    """Write one line to the server's standard input."""

    text: str
    # The step starts once earlier requests are answered, or after this many virtual seconds.
    wait: float = 30
    kind: Literal["send"] = "send"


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


Step = Send | Invoke | Seed | Probe | Pause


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


@dataclass(frozen=True)
class Job:
    source: str
    plans: tuple[Plan, ...]
    role: Role = "server"
    support: Mapping[str, str] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)
