"""A language model that follows a script, for exercises about hosts. They import it as `academy_model`."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import httpx2
from pydantic_core import to_jsonable_python


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: dict[str, Any]


@dataclass(frozen=True)
class Turn:
    """What the model says. With no tool calls, it is the final answer."""

    text: str = ""
    tool_calls: list[ToolCall] = field(default_factory=list)


class ScriptedModel:
    """Each turn of the script has any of `say`, `call` with `arguments`, and `calls`, a list of those.

    A `call` is a tool's name, or a list of words: the model then picks the first offered tool that mentions them all.
    A turn with `repeat` is given again for ever.
    """

    def __init__(self, script: Iterable[Mapping[str, Any]] = ()) -> None:
        self.script = list(script)
        # The `messages` and `tools` of each request, as they were then.
        self.seen: list[dict[str, Any]] = []
        self._calls_made = 0

    async def reply(self, messages: Iterable[Any], tools: Iterable[Any] = ()) -> Turn:
        offered = _as_data(tools)
        self.seen.append({"messages": _as_data(messages), "tools": offered})
        if not self.script:
            raise RuntimeError("The model has already given its final answer, and was asked again.")
        turn = self.script[0] if self.script[0].get("repeat") else self.script.pop(0)
        calls = turn.get("calls", [turn] if "call" in turn else [])
        return Turn(turn.get("say", ""), [self._call(call, offered) for call in calls])

    async def __call__(self, request: httpx2.Request) -> httpx2.Response:
        """Named as a host, the model answers any path in the shape of a chat completions API."""
        asked = json.loads(request.content)
        turn = await self.reply(asked.get("messages", []), asked.get("tools", []))
        message: dict[str, Any] = {"role": "assistant", "content": turn.text or None}
        for call in turn.tool_calls:
            function = {"name": call.name, "arguments": json.dumps(call.arguments)}
            message.setdefault("tool_calls", []).append({"id": call.id, "type": "function", "function": function})
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if turn.tool_calls else "stop"}
        return httpx2.Response(200, json={"object": "chat.completion", "choices": [choice]})

    def _call(self, call: Mapping[str, Any], offered: list[Any]) -> ToolCall:
        name = call["call"]
        if isinstance(name, list):
            fitting = (tool for tool in offered if all(word.lower() in json.dumps(tool).lower() for word in name))
            # Offered nothing that fits, it makes a name up, as models do.
            name = next(map(_name_of, fitting), "_".join(name))
        self._calls_made += 1
        return ToolCall(f"call_{self._calls_made}", name, dict(call.get("arguments", {})))


def _as_data(items: Iterable[Any]) -> list[Any]:
    return [to_jsonable_python(item, exclude_none=True, fallback=repr) for item in items]


def _name_of(tool: Any) -> str:
    return str(tool.get("function", tool).get("name")) if isinstance(tool, dict) else str(tool)
