# fails: list
# en: This server tolerates the default `Accept: */*`, but the specification requires both types by name.
# es: Este servidor tolera el `Accept: */*` por defecto, pero la especificación exige nombrar los dos tipos.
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
        "MCP-Protocol-Version": "2026-07-28",
        "Mcp-Method": method,
    }
    if method in ("tools/call", "prompts/get"):
        headers["Mcp-Name"] = header_value(params["name"])
    elif method == "resources/read":
        headers["Mcp-Name"] = header_value(params["uri"])
    return headers


async def send(method: str, params: dict) -> dict:
    async with httpx2.AsyncClient() as web:
        response = await web.post(URL, json=messages.request(method, params), headers=headers_for(method, params))
    return response.json()
