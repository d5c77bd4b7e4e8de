from llm import model
from mcp import Client
from parts import list_all, text_of


async def chat(client: Client, question: str, max_rounds: int) -> str | None:
    tools = [
        {"name": tool.name, "description": tool.description, "input_schema": tool.input_schema}
        for tool in await list_all(client)
    ]
    messages = [{"role": "user", "content": question}]
    turn = await model.reply(messages, tools)
    return turn.text
