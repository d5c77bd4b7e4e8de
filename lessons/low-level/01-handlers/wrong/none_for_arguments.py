# fails: no-arguments
# en: `params.arguments` is `None` when the client leaves it out. Use `params.arguments or {}`.
# es: `params.arguments` es `None` cuando el cliente lo omite. Usa `params.arguments or {}`.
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
    figures = reports.run(params.name, params.arguments)
    return CallToolResult(content=[TextContent(text=json.dumps(figures))], structured_content=figures)


server = Server("museum", on_list_tools=list_tools, on_call_tool=call_tool)
