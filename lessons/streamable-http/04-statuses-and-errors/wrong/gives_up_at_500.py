# fails: message-decides
# en: A response with status 500 can still hold a JSON-RPC error, whose code says more. Read the body first.
# es: Una respuesta con estado 500 también puede llevar un error JSON-RPC, cuyo código dice más. Lee primero el
#     cuerpo.
import by_hand
import httpx2

URL = "https://greenhouse.test/mcp"


def describe(response: httpx2.Response) -> str:
    if response.status_code >= 500:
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
