"""Two servers whose tools each scenario chooses. Every call that reaches one is added to `calls`."""

from mcp import types
from mcp.server import Server

PAGE = 10

# For each server, its tools: a `name`, and perhaps a `description` and `annotations`.
tools: dict[str, list[dict]] = {"first": [], "second": []}
calls: list[list] = []


def build(which: str) -> Server:
    async def list_tools(ctx, params):
        listed = [types.Tool.model_validate({"inputSchema": {"type": "object"}, **tool}) for tool in tools[which]]
        start = int(params.cursor) if params and params.cursor else 0
        end = start + PAGE
        return types.ListToolsResult(tools=listed[start:end], next_cursor=str(end) if end < len(listed) else None)

    async def call_tool(ctx, params):
        calls.append([which, params.name, params.arguments])
        return types.CallToolResult(content=[types.TextContent(type="text", text="Done.")])

    return Server("gadget", on_list_tools=list_tools, on_call_tool=call_tool)


first = build("first")
second = build("second")
