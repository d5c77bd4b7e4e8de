"""The tools that a model is offered, and the calls that it makes of them, put together from a stream's fragments."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from academy.progress.storage import storable

_MOST_CALLS = 20
_MOST_CHARACTERS = 16_000


@dataclass
class ToolCall:
    id: str = ""
    name: str = ""
    # As the model wrote them, which need not be JSON.
    arguments: str = ""
    # Gemini signs each call, and refuses a conversation that comes back without the signature.
    extra_content: Any = None


@dataclass
class Toolbox:
    """For one reply. `calls` is complete once the reply has ended."""

    tools: Sequence[Mapping[str, Any]]
    calls: list[ToolCall] = field(default_factory=list)
    _by_index: dict[int | None, ToolCall] = field(default_factory=dict)

    def add(self, fragment: Any) -> None:
        """Raises ValueError for a reply that is past all reason, and the like for one of the wrong shape."""
        call = self._by_index.get(fragment.index)
        # Some servers give every call the same index, or none, and only the id tells them apart.
        if call is None or (fragment.id and call.id and fragment.id != call.id):
            call = self._by_index[fragment.index] = ToolCall()
            self.calls.append(call)
        call.id = call.id or storable(fragment.id or "")
        call.extra_content = call.extra_content or getattr(fragment, "extra_content", None)
        if function := fragment.function:
            call.name = call.name or storable(function.name or "")
            arguments = function.arguments or ""
            call.arguments += storable(arguments if isinstance(arguments, str) else json.dumps(arguments))
        if len(self.calls) > _MOST_CALLS or len(call.name) + len(call.arguments) > _MOST_CHARACTERS:
            raise ValueError("The reply has too many tool calls, or one that is too long.")
