"""Takes a plan's steps in turn. Those that only a role can take are handed to it."""

from collections.abc import AsyncIterator, Callable, Sequence

from . import host, replies, values
from .loop import running_loop
from .replies import Step

LAST_WAIT_SECONDS = 30


async def take(
    steps: Sequence[Step], kinds: tuple[str, ...], all_answered: Callable[[], bool] | None = None
) -> AsyncIterator[tuple[int, Step]]:
    """Yields each step of those kinds when it is due, with its index. With `all_answered`, steps wait for replies."""
    loop = running_loop()
    for index, planned in enumerate(steps):
        if all_answered and planned["kind"] != "pause":
            await loop.settle(planned.get("wait", 0), until=_readiness(planned, all_answered))
        host.begin_step(index)
        if (step := replies.completed(planned)) is None:
            continue
        match step["kind"]:
            case kind if kind in kinds:
                yield index, step
            case "seed":
                values.seed(step["values"])
            case "probe":
                values.probe(step["name"])
            case "pause":
                await loop.settle(step["seconds"])
            case "observe":
                host.emit("observed", "")
            case other:
                raise ValueError(f"A plan in this role cannot have a step of the kind {other!r}.")
    if all_answered:
        await loop.settle(LAST_WAIT_SECONDS, until=all_answered)


def _readiness(step: Step, all_answered: Callable[[], bool]) -> Callable[[], bool]:
    # A server that has sent a question is waiting for us.
    return (lambda: bool(replies.questions) or all_answered()) if step.get("answer") else all_answered
