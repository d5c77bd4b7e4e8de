# fails: one-at-a-time
# en: `gather` starts all the calls together, so a later one can overtake the one that it depends on. Await them one
#     by one.
# es: `gather` empieza todas las llamadas a la vez, así que una puede adelantar a otra de la que depende. Espéralas
#     una por una.
import asyncio

from llm import model
from mcp import Client
from parts import list_all, text_of


async def chat(client: Client, question: str, max_rounds: int) -> str | None:
    tools = [
        {"name": tool.name, "description": tool.description, "input_schema": tool.input_schema}
        for tool in await list_all(client)
    ]
    messages = [{"role": "user", "content": question}]
    for number in range(1, max_rounds + 1):
        turn = await model.reply(messages, tools)
        if not turn.tool_calls:
            return turn.text
        if number == max_rounds:
            break
        messages.append({"role": "assistant", "content": turn.text, "tool_calls": turn.tool_calls})
        results = await asyncio.gather(*(client.call_tool(call.name, call.arguments) for call in turn.tool_calls))
        for call, result in zip(turn.tool_calls, results, strict=True):
            messages.append(
                {"role": "tool", "tool_call_id": call.id, "content": text_of(result), "is_error": result.is_error}
            )
    return None
