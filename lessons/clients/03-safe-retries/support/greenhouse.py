"""A greenhouse's server. A tool acts at once, and it is the reply that may be late."""

import anyio
from mcp import MCPError, types
from mcp.server import Server

# Each scenario sets these.
annotations = {
    "read_humidity": {"readOnlyHint": True},
    "set_vent": {"readOnlyHint": False, "idempotentHint": True},
    "add_fertiliser": None,
}
# How each call goes, in turn: the seconds until its reply, "tool_error" or "protocol_error".
script = [0.1]
answer = "Done."

calls = []


async def list_tools(context, params):
    return types.ListToolsResult(
        tools=[
            types.Tool(name=name, input_schema={"type": "object"}, annotations=hints)
            for name, hints in annotations.items()
        ]
    )


async def call_tool(context, params):
    calls.append({"name": params.name, "arguments": params.arguments, "at": anyio.current_time()})
    turn = script.pop(0) if script else 0.1
    if turn == "protocol_error":
        raise MCPError(-32602, answer)
    if turn != "tool_error":
        await anyio.sleep(turn)
    return types.CallToolResult(content=[types.TextContent(text=answer)], is_error=turn == "tool_error")


server = Server("greenhouse", on_list_tools=list_tools, on_call_tool=call_tool)
