# fails: server-fault
# en: The name that the model sees was cleaned and cut, so its first part may not be the label that the user knows.
#     Use the label in the route.
# es: El nombre que ve el modelo se limpió y se recortó, así que su primera parte puede no ser la etiqueta que
#     conoce el usuario. Usa la etiqueta de la ruta.
import re

import user
from llm import model
from mcp import Client, MCPError, RequestTimeoutError
from parts import list_all, text_of

NO_ANSWER = "No answer came in time. The action may have happened, so check before you repeat it."


def free_name(wanted: str, taken: dict) -> str:
    name = base = re.sub(r"[^A-Za-z0-9_-]", "_", wanted)[:64]
    number = 1
    while name in taken:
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


async def allowed(label: str, tool, arguments: dict, trusted: list[str], always: set) -> bool:
    read_only = tool.annotations and tool.annotations.read_only_hint
    if (read_only and label in trusted) or (label, tool.name) in always:
        return True
    answer = await user.ask(label, tool.name, arguments)
    if answer == "always":
        always.add((label, tool.name))
    return answer in ("once", "always")


async def run_call(call, clients: dict[str, Client], routes: dict, trusted: list[str], always: set) -> tuple[str, bool]:
    """The text of the call's message, and whether it is an error."""
    if call.name not in routes:
        return f"There is no tool called {call.name}. Use one of these: {', '.join(routes)}.", True
    label, tool = routes[call.name]
    if not await allowed(label, tool, call.arguments, trusted, always):
        return "The user did not allow this call. Do not try it another way.", True
    try:
        result = await clients[label].call_tool(tool.name, call.arguments, read_timeout_seconds=5)
    except RequestTimeoutError:
        return NO_ANSWER, True
    except MCPError as error:
        if error.code == -32602:
            return error.message, True
        return f"The server {call.name.split('__')[0]} has a fault. Tell the user.", True
    return text_of(result), result.is_error


async def chat(clients: dict[str, Client], question: str, trusted: list[str], max_rounds: int = 10) -> str | None:
    always = set()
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
            text, failed = await run_call(call, clients, routes, trusted, always)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": text, "is_error": failed})
    return None
