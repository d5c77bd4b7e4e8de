from mcp import Client
from mcp.types import ElicitResult, InputRequiredResult


async def never_called(context, params):
    return ElicitResult(action="cancel")


async def one_round(server, name: str, arguments: dict, state: str | None, answers: dict | None) -> dict:
    async with Client(server, elicitation_callback=never_called) as client:
        result = await client.call_tool(name, arguments)
    return {"text": result.content[0].text, "is_error": result.is_error}
