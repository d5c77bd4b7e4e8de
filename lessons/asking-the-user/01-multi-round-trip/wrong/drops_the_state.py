# fails: one-question
# en: Without its `requestState`, the server does not know what it asked, so it asks again. Send `state` back.
# es: Sin su `requestState`, el servidor no sabe qué preguntó y vuelve a preguntar. Devuélvele `state`.
from mcp import Client
from mcp.types import ElicitResult, InputRequiredResult


async def never_called(context, params):
    return ElicitResult(action="cancel")


async def one_round(server, name: str, arguments: dict, state: str | None, answers: dict | None) -> dict:
    responses = None
    if answers:
        responses = {key: ElicitResult(action="accept", content=content) for key, content in answers.items()}
    async with Client(server, elicitation_callback=never_called) as client:
        result = await client.session.call_tool(name, arguments, input_responses=responses, allow_input_required=True)
    if isinstance(result, InputRequiredResult):
        questions = {key: request.params.message for key, request in result.input_requests.items()}
        return {"questions": questions, "state": result.request_state}
    return {"text": result.content[0].text, "is_error": result.is_error}
