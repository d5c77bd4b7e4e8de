"""The roles that a learner's file can play. The host and the sandbox both read this table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Role = Literal["server", "client", "tests", "script", "http"]


@dataclass(frozen=True)
class RoleSettings:
    # The name that the learner's file has inside the sandbox.
    file_name: str
    # The function of this package that plays a plan.
    player: str
    # The kinds of step that it takes.
    steps: tuple[str, ...]
    # Multiplies a job's limit on CPU time.
    cpu_factor: int = 1


_AROUND_CALLS = ("seed", "probe", "pause", "observe")

ROLES: Mapping[Role, RoleSettings] = {
    "server": RoleSettings("server.py", "serving.run_on_stdio", ("send", *_AROUND_CALLS)),
    "client": RoleSettings("client.py", "invoking.run", ("invoke", *_AROUND_CALLS)),
    # Each test starts a client and a server, and the whole suite runs once for each plan.
    "tests": RoleSettings("test_server.py", "testing.run", ("seed", "pause"), cpu_factor=3),
    "script": RoleSettings("script.py", "invoking.run_script", ("invoke", *_AROUND_CALLS)),
    "http": RoleSettings("server.py", "serving.run_on_http", ("send", "fetch", *_AROUND_CALLS), cpu_factor=2),
}
