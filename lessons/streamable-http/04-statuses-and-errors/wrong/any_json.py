# fails: not-json-rpc
# en: Other JSON can have an `error` too. Look for `"jsonrpc": "2.0"`.
# es: Otro JSON también puede tener un `error`. Busca `"jsonrpc": "2.0"`.
import by_hand
import httpx2

URL = "https://greenhouse.test/mcp"


def describe(response: httpx2.Response) -> str:
    try:
        message = response.json()
    except ValueError:
        message = None
    if not isinstance(message, dict):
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
