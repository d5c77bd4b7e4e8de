# fails: several-calls
# en: A reply can hold several calls. Run each one, and add a message for each.
# es: Una respuesta puede traer varias llamadas. Ejecútalas todas y añade un mensaje por cada una.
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
        for call in turn.tool_calls[:1]:
            result = await client.call_tool(call.name, call.arguments)
            messages.append(
                {"role": "tool", "tool_call_id": call.id, "content": text_of(result), "is_error": result.is_error}
            )
    return None
