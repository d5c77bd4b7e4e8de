"""The conversation of a model that uses tools, as chat completions take it, kept within a number of characters."""

import re
import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from academy.grading.jsonish import as_object, dump, parse
from academy.learn.tool_use.sight import Result
from academy.progress.storage import storable, storable_json
from academy.tutor.client import Message
from academy.tutor.markup import shortened
from academy.tutor.tool_calls import ToolCall

_RULES = (
    "You are an assistant with tools. Use them to meet the user's request. If a call fails, read the error, and "
    "correct the call if you can. Then answer briefly, in the user's language. Never make up a tool's result."
)
# MCP allows dots and 128 characters in a name, and providers do not.
_NOT_IN_A_NAME = re.compile(r"[^a-zA-Z0-9_-]")
_NAME_CHARACTERS = 60
_LEAST_OF_A_RESULT = 200


class Prompt:
    def __init__(self, request: str, tools: Sequence[Mapping[str, Any]], instructions: str, *, budget: int) -> None:
        self._budget = budget
        # The server's name for each tool, by the name that the model is given.
        self._names: dict[str, str] = {}
        self.tools = [storable_json(self._offered(tool)) for tool in tools]
        rules = f"{_RULES}\n\nThe tools' server says:\n{instructions}" if instructions else _RULES
        self.messages: list[Message] = [{"role": "system", "content": rules}, {"role": "user", "content": request}]

    @property
    def room(self) -> int:
        """How many more characters it can take. Below zero, it is too long to send."""
        return self._budget - len(dump([self.tools, self.messages]))

    def tool_named_by(self, call: ToolCall) -> str:
        """A name that the model made up is passed on, for the server to refuse."""
        return self._names.get(call.name, call.name)

    def add_reply(self, text: str, calls: Sequence[ToolCall]) -> None:
        for call in calls:
            call.id = call.id or f"call_{secrets.token_hex(6)}"
        self.messages.append({"role": "assistant", "content": text, "tool_calls": [*map(_echoed, calls)]})

    def add_result(self, call: ToolCall, result: Result) -> Result:
        """Returns the result as the model will get it. A long one is cut, to leave room for the next."""
        text = shortened(storable(result.text), max(self.room // 3, _LEAST_OF_A_RESULT))
        # A tool's message has no field for `isError`.
        content = f"The call failed. {text}" if result.is_error else text or "(no content)"
        self.messages.append({"role": "tool", "tool_call_id": call.id, "content": content})
        return Result(text, result.is_error)

    def _offered(self, tool: Mapping[str, Any]) -> dict[str, Any]:
        name = _NOT_IN_A_NAME.sub("_", tool["name"])[:_NAME_CHARACTERS]
        if not name or name in self._names:
            name = f"{name}_{len(self._names)}"
        self._names[name] = tool["name"]
        parameters = {"type": "object", "properties": {}} | as_object(tool.get("inputSchema"))
        function = {"name": name, "description": str(tool.get("description") or ""), "parameters": parameters}
        return {"type": "function", "function": function}


def arguments_of(call: ToolCall) -> dict[str, Any] | None:
    """None if the model did not write a JSON object. It often writes nothing for a tool that takes nothing."""
    arguments = parse(call.arguments.strip() or "{}")
    return arguments if isinstance(arguments, dict) else None


def _echoed(call: ToolCall) -> dict[str, Any]:
    # Some servers parse the calls in a conversation, and refuse all of it for one that is not JSON.
    function = {"name": call.name, "arguments": dump(arguments_of(call) or {})}
    signature = {"extra_content": call.extra_content} if call.extra_content else {}
    return {"id": call.id, "type": "function", "function": function, **signature}
