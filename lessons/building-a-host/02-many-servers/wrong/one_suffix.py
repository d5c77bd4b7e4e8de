# fails: clashes
# en: The second name can be taken too. Keep trying until one is free.
# es: El segundo nombre también puede estar ocupado. Sigue probando hasta dar con uno libre.
import re

from llm import model
from mcp import Client
from parts import list_all, text_of


def free_name(wanted: str, taken: dict) -> str:
    name = base = re.sub(r"[^A-Za-z0-9_-]", "_", wanted)[:64]
    number = 1
    if name in taken:
        number += 1
        name = f"{base[:56]}_{number}"
    return name


async def gather_tools(clients: dict[str, Client]) -> tuple[list, dict]:
    """The tools to offer the model, and the label and the tool behind each name."""
    tools, routes = [], {}
    for label, client in clients.items():
        for tool in await list_all(client):
            name = free_name(f"{label}__{tool.name}", routes)
            tools.append({"name": name, "description": tool.description, "input_schema": tool.input_schema})
            routes[name] = (label, tool)
    return tools, routes


async def chat(clients: dict[str, Client], question: str, max_rounds: int = 10) -> str | None:
    tools, routes = await gather_tools(clients)
    messages = [{"role": "user", "content": question}]
    for number in range(1, max_rounds + 1):
        turn = await model.reply(messages, tools)
        if not turn.tool_calls:
            return turn.text
        if number == max_rounds:
            break
        messages.append({"role": "assistant", "content": turn.text, "tool_calls": turn.tool_calls})
        for call in turn.tool_calls:
            label, tool = routes[call.name]
            result = await clients[label].call_tool(tool.name, call.arguments)
            text, failed = text_of(result), result.is_error
            messages.append({"role": "tool", "tool_call_id": call.id, "content": text, "is_error": failed})
    return None
