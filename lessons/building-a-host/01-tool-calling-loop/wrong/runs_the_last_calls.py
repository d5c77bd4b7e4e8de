# fails: limit
# en: Nobody will read the results of the last round's calls. Stop before you run them.
# es: Nadie leerá los resultados de las llamadas de la última ronda. Detente antes de ejecutarlas.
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
        messages.append({"role": "assistant", "content": turn.text, "tool_calls": turn.tool_calls})
        for call in turn.tool_calls:
            result = await client.call_tool(call.name, call.arguments)
            messages.append(
                {"role": "tool", "tool_call_id": call.id, "content": text_of(result), "is_error": result.is_error}
            )
    return None
