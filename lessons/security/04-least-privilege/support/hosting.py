"""Plays a host and its user, for the scenarios."""

from typing import Any

from mcp import Client, MCPError
from mcp.server import MCPServer
from mcp.types import ElicitResult


class Host:
    def __init__(self, server: MCPServer) -> None:
        self._server = server

    async def tools(self) -> dict[str, Any]:
        async with Client(self._server) as client:
            listing = await client.list_tools()
        return {tool.name: tool.model_dump(by_alias=True, exclude_none=True) for tool in listing.tools}

    async def call(self, tool: str, arguments: dict[str, Any], user: str) -> dict[str, Any]:
        """`user` is "yes", "no", "decline", "cancel", or "absent" for a client that cannot ask."""
        questions = []

        async def answer(context: Any, params: Any) -> ElicitResult:
            fields = params.requested_schema["properties"]
            questions.append({"message": params.message, "fields": [field.get("type") for field in fields.values()]})
            if user in ("yes", "no"):
                return ElicitResult(action="accept", content=dict.fromkeys(fields, user == "yes"))
            return ElicitResult(action=user)

        async with Client(self._server, elicitation_callback=None if user == "absent" else answer) as client:
            try:
                result = await client.call_tool(tool, arguments)
            except MCPError as error:
                return {"outcome": "protocol_error", "text": error.message, "questions": questions}
        text = "\n".join(block.text for block in result.content if block.type == "text")
        return {"outcome": "tool_error" if result.is_error else "success", "text": text, "questions": questions}
