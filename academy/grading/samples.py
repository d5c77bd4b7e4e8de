"""How a sample's requests are sent, both when its lesson is checked and when a learner runs it."""

import re
from collections.abc import Iterable

from academy.sandbox.jobs import Send

_CANCELLATION = re.compile(r'"method"\s*:\s*"notifications/cancelled"')


def sample_steps(lines: Iterable[str]) -> tuple[Send, ...]:
    # A cancellation that waited for the reply would have nothing left to cancel.
    return tuple(Send(line, wait=1) if _CANCELLATION.search(line) else Send(line) for line in lines)
