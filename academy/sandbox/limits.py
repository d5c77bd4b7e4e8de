"""How much one job may use, and how much it has used."""

from collections.abc import Callable
from dataclasses import dataclass

from academy.sandbox.guest.roles import ROLES, Role


@dataclass(frozen=True)
class Limits:
    # CPU time rather than wall time, so that a loaded machine does not fail right code.
    plan_cpu_seconds: float = 4
    job_cpu_seconds: float = 8
    # For a process that is stuck without using the CPU.
    wall_seconds: float = 90
    resident_bytes: int = 550_000_000
    # Characters in the text of events: prints, logs and messages alike.
    plan_text: int = 500_000
    job_text: int = 1_000_000
    plan_events: int = 5_000

    def job_seconds_for(self, role: Role) -> float:
        return self.job_cpu_seconds * ROLES[role].cpu_factor

    def output_caps(self) -> dict[str, int]:
        """The limits that the engine applies itself, in a browser as well."""
        return {"planText": self.plan_text, "jobText": self.job_text, "planEvents": self.plan_events}


DEFAULT_LIMITS = Limits()


@dataclass(frozen=True)
class Usage:
    """The CPU time of a job so far, and of the plan that it is on."""

    job_seconds: float = 0
    plan_seconds: float = 0


# Is told of a job's usage as it runs, and answers whether the job may go on.
Supervisor = Callable[[Usage], bool]


def unsupervised(usage: Usage) -> bool:
    return True
