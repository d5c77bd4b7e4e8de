# fails: named
# en: A resource has no `name` in its params. Its `Mcp-Name` is its `uri`.
# es: Un recurso no tiene `name` en sus parámetros. Su `Mcp-Name` es su `uri`.
import base64

import httpx2
import messages

URL = "https://greenhouse.test/mcp"


def header_value(name: str) -> str:
    if name.isascii():
        return name
    return f"=?base64?{base64.b64encode(name.encode()).decode()}?="


def headers_for(method: str, params: dict) -> dict[str, str]:
    headers = {
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": "2026-07-28",
        "Mcp-Method": method,
    }
    if method in ("tools/call", "prompts/get"):
        headers["Mcp-Name"] = header_value(params["name"])
    return headers


async def send(method: str, params: dict) -> dict:
    async with httpx2.AsyncClient() as web:
        response = await web.post(URL, json=messages.request(method, params), headers=headers_for(method, params))
    return response.json()
