"""A museum's server. It uses the SDK's low-level class, which can split its list into pages."""

from mcp import MCPError, types
from mcp.server import Server

# Each scenario sets these. A cursor leads to the page after the one that carried it.
pages = [["find_work", "describe_work"], ["opening_hours"]]
cursors = ["b7Qx"]
# What a call answers: a string is a text block, None is a picture, and a dict is a link to a resource.
blocks = ["A harbour at dawn."]


async def list_tools(context, params):
    cursor = params.cursor if params else None
    if cursor is not None and cursor not in cursors:
        raise MCPError(-32602, "Invalid cursor")
    page = 0 if cursor is None else cursors.index(cursor) + 1
    return types.ListToolsResult(
        tools=[types.Tool(name=name, input_schema={"type": "object"}) for name in pages[page]],
        next_cursor=cursors[page] if page < len(cursors) else None,
    )


def content_of(block):
    if block is None:
        return types.ImageContent(data="R0lGODlh", mime_type="image/gif")
    return types.TextContent(text=block) if isinstance(block, str) else types.ResourceLink(**block)


async def call_tool(context, params):
    return types.CallToolResult(content=[content_of(block) for block in blocks])


server = Server("museum", on_list_tools=list_tools, on_call_tool=call_tool)
