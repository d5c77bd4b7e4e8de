"""The audit trail."""

import copy

entries = []
is_full = False


def begin(user: str, client: str, tool: str | None, arguments: dict) -> int:
    """Saves an attempt, and returns the number of its entry."""
    if is_full:
        raise OSError("No space left on device")
    entries.append({"user": user, "client": client, "tool": tool, "arguments": copy.deepcopy(arguments)})
    return len(entries) - 1


def finish(number: int, outcome: str) -> None:
    entries[number]["outcome"] = outcome
