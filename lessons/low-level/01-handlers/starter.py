import json

import reports
from mcp.server import Server
from mcp.types import CallToolResult, ListToolsResult, TextContent, Tool


async def list_tools(ctx, params):
    return ListToolsResult(tools=[])


server = Server("museum", on_list_tools=list_tools)
