import by_hand
import httpx2

URL = "https://greenhouse.test/mcp"


def describe(response: httpx2.Response) -> str:
    if response.status_code == 200:
        return "ok"
    return f"http error {response.status_code}"


async def check(method: str, params: dict) -> str:
    async with httpx2.AsyncClient() as web:
        response = await web.post(URL, **by_hand.request(method, **params))
    return describe(response)
