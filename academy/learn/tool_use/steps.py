"""What the panel's log is made of. A step that is `pending` is replaced by the next."""

from dataclasses import dataclass
from typing import ClassVar

from academy.learn.playground.replay import Turn
from academy.learn.tool_use.sight import Result


@dataclass(frozen=True)
class Said:
    kind: ClassVar[str] = "said"
    # Markdown, and untrusted.
    text: str = ""
    pending: bool = False
    # Whether the model called nothing, so that this is its answer to the user.
    is_answer: bool = False


@dataclass(frozen=True)
class Called:
    kind: ClassVar[str] = "called"
    summary: str
    # None while the server works, or while it waits for the user.
    result: Result | None = None
    # All that the model did not see. None if the call never reached the server.
    turn: Turn | None = None
    pending: bool = False
    # What the server asked of a user who was not there to answer.
    cancelled: tuple[str, ...] = ()


@dataclass(frozen=True)
class Ended:
    """Why there is no answer, in the learner's language."""

    kind: ClassVar[str] = "ended"
    pending: ClassVar[bool] = False
    reason: str


Step = Said | Called | Ended
