# fails: bad-month
# en: The message alone does not say which argument is wrong. Add `error.json_path`.
# es: El mensaje solo no dice qué argumento está mal. Añade `error.json_path`.
import json

import reports
from jsonschema import Draft202012Validator
from mcp.server import Server
from mcp.types import CallToolResult, ListToolsResult, TextContent, Tool


async def list_tools(ctx, params):
    tools = [
        Tool(name=name, description=report["description"], input_schema=report["schema"])
        for name, report in reports.table.items()
    ]
    return ListToolsResult(tools=tools)


async def call_tool(ctx, params):
    arguments = params.arguments or {}
    validator = Draft202012Validator(reports.table[params.name]["schema"])
    problems = [error.message for error in validator.iter_errors(arguments)]
    if problems:
        return CallToolResult(content=[TextContent(text="\n".join(problems))], is_error=True)
    figures = reports.run(params.name, arguments)
    return CallToolResult(content=[TextContent(text=json.dumps(figures))], structured_content=figures)


server = Server("museum", on_list_tools=list_tools, on_call_tool=call_tool)
