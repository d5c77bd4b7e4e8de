import base64

import httpx2
import messages

URL = "https://greenhouse.test/mcp"


def headers_for(method: str, params: dict) -> dict[str, str]:
    return {"MCP-Protocol-Version": "2026-07-28"}


async def send(method: str, params: dict) -> dict:
    async with httpx2.AsyncClient() as web:
        response = await web.post(URL, json=messages.request(method, params), headers=headers_for(method, params))
    return response.json()
