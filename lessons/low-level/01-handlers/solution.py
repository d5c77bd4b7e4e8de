import json

import reports
from mcp.server import Server
from mcp.types import CallToolResult, ListToolsResult, TextContent, Tool


async def list_tools(ctx, params):
    tools = [
        Tool(name=name, description=report["description"], input_schema=report["schema"])
        for name, report in reports.table.items()
    ]
    return ListToolsResult(tools=tools)


async def call_tool(ctx, params):
    figures = reports.run(params.name, params.arguments or {})
    return CallToolResult(content=[TextContent(text=json.dumps(figures))], structured_content=figures)


server = Server("museum", on_list_tools=list_tools, on_call_tool=call_tool)
