"""A courier's server, with a tool for each way that a call can end."""

from mcp import MCPError, types
from mcp.server import Server

# Each scenario sets these.
texts = ["Out for delivery."]
code = -32602
bug = "KeyError"

WEIGHT = {"type": "object", "properties": {"grams": {"type": "integer"}}, "required": ["grams"]}
tool_for = {"success": "track", "failure": "redirect", "invalid": "weigh"}


async def list_tools(context, params):
    return types.ListToolsResult(
        tools=[
            types.Tool(name=name, input_schema={"type": "object"}, output_schema=WEIGHT if end == "invalid" else None)
            for end, name in tool_for.items()
        ]
    )


async def call_tool(context, params):
    content = [types.TextContent(text=text) for text in texts]
    route_map = types.ImageContent(data="R0lGODlh", mime_type="image/gif")
    if params.name == tool_for["success"]:
        return types.CallToolResult(content=[*content, route_map])
    if params.name == tool_for["failure"]:
        return types.CallToolResult(content=[*content, route_map], is_error=True)
    if params.name == tool_for["invalid"]:
        return types.CallToolResult(content=content, structured_content={"grams": "heavy"})
    raise MCPError(code, texts[0])


server = Server("courier", on_list_tools=list_tools, on_call_tool=call_tool)


class BuggyClient:
    """Stands for a mistake in the host's own code."""

    async def call_tool(self, *args, **kwargs):
        raise {"KeyError": KeyError, "TypeError": TypeError, "ValueError": ValueError}[bug]("a bug in the host")


buggy_client = BuggyClient()
