"""Builds the body and the headers of an MCP request, for an HTTP client to post."""

import messages


def request(method: str, **params) -> dict:
    """Use it as `web.post(url, **request("tools/list"))`. Names must be ASCII."""
    headers = {
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": "2026-07-28",
        "Mcp-Method": method,
    }
    if name := params.get("name") or params.get("uri"):
        headers["Mcp-Name"] = name
    return {"json": messages.request(method, params), "headers": headers}
