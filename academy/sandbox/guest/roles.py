"""The roles that a learner's file can play. The host and the sandbox both read this table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Role = Literal["server", "client", "tests", "script"]


@dataclass(frozen=True)
class RoleSettings:
    # The name that the learner's file has inside the sandbox.
    file_name: str
    # The module of this package whose `run` plays a plan.
    player: str
    # Multiplies a job's limit on CPU time.
    cpu_factor: int = 1


ROLES: Mapping[Role, RoleSettings] = {
    "server": RoleSettings("server.py", "serving"),
    "client": RoleSettings("client.py", "invoking"),
    # Each test starts a client and a server, and the whole suite runs once for each plan.
    "tests": RoleSettings("test_server.py", "testing", cpu_factor=3),
    "script": RoleSettings("script.py", "invoking"),
}
