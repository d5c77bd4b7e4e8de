# fails: protocol-error
# en: A 400 or a 404 can hold a JSON-RPC error. Read the body before you look at the status.
# es: Un 400 o un 404 pueden llevar un error JSON-RPC. Lee el cuerpo antes de mirar el estado.
import by_hand
import httpx2

URL = "https://greenhouse.test/mcp"


def describe(response: httpx2.Response) -> str:
    if response.status_code != 200:
        return f"http error {response.status_code}"
    try:
        message = response.json()
    except ValueError:
        message = None
    if not isinstance(message, dict) or message.get("jsonrpc") != "2.0":
        return f"http error {response.status_code}"
    if "error" in message:
        return f"protocol error {message['error']['code']}"
    if message["result"].get("isError"):
        return "tool error"
    return "ok"


async def check(method: str, params: dict) -> str:
    async with httpx2.AsyncClient() as web:
        response = await web.post(URL, **by_hand.request(method, **params))
    return describe(response)
