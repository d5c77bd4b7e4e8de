# fails: two-rounds
# en: Each round has a new state, which holds the earlier answers. Return the newest one.
# es: Cada ronda tiene un estado nuevo, que guarda las respuestas anteriores. Devuelve el más reciente.
from mcp import Client
from mcp.types import ElicitResult, InputRequiredResult


async def never_called(context, params):
    return ElicitResult(action="cancel")


async def one_round(server, name: str, arguments: dict, state: str | None, answers: dict | None) -> dict:
    responses = None
    if answers:
        responses = {key: ElicitResult(action="accept", content=content) for key, content in answers.items()}
    async with Client(server, elicitation_callback=never_called) as client:
        result = await client.session.call_tool(
            name, arguments, input_responses=responses, request_state=state, allow_input_required=True
        )
    if isinstance(result, InputRequiredResult):
        questions = {key: request.params.message for key, request in result.input_requests.items()}
        return {"questions": questions, "state": state or result.request_state}
    return {"text": result.content[0].text, "is_error": result.is_error}
